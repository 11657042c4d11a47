% ?- two(X, Y).
p(a). p(b).
two(X, Y) :- X \= Y, p(X), p(Y).
