% Inputs that are just large enough for the mechanisms that only large ones get.
:- use_module(library(clpfd)).
:- dynamic noun/2, seen/1, wrapped/1, vast/2.

times(N, I, Goal) :- forall(between(1, N, I), Goal).
copies(N, Item, List) :- length(List, N), maplist(=(Item), List).

lexicon :-
    times(60, I, assertz(noun([I|Rest], Rest))),
    assertz(noun([Any, again|Rest], [Any|Rest])),
    assertz(noun(_, anything)),
    times(60, I, noun([I, x], [x])).

state(I, State) :- copies(200, 0, Zeros), append(Zeros, [I], State).
states :-
    times(60, I, ( state(I, State), assertz(seen(State)) )),
    times(5, _, times(60, I, ( state(I, State), seen(State) ))).

wrappers :-
    times(60, I, assertz(wrapped(edge(I, I)))),
    assertz(wrapped(edge(_, any))),
    assertz(wrapped(other(7))),
    times(60, I, wrapped(edge(I, _))).

% vast(First, Last) adds 1 at each of N goals, and then runs Ending.
make_vast(N, Ending) :-
    retractall(vast(_, _)),
    chain(N, First, Last, Ending, Body),
    assertz((vast(First, Last) :- Body)),
    assertz(vast(_, later)).
chain(0, Last, Last, Ending, Ending) :- !.
chain(N, From, Last, Ending, (To is From + 1, Rest)) :- M is N - 1, chain(M, To, Last, Ending, Rest).

% Calls a conjunction of a new shape for each of 400 numbers, with Ending last.
new_shapes(X, Ending, Answers) :-
    findall(Xs, ( between(1, 400, I), bits(I, Ending, Goal), findall(X, (member(X, [1, 2]), Goal), Xs) ), All),
    sort(All, Answers).
bits(0, Ending, Ending) :- !.
bits(I, Ending, (Goal, Rest)) :-
    ( I mod 2 =:= 0 -> Goal = atom(a) ; Goal = integer(1) ),
    Half is I // 2,
    bits(Half, Ending, Rest).

shared(0, Leaf, Leaf) :- !.
shared(N, Leaf, f(Part, Part)) :- M is N - 1, shared(M, Leaf, Part).
leftmost(Term, Leaf) :- ( compound(Term) -> arg(1, Term, Part), leftmost(Part, Leaf) ; Leaf = Term ).
ring(N, Ring) :- numlist(1, N, Items), append(Items, Ring, Ring).

accented(Text) :- copies(100, 'aé€', Parts), atomic_list_concat(Parts, Text).

harmonic(0, 0) :- !.
harmonic(N, Sum) :- M is N - 1, harmonic(M, Rest), Sum is Rest + 1 rdiv N.

joined([], List, List).
joined([X|Xs], Ys, [X|Zs]) :- joined(Xs, Ys, Zs).
same(X, f(X)).
twice(f(X, g(X))).
checked(Goal) :-
    setup_call_cleanup(set_prolog_flag(occurs_check, true), once(Goal), set_prolog_flag(occurs_check, false)).

:- table even/1, odd/1, first/1.
even(N) :- member(N, [0, 100]).
even(N) :- odd(M), M mod 100 < 6, N is M + 1.
odd(N) :- even(M), N is M + 1.
first(N) :- first(M), M < 3, N is M + 1.
first(0) :- !.
first(never).

:- dynamic([link/2], [incremental(true)]).
:- dynamic unrelated/1.
:- table linked/2 as incremental.
linked(X, Y) :- link(X, Y), write(ran), nl.
link(a, b).

% Many variables are fixed between one branch and the next.
blocks(Keys, Followers) :-
    Keys = [A, B, C],
    Keys ins 0..1,
    maplist(followers, [A, B, C], Lists),
    append(Lists, Followers).
followers(Key, List) :- length(List, 8), foldl([X, Last, X]>>(X #= Last + 1), List, Key, _).
