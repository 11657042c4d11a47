% ?- square(3, 9).
square(X, X * X).
