% ?- twins(a, b).
twins(X, X).
