% For why/1: the goal inside a library's predicate whose failure makes that fail.
%
% Where names a goal's place: it is `query`, at(Clause, Path), or within(Where) for
% a goal that another made.

:- module('$why_inside', ['$inner_goal'/5, '$inner_place'/3, '$bag_goal'/5]).

'$inner_place'(query, _, query).
'$inner_place'(within(Where), _, within(Where)).
'$inner_place'(at(Clause, Path), Position, at(Clause, [Position|Path])).

try(Module, Goal) :-
    '$observe'(Module:Goal, 0).

% Goal has the values that it had when it failed.
'$inner_goal'(once(Goal), _, Where, Goal, At) :-
    '$inner_place'(Where, 1, At).
'$inner_goal'(catch(Goal, _, _), Module, Where, Goal, At) :-
    catch(\+ try(Module, Goal), error(_, _), fail),
    '$inner_place'(Where, 1, At).
'$inner_goal'(forall(Condition, Goal), Module, Where, Goal, At) :-
    try(Module, Condition),
    \+ try(Module, Goal),
    '$inner_place'(Where, 2, At).
'$inner_goal'(phrase(Body, List), Module, Where, Goal, At) :-
    '$inner_goal'(phrase(Body, List, []), Module, Where, Goal, At).
'$inner_goal'(phrase(Body, List, Rest), Module, Where, Goal, within(Where)) :-
    callable(Body),
    (   extended(Body, [List, Rest], Goal),
        '$own_home'(Module, Goal, _)
    ->  true
    ;   Body = (_, _),
        dcg_translate_rule((body --> Body), (body(List, Rest) :- Goal))
    ).
'$inner_goal'(Call, Module, Where, Goal, within(Where)) :-
    Call =.. [Name, Closure|Arguments],
    (   Name == call
    ->  extended(Closure, Arguments, Goal)
    ;   Name == maplist
    ->  failing_step(Module, Closure, Arguments, [], Goal)
    ;   Name == foldl,
        append(Lists, [Start, End], Arguments)
    ->  failing_step(Module, Closure, Lists, [Start, End], Goal)
    ).

% Goal, at the place At, is the one whose answers Bag collects, and it has none.
'$bag_goal'(Bag, Module, Where, Goal, At) :-
    Bag =.. [Name, _, Search, _],
    memberchk(Name, [findall, bagof, setof, aggregate_all]),
    \+ '$own_home'(Module, Bag, _),
    '$inner_place'(Where, 2, Inside),
    unquantified(Search, Inside, Goal, At),
    \+ try(Module, Goal).

unquantified(Search, Where, Goal, At) :-
    callable(Search),
    (   Search = _^Inner
    ->  '$inner_place'(Where, 2, Inside),
        unquantified(Inner, Inside, Goal, At)
    ;   Goal-At = Search-Where
    ).

% Values is [] for maplist/N, and for foldl/N the value so far and the last one.
failing_step(Module, Closure, Lists, Values, Goal) :-
    once(( member(Known, Lists), is_list(Known) )),
    maplist(first_and_rest, Lists, Firsts, Rests),
    (   Values = [SoFar, End]
    ->  ( Known = [_] -> Next = End ; true ),
        append(Firsts, [SoFar, Next], Arguments),
        Later = [Next, End]
    ;   Arguments-Later = Firsts-[]
    ),
    extended(Closure, Arguments, Step),
    (   try(Module, Step)
    ->  failing_step(Module, Closure, Rests, Later, Goal)
    ;   Goal = Step
    ).

first_and_rest([First|Rest], First, Rest).

extended(Closure, Arguments, Goal) :-
    callable(Closure),
    Closure \= _:_,
    (   Closure = Parameters>>Body
    ->  ( Parameters = Shared/List -> true ; Shared-List = []-Parameters ),
        copy_term_nat(Shared-List-Body, Shared-Fresh-Inner),
        ( Fresh = Arguments -> Goal = Inner ; same_length(Fresh, Arguments), Goal = (Fresh = Arguments) )
    ;   Closure =.. Parts,
        append(Parts, Arguments, All),
        Goal =.. All
    ).
