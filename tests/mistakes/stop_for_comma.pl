% ?- true.
a(1).
b(X) :- a(X).
    X > 0, write(X).
