a(1).
p(X) : a(X), a(X).
q(X) :- a(X).
r(X) : a(X), a(X).
