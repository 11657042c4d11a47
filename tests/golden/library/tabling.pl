step(1, 2).  step(2, 3).  step(3, 1).  step(3, 4).

:- table path/2, up/1, down/1.
path(X, Y) :- step(X, Z), path(Z, Y).
path(X, Y) :- step(X, Y).

up(0).
up(N) :- down(M), M < 6, N is M + 2.
down(N) :- up(M), N is M - 1.

:- table same/2, shape/1, risky/1, sum//1.
same(X, X).

shape(f(X, X)).  shape(f(_, _)).  shape(f(Y, Y)).  shape("s").  shape(1.5).  shape(1.5).
shape(g(T, T)) :- T = [a].
shape(g([a], [a])).

:- dynamic armed/0.
risky(1).
risky(N) :- risky(M), M < 3, ( armed, M = 2 -> throw(bang) ; N is M + 1 ).

sum(N) --> sum(A), [+], [B], { N is A + B }.
sum(N) --> [N].

:- table low(_, min), high(_, max), early(_, first), late(_, last), total(_, sum),
         both(_, min, max), ordered(_, po((<)/2)), longest(_, lattice(longer/3)).
value(a, 2).  value(a, 3).  value(a, 1).  value(a, 2).  value(b, 7).
low(K, V) :- value(K, V).
high(K, V) :- value(K, V).
early(K, V) :- value(K, V).
late(K, V) :- value(K, V).
total(K, V) :- value(K, V).
both(K, V, V) :- value(K, V).
ordered(K, V) :- value(K, V).
longest(K, L) :- value(K, V), numlist(1, V, L).
longer(A, B, C) :- length(A, M), length(B, N), ( M >= N -> C = A ; C = B ).

:- table steps/2.
steps(0, 0) :- !.
steps(N, S) :- M is N - 1, steps(M, R), S is R + 1.

:- table ring/2.
ring(X, Y) :- Z is (X + 1) mod 300, ( Y = Z ; ring(Z, Y) ).

:- table wins/1.
wins(N) :- between(1, 2, K), M is N - K, M >= 0, tnot(wins(M)).

rewrite(Text) :-
    setup_call_cleanup(open('t.pl', write, S), write(S, Text), close(S)),
    consult('t.pl').

:- table known/1 as incremental.
:- dynamic given/1 as incremental.
known(X) :- given(X).
