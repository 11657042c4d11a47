% when/2: a goal that waits for a condition on its variables.
%
% Each variable that could make the condition true carries a list of
% waiting(Done, Condition, Goal). Binding it tests those conditions again.

:- module(when, [when/2]).

:- meta_predicate when(+, 0).

%!  when(+Condition, :Goal)
%   Runs Goal as soon as Condition holds.
%   Condition is nonvar(X), ground(X) or ?=(X, Y), or such joined by `,` and `;`.
when(Condition, Goal) :-
    check(Condition),
    run_or_wait(Condition, Goal).

check(Condition) :-
    (   var(Condition)
    ->  instantiation_error(Condition)
    ;   ( Condition = (First, Second) ; Condition = (First ; Second) )
    ->  check(First),
        check(Second)
    ;   memberchk(Condition, [nonvar(_), ground(_), ?=(_, _)])
    ->  true
    ;   domain_error(when_condition, Condition)
    ).

run_or_wait(Condition, Goal) :-
    (   blockers(Condition, Variables, [])
    ->  attach(Variables, waiting(_, Condition, Goal))
    ;   call(Goal)
    ).

% The condition stays false until one of these variables is bound. Fails if it holds.
blockers(nonvar(X)) --> { var(X) }, [X].
blockers(ground(Term)) --> { nonground(Term, X) }, [X].
blockers(?=(X, Y)) -->
    { unifiable(X, Y, Bindings), Bindings \== [], term_variables(Bindings, Variables) },
    Variables.
blockers((First, Second)) --> ( blockers(First) -> [] ; blockers(Second) ).
blockers((First ; Second)) --> blockers(First), blockers(Second).

attach([], _).
attach([Variable|Variables], Waiting) :-
    (   get_attr(Variable, when, Earlier)
    ->  put_attr(Variable, when, [Waiting|Earlier])
    ;   put_attr(Variable, when, [Waiting])
    ),
    attach(Variables, Waiting).

attr_unify_hook(Waitings, _) :-
    test_again(Waitings).

% The oldest first.
test_again([]).
test_again([waiting(Done, Condition, Goal)|Earlier]) :-
    test_again(Earlier),
    (   var(Done)
    ->  Done = true,
        run_or_wait(Condition, Goal)
    ;   true
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, when, Waitings) },
    goals(Waitings).

goals([]) --> [].
goals([waiting(Done, Condition, Goal)|Earlier]) -->
    goals(Earlier),
    (   { var(Done) }
    ->  { Done = true },
        [when(Condition, Goal)]
    ;   []
    ).
