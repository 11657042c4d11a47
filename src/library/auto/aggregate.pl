% Counting, summing and finding extremes over the solutions of a goal.

:- module(aggregate,
          [ aggregate/3, aggregate/4, aggregate_all/3, aggregate_all/4,
            foreach/2, free_variables/4
          ]).

:- meta_predicate
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    foreach(0, 0).

%!  aggregate_all(+Spec, :Goal, -Result)
%   Result sums up all the solutions of Goal, in the way that Spec says.
%   Spec is count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness),
%   bag(X), set(X), or a term that holds several, such as r(count, sum(X)).
aggregate_all(Spec, _, _) :-
    var(Spec),
    instantiation_error(Spec).
aggregate_all(count, Goal, Count) :-
    !,
    aggregate_all(sum(1), Goal, Count).
aggregate_all(sum(X), Goal, Sum) :-
    !,
    Total = total(0),
    (   call(Goal),
        arg(1, Total, SoFar),
        Next is SoFar + X,
        nb_setarg(1, Total, Next),
        fail
    ;   arg(1, Total, Sum)
    ).
aggregate_all(max(X), Goal, Max) :-
    !,
    running_extreme(max(Best, X), Best, X, Goal, Max).
aggregate_all(min(X), Goal, Min) :-
    !,
    running_extreme(min(Best, X), Best, X, Goal, Min).
aggregate_all(max(X, Witness), Goal, Result) :-
    !,
    running_witness(>, X, Witness, Goal, Max-Best),
    Result = max(Max, Best).
aggregate_all(min(X, Witness), Goal, Result) :-
    !,
    running_witness(<, X, Witness, Goal, Min-Best),
    Result = min(Min, Best).
aggregate_all(Spec, Goal, Result) :-
    plan(Spec, Item, Plan),
    unquantified(Goal, Plain),
    findall(Item, Plain, Items),
    summary(Plan, Items, Result).

% These two keep only the best so far, so they run in constant space.
running_extreme(Better, Best, X, Goal, Result) :-
    State = best(none),
    (   call(Goal),
        arg(1, State, Best),
        (   Best == none
        ->  Next is X
        ;   Next is Better
        ),
        nb_setarg(1, State, Next),
        fail
    ;   arg(1, State, Final),
        Final \== none,
        Result = Final
    ).

running_witness(Beats, X, Witness, Goal, Result) :-
    State = best(none),
    (   call(Goal),
        (   arg(1, State, Best-_)
        ->  call(Beats, X, Best)
        ;   must_be(number, X)
        ),
        nb_setarg(1, State, X-Witness),
        fail
    ;   arg(1, State, Result)
    ).

%!  aggregate_all(+Spec, ?Key, :Goal, -Result)
%   Like aggregate_all/3, over the distinct solutions in the order of Key.
aggregate_all(Spec, Key, Goal, Result) :-
    plan(Spec, Item, Plan),
    unquantified(Goal, Plain),
    findall(Key-Item, Plain, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Items),
    summary(Plan, Items, Result).

%!  aggregate(+Spec, :Goal, -Result)
%!  aggregate(+Spec, ?Key, :Goal, -Result)
%   Like aggregate_all, with a Result for each group that bagof/3 would give.
aggregate(Spec, Goal, Result) :-
    plan(Spec, Item, Plan),
    bagof(Item, Goal, Items),
    summary(Plan, Items, Result).

aggregate(Spec, Key, Goal, Result) :-
    plan(Spec, Item, Plan),
    setof(Key-Item, Goal, Pairs),
    pairs_values(Pairs, Items),
    summary(Plan, Items, Result).

% plan(+Spec, -Item, -Plan): collect Item for each solution, then apply Plan.
plan(Spec, Item, Plan) :-
    (   var(Spec)
    ->  instantiation_error(Spec)
    ;   compound(Spec),
        \+ operation(Spec, _, _)
    ->  Spec =.. [Name|Specs],
        maplist(simple_plan, Specs, Item, Plans),
        Plan = several(Name, Plans)
    ;   simple_plan(Spec, Item, Plan)
    ).

simple_plan(Spec, Item, Plan) :-
    (   operation(Spec, Item, Plan)
    ->  true
    ;   callable(Spec)
    ->  domain_error(aggregate_template, Spec)
    ;   type_error(aggregate_template, Spec)
    ).

operation(sum(X), X, sum).
operation(count, 1, count).
operation(max(X), X, max).
operation(min(X), X, min).
operation(max(X, Witness), X-Witness, witness(max, >)).
operation(min(X, Witness), X-Witness, witness(min, <)).
operation(bag(X), X, bag).
operation(set(X), X, set).

summary(count, Items, Count) :-
    length(Items, Count).
summary(sum, Items, Sum) :-
    sum_list(Items, Sum).
summary(max, [X|Xs], Max) :-
    First is X,
    max_list([First|Xs], Max).
summary(min, [X|Xs], Min) :-
    First is X,
    min_list([First|Xs], Min).
summary(witness(Name, Beats), [X-Witness|Items], Result) :-
    Value is X,
    foldl(better(Beats), Items, Value-Witness, Extreme-Best),
    Result =.. [Name, Extreme, Best].
summary(bag, Items, Items).
summary(set, Items, Set) :-
    sort(Items, Set).
summary(several(Name, Plans), Rows, Result) :-
    column_summaries(Plans, Rows, Results),
    Result =.. [Name|Results].

better(Beats, X-Witness, Best0-Witness0, Best) :-
    Value is X,
    (   call(Beats, Value, Best0)
    ->  Best = Value-Witness
    ;   Best = Best0-Witness0
    ).

column_summaries([], _, []).
column_summaries([Plan|Plans], Rows, [Result|Results]) :-
    maplist(first_and_rest, Rows, Column, Rests),
    summary(Plan, Column, Result),
    column_summaries(Plans, Rests, Results).

first_and_rest([First|Rest], First, Rest).

unquantified(Goal, Plain) :-
    strip_module(Goal, Module, Inner),
    (   nonvar(Inner),
        Inner = _^Rest
    ->  unquantified(Module:Rest, Plain)
    ;   Plain = Module:Inner
    ).

%!  foreach(:Generator, :Goal)
%   Goal holds for every solution of Generator, all at the same time.
%   Unlike forall/2, it keeps what Goal binds.
foreach(Generator, Goal) :-
    term_variables(Generator, Varying),
    variables_outside(Goal, Varying, Shared),
    variables_outside(Goal, Shared, Used),
    % Goal may bind Shared, so the pattern for later rounds is copied first.
    copy_term_nat(Used-Shared-Goal, Pattern),
    findall(Used, Generator, Rounds),
    call_rounds(Rounds, Shared, Pattern).

call_rounds([], _, _).
call_rounds([Values|Rounds], Shared, Pattern) :-
    copy_term(Pattern, Values-Shared-Goal),
    call(Goal),
    call_rounds(Rounds, Shared, Pattern).

variables_outside(Term, Known, Others) :-
    term_variables(Known, KnownVars),
    term_variables(KnownVars-Term, All),
    append(KnownVars, Others, All).

%!  free_variables(+Goal, +Template, +Known, -Free)
%   Free is Known and the variables of Goal that nothing quantifies.
%   Template, ^, \+, bagof/3 and setof/3 quantify variables.
free_variables(Goal, Template, Known, Free) :-
    free_in(Template, Goal, Known, Free).

free_in(Bound, Term, Known, Free) :-
    (   var(Term)
    ->  variables_outside(Term, Bound-Known, New),
        append(Known, New, Free)
    ;   \+ compound(Term)
    ->  Free = Known
    ;   quantifier(Term, Vars, Scope)
    ->  free_in(Vars-Bound, Scope, Known, Free)
    ;   compound_name_arguments(Term, _, Arguments),
        foldl(free_in(Bound), Arguments, Known, Free)
    ).

quantifier(\+ _, [], []).
quantifier(not(_), [], []).
quantifier(Vars^Goal, Vars, Goal).
quantifier(bagof(Vars, Goal, Bag), Vars, Goal-Bag).
quantifier(setof(Vars, Goal, Set), Vars, Goal-Set).
