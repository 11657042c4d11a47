% ?- true.
pet(rex).
owner(X) :- Pet(X).
