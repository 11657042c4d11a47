% Propositional logic three ways: clauses and the Davis-Putnam procedure, decision diagrams, and
% tableaux. The formulas are pigeonholes, adders and parities.

:- op(650, xfy, and).
:- op(660, xfy, or).
:- op(670, xfy, implies).
:- op(680, xfy, iff).

% Formulas

all([F], F) :- !.
all([F|Fs], F and Rest) :- all(Fs, Rest).

some([F], F) :- !.
some([F|Fs], F or Rest) :- some(Fs, Rest).

pigeons(Holes, Formula) :-
    Birds is Holes + 1,
    findall(Placed,
            ( between(1, Birds, B), findall(in(B, H), between(1, Holes, H), Ps), some(Ps, Placed) ),
            Each),
    findall(not(in(A, H)) or not(in(B, H)),
            ( between(1, Holes, H), between(1, Birds, A), between(1, Birds, B), A < B ),
            Apart),
    append(Each, Apart, Parts),
    all(Parts, Formula).

parity([X], X) :- !.
parity([X|Xs], X iff Rest) :- parity(Xs, Rest).

parities_agree(N, Forwards iff Backwards) :-
    findall(x(I), between(1, N, I), Xs),
    reverse(Xs, Ys),
    parity(Xs, Forwards),
    parity(Ys, Backwards).

carry(0, _, _, bit(0, c)) :- !.
carry(N, A, B, (bit(N, A) and bit(N, B)) or ((bit(N, A) or bit(N, B)) and Lower)) :-
    M is N - 1,
    carry(M, A, B, Lower).

adding_commutes(N, One iff Other) :-
    carry(N, a, b, One),
    carry(N, b, a, Other).

% Normal forms

nnf(A and B, X and Y) :- !, nnf(A, X), nnf(B, Y).
nnf(A or B, X or Y) :- !, nnf(A, X), nnf(B, Y).
nnf(A implies B, F) :- !, nnf(not(A) or B, F).
nnf(A iff B, F) :- !, nnf((A and B) or (not(A) and not(B)), F).
nnf(not(not(A)), F) :- !, nnf(A, F).
nnf(not(A and B), F) :- !, nnf(not(A) or not(B), F).
nnf(not(A or B), F) :- !, nnf(not(A) and not(B), F).
nnf(not(A implies B), F) :- !, nnf(A and not(B), F).
nnf(not(A iff B), F) :- !, nnf(A iff not(B), F).
nnf(not(A), no(A)) :- !.
nnf(A, yes(A)).

opposite(yes(A), no(A)).
opposite(no(A), yes(A)).

cnf(A and B, Clauses) :- !, cnf(A, As), cnf(B, Bs), append(As, Bs, Clauses).
cnf(A or B, Clauses) :-
    !,
    cnf(A, As),
    cnf(B, Bs),
    findall(C, ( member(X, As), member(Y, Bs), union(X, Y, C), \+ trivial(C) ), Clauses).
cnf(Literal, [[Literal]]).

trivial(Clause) :- member(yes(A), Clause), member(no(A), Clause).

% Davis and Putnam

satisfiable([]) :- !.
satisfiable(Clauses) :-
    member([Unit], Clauses),
    !,
    assume(Unit, Clauses).
satisfiable(Clauses) :-
    Clauses = [[Literal|_]|_],
    (   assume(Literal, Clauses)
    ;   opposite(Literal, Other),
        assume(Other, Clauses)
    ).

assume(Literal, Clauses) :-
    opposite(Literal, Other),
    reduce(Clauses, Literal, Other, Reduced),
    satisfiable(Reduced).

reduce([], _, _, []).
reduce([Clause|Clauses], True, False, Reduced) :-
    (   memberchk(True, Clause)
    ->  Reduced = Rest
    ;   select(False, Clause, Shorter)
    ->  Shorter \== [],
        Reduced = [Shorter|Rest]
    ;   Reduced = [Clause|Rest]
    ),
    reduce(Clauses, True, False, Rest).

% Decision diagrams, as ordered trees

diagram(yes(A), node(A, 1, 0)).
diagram(no(A), node(A, 0, 1)).
diagram(A and B, D) :- diagram(A, X), diagram(B, Y), combine(0, X, Y, D).
diagram(A or B, D) :- diagram(A, X), diagram(B, Y), combine(1, X, Y, D).

combine(Wins, X, Y, D) :- integer(X), !, ( X =:= Wins -> D = X ; D = Y ).
combine(Wins, X, Y, D) :- integer(Y), !, ( Y =:= Wins -> D = Y ; D = X ).
combine(Wins, node(A, A1, A0), node(B, B1, B0), D) :-
    compare(Order, A, B),
    split(Order, node(A, A1, A0), node(B, B1, B0), Top, X1-Y1, X0-Y0),
    combine(Wins, X1, Y1, High),
    combine(Wins, X0, Y0, Low),
    (   High == Low
    ->  D = High
    ;   D = node(Top, High, Low)
    ).

split(=, node(A, A1, A0), node(_, B1, B0), A, A1-B1, A0-B0).
split(<, node(A, A1, A0), Y, A, A1-Y, A0-Y).
split(>, X, node(B, B1, B0), B, X-B1, X-B0).

% Tableaux

closes([A and B|Fs], Seen) :- !, closes([A, B|Fs], Seen).
closes([A or B|Fs], Seen) :- !, closes([A|Fs], Seen), closes([B|Fs], Seen).
closes([Literal|_], Seen) :- opposite(Literal, Other), member(Other, Seen), !.
closes([Literal|Fs], Seen) :- closes(Fs, [Literal|Seen]).

verdict(Goal, Verdict) :- ( call(Goal) -> Verdict = yes ; Verdict = no ).

by_clauses(Formula, Verdict) :-
    nnf(Formula, Normal),
    cnf(Normal, Clauses),
    verdict(satisfiable(Clauses), Verdict).

by_diagram(Formula, Diagram) :-
    nnf(Formula, Normal),
    diagram(Normal, Diagram).

by_tableau(Formula, Verdict) :-
    nnf(not(Formula), Normal),
    verdict(closes([Normal], []), Verdict).

main :-
    pigeons(6, Pigeons), by_clauses(Pigeons, A),
    adding_commutes(7, Adder), by_diagram(Adder, B),
    parities_agree(10, Parities), by_diagram(Parities, C),
    parities_agree(10, Longer), by_tableau(Longer, D),
    print([A, B, C, D]), nl.
