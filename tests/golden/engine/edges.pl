same(X, X).
wrapped(X, f(X)).
:- dynamic stored/2.
stored(X, g(X)).
