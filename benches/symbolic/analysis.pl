% Works out which variables of some clauses are ground: type tests, sets in standard order, and trees.
variables(Term, Set0, Set) :- var(Term), !, insert(Set0, Term, Set).
variables(Term, Set, Set) :- atomic(Term), !.
variables(Term, Set0, Set) :- Term =.. [_|Arguments], all_variables(Arguments, Set0, Set).

all_variables([], Set, Set).
all_variables([Term|Terms], Set0, Set) :- variables(Term, Set0, Set1), all_variables(Terms, Set1, Set).

insert([], X, [X]).
insert([Y|Ys], X, Set) :- compare(Order, X, Y), insert(Order, X, Y, Ys, Set).
insert(<, X, Y, Ys, [X, Y|Ys]).
insert(=, _, Y, Ys, [Y|Ys]).
insert(>, X, Y, Ys, [Y|Set]) :- insert(Ys, X, Set).

is_within([], _).
is_within([X|Xs], [Y|Ys]) :- ( X == Y -> is_within(Xs, Ys) ; X @> Y, is_within([X|Xs], Ys) ).

is_ground(Term, Known) :- variables(Term, [], Set), is_within(Set, Known).
is_test(Goal) :- nonvar(Goal), functor(Goal, Name, 2), test_name(Name).
test_name(<).
test_name(>).
test_name(is).

body((A, B), Known0, Known, Table0, Table) :- !, body(A, Known0, Known1, Table0, Table1), body(B, Known1, Known, Table1, Table).
body(Goal, Known0, Known, Table, Table) :- is_test(Goal), !, variables(Goal, Known0, Known).
body(X = Y, Known0, Known, Table, Table) :-
    !, ( ( is_ground(X, Known0) ; is_ground(Y, Known0) ) -> variables(X-Y, Known0, Known) ; Known = Known0 ).
body(Goal, Known0, Known, Table0, Table) :-
    Goal =.. [Name|Arguments], modes(Arguments, Known0, Modes), put(Table0, Name-Modes, Table),
    variables(Goal, Known0, Known).

modes([], _, []).
modes([Term|Terms], Known, [Mode|Modes]) :-
    ( is_ground(Term, Known) -> Mode = ground ; var(Term) -> Mode = free ; Mode = partial ),
    modes(Terms, Known, Modes).

put(empty, Key, node(empty, Key, empty)).
put(node(Left, Own, Right), Key, Tree) :-
    (   Key @< Own -> put(Left, Key, New), Tree = node(New, Own, Right)
    ;   Key @> Own -> put(Right, Key, New), Tree = node(Left, Own, New)
    ;   Tree = node(Left, Own, Right)
    ).

size(empty, 0).
size(node(Left, _, Right), N) :- size(Left, A), size(Right, B), N is A + B + 1.

clauses([], Table, Table).
clauses([(Head :- Body)|Clauses], Table0, Table) :-
    arg(1, Head, Input), variables(Input, [], Known), body(Body, Known, _, Table0, Table1),
    clauses(Clauses, Table1, Table).

program([ (sorted([P|Xs], S) :- parts(Xs, P, L, H), sorted(L, SL), sorted(H, SH), join(SL, [P|SH], S)),
          (parts([A|As], B, [A|C], D) :- A < B, parts(As, B, C, D)),
          (slope(U * V, X, DU * V + U * DV) :- slope(U, X, DU), slope(V, X, DV)),
          (move(N, F, T, W) :- N > 0, M is N - 1, move(M, F, W, T), E = F-T, note(E), move(M, W, T, F)),
          (depth(t(I, _, J), K) :- depth(I, Q), depth(J, R), larger(Q, R, Z), K is Z + 1) ]).

main :-
    program(Clauses),
    ( between(1, 5000, _), clauses(Clauses, empty, _), fail ; clauses(Clauses, empty, Table), size(Table, N), write(N), nl ).
