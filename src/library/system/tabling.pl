% Tabling: a predicate remembers its answers, so it works each call out once
% and left recursion ends. The tables are in src/tabling.

:- module('$tabling',
          [ (table)/1, untable/1, tnot/1, not_exists/1, undefined/0, abolish_table_subgoals/1
          ]).

:- meta_predicate
    table(:),
    untable(:),
    tnot(0),
    not_exists(0),
    abolish_table_subgoals(:).

% modes(Module, Head, Moded, Modes): the arguments Moded of Head have these Modes.
:- dynamic modes/4.

%!  table(:Predicates)
%   These predicates remember their answers. Each is Name/Arity, or a head such
%   as path(_, _, min), which keeps only the best value of an argument marked
%   min, max, first, last, sum, lattice(Name/3) or po(Name/2).
table(Predicates) :-
    forall(declared(user, Predicates, Module, Spec, Options), wrap(Module, Spec, Options)).

%!  untable(:Predicates)
%   These predicates no longer remember their answers.
untable(Predicates) :-
    forall(declared(user, Predicates, Module, Spec, _), '$unwrap'(Module:Spec)).

%!  tnot(:Goal)
%   The tabled Goal cannot be proved, under the well-founded semantics: where
%   a cycle of negations leaves that open, the answer is undefined.
tnot(Qualified) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   predicate_property(Module:Goal, tabled)
    ->  \+ \+ ignore(Module:Goal),
        '$negate'(Module:Goal)
    ;   Goal == undefined
    ->  '$delay_undefined'(false)
    ;   pi_head(Indicator, Goal),
        permission_error(tnot, non_tabled_procedure, Indicator)
    ).

%!  not_exists(:Goal)
%   Like tnot/1, for a Goal that need not be tabled.
not_exists(Goal) :-
    (   predicate_property(Goal, tabled)
    ->  tnot(Goal)
    ;   ( predicate_property(tabled_call(_), tabled) -> true ; table(tabled_call/1) ),
        tnot(tabled_call(Goal))
    ).

tabled_call(Goal) :-
    call(Goal).

%!  undefined
%   Succeeds, and makes the answer neither true nor false.
undefined :-
    '$delay_undefined'(true).

%!  abolish_table_subgoals(:Goal)
%   Forgets the answers to Goal, with those of every other table.
abolish_table_subgoals(Goal) :-
    must_be(callable, Goal),
    abolish_all_tables.

% Spec is the head, with modes or variables, of each predicate in a declaration.
declared(Outer, Qualified, Module, Spec, Options) :-
    strip_module(Outer:Qualified, Inner, Item),
    (   var(Item)
    ->  instantiation_error(Item)
    ;   ( Item = (First, Rest) ; Item = [First|Rest] )
    ->  member(Part, [First, Rest]),
        declared(Inner, Part, Module, Spec, Options)
    ;   Item = (Plain as Given)
    ->  comma_list(Given, Options),
        declared(Inner, Plain, Module, Spec, _)
    ;   Item \== [],
        Module = Inner,
        Options = [],
        (   ( Item = _/_ ; Item = _//_ )
        ->  pi_head(Item, Spec)
        ;   callable(Item)
        ->  Spec = Item
        ;   type_error(table_desclaration, Item)
        )
    ).

wrap(Module, Spec, Options) :-
    Spec =.. [Name|Marks],
    same_length(Marks, Arguments),
    Head =.. [Name|Arguments],
    moded(Marks, Module, Arguments, Moded, Modes),
    maplist(apply_option(Module:Head, Options), Options),
    retractall(modes(Module, Head, _, _)),
    assertz(modes(Module, Head, Moded, Modes)),
    (   Modes == []
    ->  Body = answer(Module:Head, [], [])
    ;   Body = ( unbound(Moded), answer(Module:Head, Moded, Modes) )
    ),
    (   ( memberchk(incremental, Options) ; memberchk(monotonic, Options) )
    ->  '$wrap'(Module:Head, ( '$refresh_tables', Body ))
    ;   '$wrap'(Module:Head, Body)
    ).

apply_option(Head, Options, Option) :-
    must_be(nonvar, Option),
    (   Option == (dynamic)
    ->  pi_head(Indicator, Head),
        ( memberchk(incremental, Options) -> Follows = true ; Follows = false ),
        dynamic([Indicator], [incremental(Follows)])
    ;   memberchk(Option, [variant, incremental, monotonic, lazy, opaque, shared, private])
    ->  true
    ;   memberchk(Option, [subsumptive, max_answers(_), subgoal_abstract(_), answer_abstract(_)])
    ->  '$no_effect'('The table option', Option)
    ;   domain_error(table_option, Option)
    ).

moded([], _, [], [], []).
moded([Mark|Marks], Module, [Argument|Arguments], Moded, Modes) :-
    (   ( var(Mark) ; Mark == index ; Mark == (+) )
    ->  moded(Marks, Module, Arguments, Moded, Modes)
    ;   mode(Mark, Module, Mode)
    ->  Moded = [Argument|OtherModed],
        Modes = [Mode|OtherModes],
        moded(Marks, Module, Arguments, OtherModed, OtherModes)
    ;   domain_error(tabled_mode, Mark)
    ).

mode(lattice(Join), Module, lattice(Closure)) :-
    closure(Module:Join, Closure).
mode(po(Order), Module, po(Closure)) :-
    closure(Module:Order, Closure).
mode(-, _, first).
mode(Mode, _, Mode) :-
    memberchk(Mode, [first, last, min, max, sum]).

closure(Qualified, Module:Name) :-
    strip_module(Qualified, Module, Predicate),
    (   Predicate = Indicated/_
    ->  Name = Indicated
    ;   functor(Predicate, Name, _)
    ).

% What a call of a tabled predicate does.
answer(Goal, Moded, Modes) :-
    '$find_table'(Goal, Moded, Table, Template, Next),
    (   Next == done
    ->  true
    ;   Next == fresh
    ->  fill(Table, Goal, Template, Modes),
        '$read_table'(Table, Template)
    ;   '$read_table'(Table, Template)
    ).

unbound([]).
unbound([Argument|Arguments]) :-
    (   var(Argument)
    ->  unbound(Arguments)
    ;   uninstantiation_error(Argument)
    ).

fill(Table, Goal, Template, Modes) :-
    '$enter_cleanup'('$tabling':filled(Table), Exited),
    \+ \+ ( '$open_table'(Table),
            \+ ( '$call_clauses'(Goal), store(Modes, Table, Template) ),
            catch_up(Table)
          ),
    '$exit_cleanup'(Exited).

% However an exception or Ctrl-C stops a table, it must not pass for complete.
filled(Table, Reason) :-
    (   compound(Reason)
    ->  '$abandon_table'(Table),
        arg(1, Reason, Ball),
        '$rethrow'(Ball)
    ;   true
    ).

catch_up(Leader) :-
    (   '$next_run'(Leader, Goal)
    ->  \+ run_again(Goal),
        catch_up(Leader)
    ;   true
    ).

run_again(Module:Head) :-
    once(modes(Module, Head, Moded, Modes)),
    '$find_table'(Module:Head, Moded, Table, Template, _),
    '$rerun_clauses'(Table, Module:Head, 0),
    store(Modes, Table, Template).

% Stores an answer of the clauses, and fails.
store([], Table, Template) :-
    '$add_answer'(Table, Template),
    fail.
store([Mode|Modes], Table, Template) :-
    length([Mode|Modes], Count),
    functor(Template, _, Arity),
    First is Arity - Count + 1,
    '$best_answer'(Table, Template, Count, Slot, Best),
    (   Best == []
    ->  '$set_best'(Table, Slot, Template)
    ;   improve([Mode|Modes], First, Template, Best, IsBetter),
        IsBetter == true
    ->  '$set_best'(Table, Slot, Best)
    ),
    fail.

improve([], _, _, _, _).
improve([Mode|Modes], Position, Answer, Best, IsBetter) :-
    arg(Position, Best, Old),
    arg(Position, Answer, New),
    join(Mode, Old, New, Joined),
    (   atomic(Old),
        Joined == Old
    ->  true
    ;   setarg(Position, Best, Joined),
        IsBetter = true
    ),
    Next is Position + 1,
    improve(Modes, Next, Answer, Best, IsBetter).

join(first, Old, _, Old).
join(last, _, New, New).
join(min, Old, New, Least) :-
    ( New @< Old -> Least = New ; Least = Old ).
join(max, Old, New, Most) :-
    ( New @> Old -> Most = New ; Most = Old ).
join(sum, Old, New, Sum) :-
    Sum is Old + New.
join(lattice(Join), Old, New, Joined) :-
    call(Join, Old, New, Joined).
join(po(Order), Old, New, Kept) :-
    ( call(Order, Old, New) -> Kept = Old ; Kept = New ).
