% ?- double(2, 4).
double(X, Y) :- X * 2 is Y.
