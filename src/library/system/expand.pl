% Rewriting terms as they are loaded, by the program's own term_expansion/2
% and goal_expansion/2.

:- module('$expand', [expand_term/2, expand_goal/2, '$expand_for_loading'/2, '$call_expanded'/1]).

%!  expand_term(+Term, -Expanded)
%   Expanded is Term as loading would store it: a clause, or a list of them.
expand_term(Term, Expanded) :-
    '$expand_for_loading'(Term, Terms),
    maplist(translated, Terms, Clauses),
    (   Clauses = [Only]
    ->  Expanded = Only
    ;   Expanded = Clauses
    ).

'$expand_for_loading'(Term, Terms) :-
    (   nonvar(Term),
        rule(term_expansion(Term, Result))
    ->  true
    ;   Result = Term
    ),
    (   is_list(Result)
    ->  maplist(with_goals_expanded, Result, Terms)
    ;   with_goals_expanded(Result, Only),
        Terms = [Only]
    ).

'$call_expanded'(Query) :-
    expand_goal(Query, Expanded),
    call(user:Expanded).

translated(Term, Clause) :-
    (   dcg_translate_rule(Term, Translated)
    ->  Clause = Translated
    ;   Clause = Term
    ).

% Calls an expansion rule of the module being loaded, of user, or of system.
rule(Goal) :-
    (   prolog_load_context(module, Module)
    ;   Module = user
    ;   Module = system
    ),
    current_predicate(_, Module:Goal),
    call(Module:Goal).

with_goals_expanded(Term, Expanded) :-
    translated(Term, Clause),
    (   var(Clause)
    ->  Expanded = Clause
    ;   Clause = (Head :- Body)
    ->  expand_goal(Body, NewBody),
        Expanded = (Head :- NewBody)
    ;   Clause = (Head => Body)
    ->  expand_goal(Body, NewBody),
        Expanded = (Head => NewBody)
    ;   Clause = (:- Body)
    ->  expand_goal(Body, NewBody),
        Expanded = (:- NewBody)
    ;   Expanded = Clause
    ).

%!  expand_goal(+Goal, -Expanded)
%   Expanded is Goal after goal_expansion/2 has rewritten all that it can.
expand_goal(Goal, Expanded) :-
    expand_goal(Goal, [], Expanded).

% Done lists the goals that led to this one, so that a rule is not applied to its own result.
expand_goal(Goal, Done, Expanded) :-
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Earlier, Done), Earlier =@= Goal ),
        rule(goal_expansion(Goal, Rewritten))
    ->  expand_goal(Rewritten, [Goal|Done], Expanded)
    ;   goal_arguments(Goal, Modes)
    ->  Goal =.. [Name|Arguments],
        Modes =.. [_|ModeList],
        maplist(expand_argument(Done), ModeList, Arguments, NewArguments),
        Expanded =.. [Name|NewArguments]
    ;   Expanded = Goal
    ).

expand_argument(Done, Mode, Argument, Expanded) :-
    (   ( Mode == 0 ; Mode == (^) )
    ->  expand_goal(Argument, Done, Expanded)
    ;   Expanded = Argument
    ).

% Which arguments are goals.
goal_arguments(Goal, Modes) :-
    (   Goal = Module:_
    ->  atom(Module),
        Modes = ('?':0)
    ;   Goal = _^_
    ->  Modes = '?'^0
    ;   ( prolog_load_context(module, Module) -> true ; Module = user ),
        predicate_property(Module:Goal, meta_predicate(Modes))
    ).
