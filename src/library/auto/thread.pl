% Goals that SWI-Prolog shares out among threads. Here they run one after another.

:- module(thread,
          [ concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4,
            concurrent_forall/2, concurrent_forall/3, concurrent_and/2, concurrent_and/3
          ]).

:- meta_predicate
    concurrent(+, :, +),
    concurrent_maplist(1, +),
    concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?),
    concurrent_forall(0, 0),
    concurrent_forall(0, 0, +),
    concurrent_and(0, 0),
    concurrent_and(0, 0, +).

%!  concurrent(+Workers, :Goals, +Options)
%   Runs each goal in a list once.
concurrent(Workers, Module:Goals, _) :-
    must_be(positive_integer, Workers),
    must_be(list(callable), Goals),
    maplist(Module:once, Goals).

%!  concurrent_maplist(:Goal, ?List)
%!  concurrent_maplist(:Goal, ?List1, ?List2)
%!  concurrent_maplist(:Goal, ?List1, ?List2, ?List3)
%   Like maplist, with only the first answer of each call.
concurrent_maplist(Goal, List) :-
    maplist(first(Goal), List).

concurrent_maplist(Goal, List1, List2) :-
    maplist(first(Goal), List1, List2).

concurrent_maplist(Goal, List1, List2, List3) :-
    maplist(first(Goal), List1, List2, List3).

first(Goal, A) :- once(call(Goal, A)).
first(Goal, A, B) :- once(call(Goal, A, B)).
first(Goal, A, B, C) :- once(call(Goal, A, B, C)).

%!  concurrent_forall(:Condition, :Goal)
%!  concurrent_forall(:Condition, :Goal, +Options)
%   The same as forall/2.
concurrent_forall(Condition, Goal) :- forall(Condition, Goal).
concurrent_forall(Condition, Goal, _) :- forall(Condition, Goal).

%!  concurrent_and(:Generator, :Test)
%!  concurrent_and(:Generator, :Test, +Options)
%   Both goals hold.
concurrent_and(Generator, Test) :- call(Generator), call(Test).
concurrent_and(Generator, Test, _) :- call(Generator), call(Test).
