small(1).
go : small(X), write(X).
either(X) : small(X) ; X = 2.
large(X) : \+ small(X), X > 0.
one(X) : X = 1.
