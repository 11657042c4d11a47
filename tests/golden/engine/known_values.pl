% What the engine skips once it knows a value: results that go straight to registers, tests that a
% switch has answered, and sorting by rank.

second(T, X) :- arg(2, T, A), X = got(A, A).
last_of_wide(T, W) :- W = w(a, b, c, d, e, f, X), arg(1, T, X).
order(A, B, Said) :- compare(O, A, B), Said = is(O).
shape(T, N/A) :- functor(T, Name, Arity), N = Name, A = Arity.
blank(Name, Arity, T) :- functor(T, Name, Arity).

stepped(N, X, Y) :- ( N > 0 -> X is N + 1, Y = up(X) ; Y = same(X) ).
tried(N, X, Y) :- ( X is N * 2, X > 5 ; true ), Y = f(X).
refuted(N, X, Y) :- \+ \+ X is N + 1, Y = f(X).
twice(N, X, Y) :- X is N + 1, X is 2 * N, Y is X * X.

opened(L, Said) :- ( nonvar(L), L = [H|T], H > 0 -> Said = H-T ; Said = other(L) ).
doubled(L, Said) :- ( nonvar(L), L = [X|X] -> Said = yes(X) ; Said = no ).
count([_|T], N) => count(T, M), N is M + 1.
count([], N) => N = 0.

kind(X, unbound) :- var(X).
kind(X, constant) :- atomic(X).
kind(X, compound) :- compound(X).
kind(f(_), f).
kind([_|_], pair).
kind(a, a).
kind(1.5, float).

:- dynamic colour/2.
colour(sky, blue).
colour(grass, green) :- true, summer.
read_often(Head, Bodies) :-
    forall(between(1, 400, _), ignore(clause(colour(_, _), _))),
    findall(Head-Body, clause(Head, Body), Bodies).

% Each node of a ring leads to two others.
graph(Size, G) :- functor(G, g, Size), numlist(1, Size, Ns), maplist(link(G, Size), Ns).
link(G, Size, I) :-
    J is I * 31 mod Size + 1, K is I mod Size + 1, arg(J, G, A), arg(K, G, B), arg(I, G, n(I, A, B)).

harmonic(0, Sum, Sum) :- !.
harmonic(N, SoFar, Sum) :- Next is SoFar + 1 rdiv N, M is N - 1, harmonic(M, Next, Sum).

% Sorting agrees with a sort that only compares.
sorts_alike(List) :-
    findall(X-I, nth1(I, List, X), Pairs),
    predsort([O, A-I, B-J]>>( compare(=, A, B) -> compare(O, I, J) ; compare(O, A, B) ), Pairs, Wanted),
    keysort(Pairs, Sorted),
    Sorted == Wanted.
scrambled(Maker, List) :- findall(X, ( between(1, 300, I), N is I * I mod 211 - 90, call(Maker, N, X) ), List).
