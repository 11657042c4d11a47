% ?- pets(All).
:- dynamic pet/1.
pets(All) :- setof(X, pet(X), All).
