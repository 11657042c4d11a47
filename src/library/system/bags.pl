% Collecting solutions in groups: by the values of a goal's other variables
% (bagof/3, setof/3), or a fixed number at a time (findnsols/4).

:- module('$bags', [bagof/3, setof/3, findnsols/4, findnsols/5, '$values_under'/4]).

:- meta_predicate
    bagof(?, ^, -),
    setof(?, ^, -),
    findnsols(+, ?, 0, -),
    findnsols(+, ?, 0, -, ?).

%!  bagof(?Template, :Goal, -Bag)
%   Bag lists Template for each solution of Goal. It fails if there is none.
%   There is one Bag for each binding of the other variables of Goal. Write
%   Var^Goal to ignore the value of Var.
bagof(Template, Goal, Bag) :-
    unquantified(Goal, Plain, Template, Bound),
    term_variables(Bound, BoundVars),
    term_variables(BoundVars-Plain, AllVars),
    vars_after(BoundVars, AllVars, Free),
    (   Free == []
    ->  findall(Template, Plain, Found),
        Found \== [],
        Bag = Found
    ;   (   Free = [Witness]
        ->  true
        ;   Witness =.. [v|Free]
        ),
        findall(Witness-Template, Plain, Pairs),
        share_variables(Pairs, Shared),
        keysort(Shared, [Key-Value|Sorted]),
        group(Sorted, Key, Value, Witness, Bag)
    ).

%!  setof(?Template, :Goal, -Set)
%   Like bagof/3, but Set is sorted and has no duplicates.
setof(Template, Goal, Set) :-
    bagof(Template, Goal, Bag),
    sort(Bag, Set).

% Plain is Goal without its Var^ prefixes, whose variables go into Bound.
unquantified(Goal, Plain, Bound0, Bound) :-
    strip_module(Goal, Module, Inner),
    (   nonvar(Inner),
        Inner = Vars^Rest
    ->  unquantified(Module:Rest, Plain, Vars-Bound0, Bound)
    ;   Plain = Module:Inner,
        Bound = Bound0
    ).

vars_after([], Free, Free).
vars_after([_|Bound], [_|All], Free) :-
    vars_after(Bound, All, Free).

% Witnesses that differ only in their variables belong in one group. Giving
% them all the same variables, in order of appearance, makes them identical.
% Copying makes the new variables the older ones, so their order is what lasts.
share_variables(Pairs, Shared) :-
    most_variables(Pairs, 0, Count),
    (   Count =:= 0
    ->  Shared = Pairs
    ;   length(Fresh, Count),
        sort(Fresh, Vars),
        copy_term(Pairs, Shared),
        use_variables(Shared, Vars)
    ).

most_variables([], Count, Count).
most_variables([Witness-_|Pairs], SoFar, Count) :-
    (   ground(Witness)
    ->  Next = SoFar
    ;   term_variables(Witness, Vars),
        length(Vars, Length),
        Next is max(SoFar, Length)
    ),
    most_variables(Pairs, Next, Count).

use_variables([], _).
use_variables([Witness-_|Pairs], Vars) :-
    term_variables(Witness, Own, _),
    Own = Vars,
    use_variables(Pairs, Vars).

group(Pairs, Key, Value, Witness, Bag) :-
    '$values_under'(Pairs, Key, Values, Rest),
    (   Rest = [NextKey-NextValue|Later]
    ->  (   Witness = Key,
            Bag = [Value|Values]
        ;   group(Later, NextKey, NextValue, Witness, Bag)
        )
    ;   Witness = Key,
        Bag = [Value|Values]
    ).

% The values of the pairs at the front that have this key.
'$values_under'(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Later],
        Next == Key
    ->  Values = [Value|More],
        '$values_under'(Later, Key, More, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%!  findnsols(+Count, ?Template, :Goal, -List)
%!  findnsols(+Count, ?Template, :Goal, -List, ?Tail)
%   Like findall, but gives Count solutions at a time, and more on backtracking.
%   Count may be count(N), whose N can be changed with nb_setarg/3.
findnsols(Count, Template, Goal, List) :-
    findnsols(Count, Template, Goal, List, []).

findnsols(Count, Template, Goal, List, Tail) :-
    (   nonvar(Count),
        Count = count(Size)
    ->  Limit = Count
    ;   Size = Count,
        Limit = count(Size)
    ),
    must_be(integer, Size),
    (   Size > 0
    ->  copy_term(Template-Goal, Item-Search),
        next_chunk(Limit, Item, Search, Chunk),
        append(Chunk, Tail, List)
    ;   Size =:= 0
    ->  List = Tail
    ;   domain_error(not_less_than_zero, Size)
    ).

% The chunk so far has to outlive backtracking into Goal. It is a chain of
% link(Item, Next) cells, which grows at its end so that no item is copied twice.
next_chunk(Limit, Item, Goal, Chunk) :-
    State = chunk(0, none, none),
    (   call_cleanup(Goal, Exhausted = true),
        add_item(State, Item, Size),
        (   Exhausted == true
        ->  !
        ;   arg(1, Limit, Wanted),
            Size >= Wanted
        )
    ;   true
    ),
    arg(2, State, First),
    chain_items(First, Chunk),
    nb_setarg(1, State, 0),
    nb_setarg(2, State, none).

add_item(State, Item, Size) :-
    State = chunk(Before, _, Last),
    (   Before =:= 0
    ->  Holder = State
    ;   Holder = Last
    ),
    nb_setarg(2, Holder, link(Item, none)),
    arg(2, Holder, Link),
    nb_linkarg(3, State, Link),
    Size is Before + 1,
    nb_setarg(1, State, Size).

chain_items(none, []).
chain_items(link(Item, Next), [Item|Items]) :-
    chain_items(Next, Items).
