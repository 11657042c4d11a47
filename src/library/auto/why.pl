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
    ->  catch(( '$why_answer'(user:Goal, Names, Count, Empty),
                forall(member(Bag, Empty), ignore(dry_run(blame_bag(Bag, query, in(user, []), []))))
              ),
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

% Where is the body's place, as in why_inside.pl. In is in(Module, Names) for the clause.
% Callers lists the goals that led here, innermost first, each as Where-Text or as a cause.
blame_body(Body, Where, In, Callers) :-
    steps(Body, Where, Steps, []),
    In = in(Module, _),
    first_failure(Steps, Module, Run, Culprit-At),
    sources(Run, Culprit, Bags),
    (   conflict(Run, Culprit, In, Clashing)
    ->  append(Clashing, Callers, Trail)
    ;   Trail = Callers
    ),
    once(run(Run, Module)),
    \+ \+ blame_goal(Culprit, At, In, Trail),
    % An empty list is a failure that findall/3 has hidden.
    ignore(( member(Bag-Place, Bags), arg(3, Bag, List), List == [], blame_bag(Bag, Place, In, []) )).

% The calls of findall/3 in a run whose lists a goal depends on, latest first.
sources(Run, Goal, Bags) :-
    reverse(Run, Backwards),
    foldl(source, Backwards, Goal-Bags, _-[]).

source(Step-Where, Needed-Bags, Also-Others) :-
    (   subsumes_term(findall(_, _, _), Step)
    ->  arg(3, Step, List),
        Also = Needed,
        ( shares(List, Needed) -> Bags = [Step-Where|Others] ; Bags = Others )
    ;   Bags = Others,
        ( shares(Step, Needed) -> Also = Step+Needed ; Also = Needed )
    ).

shares(One, Other) :-
    term_variables(One, Own),
    term_variables(Other, Others),
    member(Variable, Own),
    member(Same, Others),
    Variable == Same,
    !.

% The constraints of a run that a goal cannot hold with: each is dropped if it still fails without.
conflict(Run, Goal, In, Causes) :-
    In = in(Module, _),
    include(is_constraint, Run, Constraints),
    length(Constraints, Count),
    between(1, 20, Count),
    \+ \+ ( once(run(Run, Module)), term_attvars(Goal, [_|_]) ),
    still_fails(Run, Goal, Module),
    foldl(dropped_if_idle(Goal, Module), Constraints, Run, Kept),
    findall(located(Where, clashes(Text)),
            ( member(Step-Where, Kept), is_constraint(Step-Where), '$shown'(In, Step, Text) ),
            Causes).

is_constraint(Step-_) :-
    compound(Step),
    functor(Step, Name, _),
    (   sub_atom(Name, 0, _, _, #)
    ->  true
    ;   memberchk(Name, [in, ins, all_different, all_distinct, sum, scalar_product, element, dif, freeze, when])
    ).

dropped_if_idle(Goal, Module, Step, Run, Kept) :-
    exclude(==(Step), Run, Shorter),
    ( still_fails(Shorter, Goal, Module) -> Kept = Shorter ; Kept = Run ).

% Without a constraint, a recursion may have no end, and each of its steps may propagate far.
still_fails(Run, Goal, Module) :-
    foldl(conjoined, Run, true, Before),
    catch(catch(\+ call_with_inference_limit(Module:(Before, Goal), 3000, _), _, fail),
          '$refused'(_), fail).

steps(Body, Where, Steps, Rest) :-
    (   nonvar(Body),
        Body = (First, Second)
    ->  inside(Where, 1, Left),
        inside(Where, 2, Right),
        steps(First, Left, Steps, Middle),
        steps(Second, Right, Middle, Rest)
    ;   Steps = [Body-Where|Rest]
    ).

inside(Where, Position, At) :-
    '$inner_place'(Where, Position, At).

% Run is the longest run of steps that has an answer, and Next follows it.
first_failure(Steps, Module, Run, Next) :-
    append(Run, [Next|_], Steps),
    append(Run, [Next], Longer),
    \+ run(Longer, Module),
    !.

run(Steps, Module) :-
    foldl(conjoined, Steps, true, Goal),
    try(Module, Goal).

conjoined(Goal-_, Before, (Before, Goal)).

blame_goal(Goal, Where, In, Callers) :-
    In = in(Module, _),
    (   branch_taken(Goal, Module, Where, Branch, At)
    ->  blame_body(Branch, At, In, Callers)
    ;   callable(Goal),
        blame_bag(Goal, Where, In, Callers)
    ->  true
    ;   callable(Goal),
        \+ '$own_home'(Module, Goal, _),
        '$shown'(In, Goal, Text),
        inner_goal(Goal, Module, Where, Inner, At)
    ->  % The rule that phrase/2 or a disjunction leads to says as much.
        ( functor(Goal, Name, _), memberchk(Name, [phrase, ;]) -> Trail = Callers ; Trail = [Where-Text|Callers] ),
        blame_body(Inner, At, In, Trail)
    ;   '$terminal_verdict'(Goal, Where, In, Verdict, Causes)
    ->  report(Where, Verdict, Causes, Callers)
    ;   callable(Goal),
        '$own_home'(Module, Goal, Home),
        length(Callers, Depth),
        Depth < 200
    ->  blame_predicate(Home, Goal, Where, In, Callers)
    ;   findall(Cause, built_in_cause(Goal, Where, In, Cause), Causes),
        report(Where, fails, Goal, In, Causes, Callers)
    ).

built_in_cause(Goal, Where, In, Cause) :-
    '$built_in_cause'(Goal, In, Found),
    (   Cause = Found
    ;   Found = negates_unbound(Name),
        ( '$has_binder'(Where, Name) -> Cause = binds_later(Name) ; Cause = needs_generator(Name) )
    ).

blame_bag(Bag, Where, In, Callers) :-
    In = in(Module, _),
    '$bag_goal'(Bag, Module, Where, Goal, At),
    functor(Bag, Name, _),
    blame_body(Goal, At, In, [empty_bag(Name)|Callers]).

% For a goal that was seen to fail. It is not run again, and the clauses may have changed since.
blame_observed(Module:Goal, Where, Callers) :-
    In = in(Module, []),
    (   '$own_home'(Module, Goal, Home),
        \+ clause(Home:Goal, _)
    ->  blame_heads(Home, Goal, Where, In, Callers)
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

% Of two branches, the one that gets further is to blame.
inner_goal((Either ; Or), Module, Where, Goal, At) :-
    maplist(progress(Module), [Either, Or], [First, Second]),
    ( Second > First -> Goal-Position = Or-2 ; First > 0, Goal-Position = Either-1 ),
    inside(Where, Position, At).
inner_goal(Call, Module, Where, Goal, At) :-
    '$inner_goal'(Call, Module, Where, Goal, At).

% How many goals of a branch succeed.
progress(Module, Branch, Count) :-
    steps(Branch, query, Steps, []),
    first_failure(Steps, Module, Run, _),
    length(Run, Count).

blame_predicate(Module, Goal, Where, In, Callers) :-
    findall(Clause, clause(Module:Goal, _, Clause), Matching),
    (   unevaluated(Module, Goal, Cause)
    ->  report(Where, call_fails, Goal, In, [Cause], Callers)
    ;   Matching == []
    ->  blame_heads(Module, Goal, Where, In, Callers)
    ;   attempts(Matching, Module, Goal, Attempts, Skipped),
        '$goal_text'(In, Goal, Text),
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

blame_heads(Module, Goal, Where, In, Callers) :-
    copy_term_nat(Goal, Plain),
    (   \+ \+ clause(Module:Plain, _)
    ->  Kind = call_fails,
        findall(Cause, '$constraint_cause'(Goal, In, Cause), Causes)
    ;   '$nonterminal'(Module, Plain, _, _, _)
    ->  Kind = no_rule,
        findall(Cause, '$rule_cause'(Module, Plain, Cause), Causes)
    ;   Kind = no_clause,
        findall(Cause, '$mismatch_cause'(Module, Plain, Cause), Causes)
    ),
    report(Where, Kind, Goal, In, Causes, Callers).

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
              (   first_failure(Steps, Module, Run, _)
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
    '$goal_text'(In, Goal, Text),
    Verdict =.. [Kind, Text],
    report(Where, Verdict, Causes, Callers).

report(Where, Verdict, Causes, Callers) :-
    % A conflict in a caller's clause is of no account if the goal fails for a reason of its own.
    append(Own, Outer, Callers),
    Outer \= [located(_, clashes(_))|_],
    !,
    findall(Cause,
            ( nth1(Depth, Outer, Caller),
              ( Caller = At-Text -> Depth =< 4, Cause = located(At, trying(Text)) ; Caller = empty_bag(_), Cause = Caller )
            ),
            Trail),
    append([Causes, Own, Trail], Facts),
    '$explain'(Where, Verdict, Facts).
