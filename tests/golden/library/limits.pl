down(0) :- !.
down(N) :- M is N - 1, down(M).

a :- b.
b :- c.
c.

p(1).
p(2) :- a.
p(3).

spin :- spin.

arc(a, b).  arc(b, a).  arc(b, c).
route(X, X, [X]).
route(X, Z, [X|P]) :- arc(X, Y), route(Y, Z, P).

outer(X) :- inner(X).
inner(1).
