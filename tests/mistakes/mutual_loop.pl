% ?- married(a, b).
married(X, Y) :- spouse(Y, X), X \== Y.
spouse(X, Y) :- married(Y, X), X \== Y.
