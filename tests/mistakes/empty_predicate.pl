% ?- again(X).
:- dynamic seen/1.
again(X) :- seen(X).
