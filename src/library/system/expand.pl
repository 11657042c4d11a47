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

% The rules of each module get what those of the one before have made.
'$expand_for_loading'(Term, Terms) :-
    findall(Module, rules_of(Module, term_expansion(_, _)), Modules),
    as_list(Term, Read),
    foldl(expanded_by, Modules, Read, Results),
    maplist(with_goals_expanded, Results, Terms).

expanded_by(Module, Terms, Results) :-
    maplist(results(Module), Terms, Lists),
    append(Lists, Results).

results(Module, Term, Results) :-
    (   nonvar(Term),
        Module:term_expansion(Term, Result)
    ->  as_list(Result, Results)
    ;   Results = [Term]
    ).

as_list(Term, Terms) :-
    (   is_list(Term)
    ->  Terms = Term
    ;   Terms = [Term]
    ).

'$call_expanded'(Query) :-
    expand_goal(Query, Expanded),
    call(user:Expanded).

translated(Term, Clause) :-
    (   dcg_translate_rule(Term, Translated)
    ->  Clause = Translated
    ;   Clause = Term
    ).

% Module has rules of its own for Hook, and is the one being loaded, one around it, user or system.
rules_of(Module, Hook) :-
    (   prolog_load_context(module, Loading),
        Loading \== user,
        (   Module = Loading
        ;   '$parent_module'(Loading, Module),
            Module \== user
        )
    ;   Module = user
    ;   Module = system
    ),
    '$has_own'(Module, Hook).

% A term whose goals stay the same is left as it was written.
with_goals_expanded(Term, Expanded) :-
    translated(Term, Clause),
    (   nonvar(Clause),
        clause_expanded(Clause, New),
        New \== Clause
    ->  Expanded = New
    ;   Expanded = Term
    ).

clause_expanded((Head :- Body), (Head :- NewBody)) :-
    expand_goal(Body, NewBody).
clause_expanded((:- Body), (:- NewBody)) :-
    expand_goal(Body, NewBody).
clause_expanded((?- Body), (?- NewBody)) :-
    expand_goal(Body, NewBody).
clause_expanded((Left => Body), (NewLeft => NewBody)) :-
    (   nonvar(Left),
        Left = (Head, Guard)
    ->  expand_goal(Guard, NewGuard),
        NewLeft = (Head, NewGuard)
    ;   NewLeft = Left
    ),
    expand_goal(Body, NewBody).
clause_expanded(Module:Clause, Module:New) :-
    nonvar(Clause),
    clause_expanded(Clause, New).

%!  expand_goal(+Goal, -Expanded)
%   Expanded is Goal after goal_expansion/2 has rewritten all that it can.
expand_goal(Goal, Expanded) :-
    expand_goal(Goal, [], Expanded).

% Done lists the goals that led to this one, so that a rule is not applied to its own result.
expand_goal(Goal, Done, Expanded) :-
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Earlier, Done), Earlier =@= Goal ),
        rules_of(Module, goal_expansion(_, _)),
        Module:goal_expansion(Goal, Rewritten)
    ->  expand_goal(Rewritten, [Goal|Done], Expanded)
    ;   Goal = (Either ; Or)
    ->  expand_goal(Either, Done, NewEither),
        expand_goal(Or, Done, NewOr),
        (   is_if_then(NewEither),
            \+ is_if_then(Either)
        ->  Expanded = (NewEither, true ; NewOr)
        ;   Expanded = (NewEither ; NewOr)
        )
    ;   goal_arguments(Goal, Modes)
    ->  Goal =.. [Name|Arguments],
        Modes =.. [_|ModeList],
        maplist(expand_argument(Done), ModeList, Arguments, NewArguments),
        Expanded =.. [Name|NewArguments]
    ;   Expanded = Goal
    ).

is_if_then(Goal) :-
    subsumes_term((_ -> _), Goal).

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
