% Symbolic differentiation, with simplification between the steps.
d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U - V, X, DU - DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(U / V, X, (DU * V - U * DV) / (V * V)) :- !, d(U, X, DU), d(V, X, DV).
d(pow(U, N), X, N * pow(U, M) * DU) :- !, integer(N), M is N - 1, d(U, X, DU).
d(sin(U), X, cos(U) * DU) :- !, d(U, X, DU).
d(cos(U), X, (0 - sin(U)) * DU) :- !, d(U, X, DU).
d(log(U), X, DU / U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).

simple(E, E) :- atomic(E), !.
simple(E, S) :- E =.. [Op, A, B], !, simple(A, SA), simple(B, SB), rule(Op, SA, SB, S).
simple(E, S) :- E =.. [Op, A], simple(A, SA), S =.. [Op, SA].

rule(+, 0, B, B) :- !.
rule(+, A, 0, A) :- !.
rule(+, A, B, C) :- number(A), number(B), !, C is A + B.
rule(-, A, 0, A) :- !.
rule(-, A, B, 0) :- A == B, !.
rule(*, 0, _, 0) :- !.
rule(*, _, 0, 0) :- !.
rule(*, 1, B, B) :- !.
rule(*, A, 1, A) :- !.
rule(*, A, B, C) :- number(A), number(B), !, C is A * B.
rule(/, 0, _, 0) :- !.
rule(pow, _, 0, 1) :- !.
rule(pow, A, 1, A) :- !.
rule(Op, A, B, E) :- E =.. [Op, A, B].

nth_derivative(0, E, E) :- !.
nth_derivative(N, E, R) :- d(E, x, D), simple(D, S), M is N - 1, nth_derivative(M, S, R).

size(E, 1) :- atomic(E), !.
size(E, N) :- functor(E, _, Arity), sizes(Arity, E, 1, N).
sizes(0, _, N, N) :- !.
sizes(I, E, N0, N) :- arg(I, E, A), size(A, K), N1 is N0 + K, J is I - 1, sizes(J, E, N1, N).

run(N) :- nth_derivative(5, sin(pow(x, 3) + 2 * x) * log(x + 1) / (cos(x) + x), R), size(R, N).

main :- between(1, 25, _), run(_), fail.
main :- run(N), write(N), nl.
