% Explains why a goal has no answer.
%
% It runs parts of the program again. In a clause whose head matches, it finds
% the longest run of goals that has an answer; the goal after that run is to
% blame. If that is one of the program's own, it asks the same of its clauses.

:- module(why, [why/0, why/1]).

:- meta_predicate why(0).

%!  why
%!  why(:Goal)
%   Explains why Goal has no answer, or why the latest query had none. After an
%   answer, it shows how that came about, or where two proofs of it part.
why :-
    (   '$failed_query'(Text, Change)
    ->  '$latest_query'(Text, Goal, Names),
        (   Goal = should(Stated),
            \+ '$own_home'(user, Goal, _)
        ->  explain(user:Stated, Names, goal)
        ;   Goal = should_not(Stated),
            \+ '$own_home'(user, Goal, _)
        ->  explain_answer(Stated, [], [], 1)
        ;   explain(user:Goal, Names, query(Change))
        )
    ;   '$answered_query'(Text, Change, Count)
    ->  '$latest_query'(Text, Goal, Names),
        explain_answer(Goal, Names, Change, Count)
    ;   '$explain'(none, nothing_failed, [])
    ).

why(Goal) :-
    explain(Goal, [], goal).

explain_answer(Goal, Names, Change, Count) :-
    (   Change == []
    ->  catch('$why_answer'(user:Goal, Names, Count),
              '$refused'(Name),
              '$explain'('$refused', has_effect(Name), []))
    ;   '$explain'(none, has_effect(Change), [])
    ).

% Asked is `goal`, or query(Change) for one that has run. Change is [], or the
% first built-in by which it changed something, so that it would now run differently.
explain(Qualified, Names, Asked) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   Asked = query(Change),
        Change \== []
    ->  explain_without_running(Asked, none, Change)
    ;   catch(dry_run(blame_query(Module, Goal, Names)),
              '$refused'(Name),
              explain_without_running(Asked, '$refused', Name))
    ).

explain_without_running(Asked, Where, Name) :-
    (   Asked = query(_),
        '$blamed_goal'(Culprit, At, Callers)
    ->  dry_run(blame_observed(Culprit, At, Callers))
    ;   '$explain'(Where, has_effect(Name), [])
    ).

dry_run(Goal) :-
    '$dry_run'(Goal, _).

blame_query(Module, Goal, Names) :-
    (   setup_call_cleanup('$stop_loops'(true), \+ \+ try(Module, Goal), '$stop_loops'(false))
    ->  '$explain'(none, succeeds, [])
    ;   blame_body(Goal, query, in(Module, Names), [])
    ).

% The one way to run the program, so that a goal that cannot end is noticed.
try(Module, Goal) :-
    '$observe'(Module:Goal, 0).

% Where is `query`, at(Clause, Path), or within(Where) for a goal that another
% made. In is in(Module, Names) for the clause.
% Callers lists the goals that led here, innermost first.
blame_body(Body, Where, In, Callers) :-
    steps(Body, Where, Steps, []),
    In = in(Module, _),
    longest_run(Steps, Module, _, Culprit-At),
    blame_goal(Culprit, At, In, Callers).

steps(Body, Where, Steps, Rest) :-
    (   nonvar(Body),
        Body = (First, Second)
    ->  inside(Where, 1, Left),
        inside(Where, 2, Right),
        steps(First, Left, Steps, Middle),
        steps(Second, Right, Middle, Rest)
    ;   Steps = [Body-Where|Rest]
    ).

inside(query, _, query).
inside(within(Where), _, within(Where)).
inside(at(Clause, Path), Position, at(Clause, [Position|Path])).

% Binds the first answer of the longest run of steps that has one. Next follows that run.
longest_run(Steps, Module, Run, Next) :-
    append(Run, [Next|_], Steps),
    append(Run, [Next], Longer),
    \+ run(Longer, Module),
    !,
    once(run(Run, Module)).

run(Steps, Module) :-
    foldl(conjoined, Steps, true, Goal),
    try(Module, Goal).

conjoined(Goal-_, Before, (Before, Goal)).

blame_goal(Goal, Where, In, Callers) :-
    In = in(Module, _),
    (   branch_taken(Goal, Module, Where, Branch, At)
    ->  blame_body(Branch, At, In, Callers)
    ;   callable(Goal),
        \+ '$own_home'(Module, Goal, _),
        '$shown'(In, Goal, Text),
        inner_goal(Goal, Module, Where, Inner, At)
    ->  blame_body(Inner, At, In, [Where-Text|Callers])
    ;   callable(Goal),
        '$own_home'(Module, Goal, Home),
        length(Callers, Depth),
        Depth < 200
    ->  blame_predicate(Home, Goal, Where, In, Callers)
    ;   findall(Cause, '$built_in_cause'(Goal, In, Cause), Causes),
        report(Where, fails, Goal, In, Causes, Callers)
    ).

% For a goal that was seen to fail. It is not run again, and the clauses may have changed since.
blame_observed(Module:Goal, Where, Callers) :-
    In = in(Module, []),
    (   '$own_home'(Module, Goal, Home),
        \+ clause(Home:Goal, _)
    ->  findall(Cause, '$mismatch_cause'(Home, Goal, Cause), Causes),
        report(Where, no_clause, Goal, In, Causes, Callers)
    ;   findall(Cause, catch('$built_in_cause'(Goal, In, Cause), '$refused'(_), fail), Causes),
        report(Where, fails, Goal, In, Causes, Callers)
    ).

branch_taken((If -> Then ; Else), Module, Where, Branch, At) :-
    (   try(Module, If)
    ->  Branch = Then,
        inside(Where, 1, Arrow),
        inside(Arrow, 2, At)
    ;   Branch = Else,
        inside(Where, 2, At)
    ).
branch_taken((If -> Then), Module, Where, Branch, At) :-
    ( try(Module, If) -> Branch-Position = Then-2 ; Branch-Position = If-1 ),
    inside(Where, Position, At).

% The goal whose failure makes a built-in fail, with the values that it then had.
inner_goal(once(Goal), _, Where, Goal, At) :-
    inside(Where, 1, At).
inner_goal(forall(Condition, Goal), Module, Where, Goal, At) :-
    try(Module, Condition),
    \+ try(Module, Goal),
    inside(Where, 2, At).
inner_goal((Either ; Or), Module, Where, Goal, At) :-
    maplist(progress(Module), [Either, Or], [First, Second]),
    ( Second > First -> Goal-Position = Or-2 ; First > 0, Goal-Position = Either-1 ),
    inside(Where, Position, At).
inner_goal(Bag, Module, Where, Goal, At) :-
    ( Bag = bagof(_, Search, _) ; Bag = setof(_, Search, _) ),
    inside(Where, 2, Inside),
    unquantified(Search, Inside, Goal, At),
    \+ try(Module, Goal),
    % Where no clause matches at all, the empty bag is the thing to speak of.
    '$own_home'(Module, Goal, Home),
    \+ \+ ( clause(Home:Goal, Body), Body \== true ).
inner_goal(foldl(Closure, List, Start, _), Module, Where, Goal, within(Where)) :-
    is_list(List),
    failing_step(List, Module, Closure, Start, Goal).
inner_goal(phrase(Rule, List), Module, Where, Goal, At) :-
    inner_goal(phrase(Rule, List, []), Module, Where, Goal, At).
inner_goal(phrase(Rule, List, Rest), Module, Where, Goal, within(Where)) :-
    extended(Rule, [List, Rest], Goal),
    '$own_home'(Module, Goal, _).
inner_goal(Call, Module, Where, Goal, within(Where)) :-
    Call =.. [Name, Closure|Arguments],
    (   Name == call
    ->  extended(Closure, Arguments, Goal)
    ;   Name == maplist,
        Arguments = [List|_],
        is_list(List),
        failing_element(Module, Closure, Arguments, Goal)
    ).

unquantified(Search, Where, Goal, At) :-
    callable(Search),
    (   Search = _^Inner
    ->  inside(Where, 2, Inside),
        unquantified(Inner, Inside, Goal, At)
    ;   Goal-At = Search-Where
    ).

failing_step([Element|Elements], Module, Closure, SoFar, Goal) :-
    extended(Closure, [Element, SoFar, Next], Step),
    (   try(Module, Step)
    ->  failing_step(Elements, Module, Closure, Next, Goal)
    ;   Goal = Step
    ).

% How many goals of a branch succeed.
progress(Module, Branch, Count) :-
    steps(Branch, query, Steps, []),
    findall(Length, ( longest_run(Steps, Module, Run, _), length(Run, Length) ), [Count]).

extended(Closure, Arguments, Goal) :-
    callable(Closure),
    Closure \= _:_,
    Closure =.. Parts,
    append(Parts, Arguments, All),
    Goal =.. All.

failing_element(Module, Closure, Lists, Goal) :-
    maplist(first_and_rest, Lists, Firsts, Rests),
    extended(Closure, Firsts, First),
    (   try(Module, First)
    ->  failing_element(Module, Closure, Rests, Goal)
    ;   Goal = First
    ).

first_and_rest([First|Rest], First, Rest).

blame_predicate(Module, Goal, Where, In, Callers) :-
    findall(Clause, clause(Module:Goal, _, Clause), Matching),
    (   Matching == []
    ->  findall(Cause, '$mismatch_cause'(Module, Goal, Cause), Causes),
        report(Where, no_clause, Goal, In, Causes, Callers)
    ;   unevaluated(Module, Goal, Cause)
    ->  report(Where, call_fails, Goal, In, [Cause], Callers)
    ;   attempts(Matching, Module, Goal, Attempts, Skipped),
        '$shown'(In, Goal, Text),
        (   member(Later, Skipped),
            \+ \+ ( clause(Module:Goal, Body, Later), succeeds_soon(Module:Body) )
        ->  last(Attempts, _-Cutting),
            report(head(Cutting), cut_away, Goal, In, [located(head(Later), would_answer)], Callers)
        ;   % The clause that got furthest, and of those the last.
            keysort(Attempts, Sorted),
            last(Sorted, _-Best),
            '$clause_variable_names'(Best, Goal, Body, Names),
            blame_body(Body, at(Best, []), in(Module, Names), [Where-Text|Callers])
        )
    ).

% The goal would hold if an argument such as 3-1 were its value.
unevaluated(Module, Goal, Cause) :-
    Goal =.. [Name|Arguments],
    select(Given, Arguments, Value, Changed),
    '$arithmetic_value'(Given, Value),
    Evaluated =.. [Name|Changed],
    \+ \+ succeeds_soon(Module:Evaluated),
    Cause = holds_if_evaluated(Given, Value).

% The program never ran this clause, so it may have effects, raise an error or never end.
succeeds_soon(Module:Goal) :-
    catch(catch(call_with_inference_limit(Module:Goal, 1_000_000, Result), _, fail),
          '$refused'(_), fail),
    Result \== inference_limit_exceeded.

% How many goals of each clause succeed, up to the first clause that gets past a cut.
attempts([], _, _, [], []).
attempts([Clause|Clauses], Module, Goal, [Count-Clause|Attempts], Skipped) :-
    findall(Length-Cuts,
            ( clause(Module:Goal, Body, Clause),
              steps(Body, query, Steps, []),
              (   longest_run(Steps, Module, Run, _)
              ->  length(Run, Length),
                  ( member(Step-_, Run), Step == ! -> Cuts = true ; Cuts = false )
              ;   Length-Cuts = 0-true
              )
            ),
            [Count-Cut]),
    (   Cut == true
    ->  Attempts-Skipped = []-Clauses
    ;   attempts(Clauses, Module, Goal, Attempts, Skipped)
    ).

% Verdict and each of Causes is a fact that src/advice/failures.rs has words for.
report(Where, Kind, Goal, In, Causes, Callers) :-
    '$shown'(In, Goal, Text),
    Verdict =.. [Kind, Text],
    findall(located(At, trying(Caller)), limit(4, member(At-Caller, Callers)), Trail),
    append(Causes, Trail, Facts),
    '$explain'(Where, Verdict, Facts).
