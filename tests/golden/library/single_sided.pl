area(square(S), A) => A is S * S.
area(box(W, H), A), W > 0 => A is W * H.

twins(X, X) => true.
twins(_, _) => fail.

deep(f(g(X), [X|_], "s", 1.5), Y) => Y = X.
deep(_, Y) => Y = other.

some(L, X) => member(X, L).
