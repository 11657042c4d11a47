% A sequent prover for propositional logic, on pigeonhole formulas and chains of equivalences.
valid(Formula) :- prove([], [Formula], [], []).

prove([F|Left], Right, True, False) :- !, left(F, Left, Right, True, False).
prove([], [F|Right], True, False) :- right(F, Right, True, False).

left(and(A, B), L, R, T, F) :- prove([A,B|L], R, T, F).
left(or(A, B), L, R, T, F) :- prove([A|L], R, T, F), prove([B|L], R, T, F).
left(implies(A, B), L, R, T, F) :- prove(L, [A|R], T, F), prove([B|L], R, T, F).
left(iff(A, B), L, R, T, F) :- prove([A,B|L], R, T, F), prove(L, [A,B|R], T, F).
left(neg(A), L, R, T, F) :- prove(L, [A|R], T, F).
left(p(X), L, R, T, F) :- ( memberchk(X, F) -> true ; prove(L, R, [X|T], F) ).

right(and(A, B), R, T, F) :- prove([], [A|R], T, F), prove([], [B|R], T, F).
right(or(A, B), R, T, F) :- prove([], [A,B|R], T, F).
right(implies(A, B), R, T, F) :- prove([A], [B|R], T, F).
right(iff(A, B), R, T, F) :- prove([A], [B|R], T, F), prove([B], [A|R], T, F).
right(neg(A), R, T, F) :- prove([A], R, T, F).
right(p(X), R, T, F) :- ( memberchk(X, T) -> true ; prove([], R, T, [X|F]) ).

joined(_, [F], F) :- !.
joined(Name, [F|Fs], Joined) :- joined(Name, Fs, Rest), Joined =.. [Name, F, Rest].

pigeons(Holes, implies(Placed, Shared)) :-
    Birds is Holes + 1,
    findall(Some, ( between(1, Birds, B), findall(p(B-H), between(1, Holes, H), Ps),
                    joined(or, Ps, Some) ), All),
    joined(and, All, Placed),
    findall(and(p(A-H), p(B-H)), ( between(1, Holes, H), between(1, Birds, A),
                                   between(1, Birds, B), A < B ), Clashes),
    joined(or, Clashes, Shared).

chain(N, iff(Up, Down)) :-
    findall(p(I), between(1, N, I), Ps), reverse(Ps, Back),
    joined(iff, Ps, Up), joined(iff, Back, Down).

verdict(F, V) :- ( valid(F) -> V = valid ; V = invalid ).

main :- pigeons(3, P), chain(14, C),
        ( between(1, 2, _), valid(P), valid(C), fail
        ; verdict(P, A), verdict(C, B), verdict(neg(C), D), write([A, B, D]), nl ).
