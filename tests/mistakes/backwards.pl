% ?- go.
double(X, Y) :- Y is X * 2.
half(Y, X) :- double(X, Y), true.
go :- half(4, _), nl.
