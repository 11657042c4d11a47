% ?- true.
other(X, Y) :- X !== Y.
