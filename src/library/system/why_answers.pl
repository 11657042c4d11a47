% For why/0 after an answer: how it came about, or where its two proofs part.
%
% A proof is a list of step(Depth, Goal, Where), in the order of the calls. Where
% names the clause that proved Goal, or is `none` for a goal that is not the program's.

:- module('$why_answers', ['$why_answer'/4, '$why_repeated'/0, '$latest_query'/3]).

% The goal that was typed, with the names of its variables.
'$latest_query'(Text, Goal, Names) :-
    term_string(Query, Text, [variable_names(Names)]),
    ( Query = (?- Goal) -> true ; Goal = Query ).

% Explains the last of Count answers, unless one of them came twice. Empty has
% the first call of findall/3 in its proof that found nothing, if there is one.
'$why_answer'(Goal, Names, Count, Empty) :-
    ignore(explain_grouping(Goal, Names)),
    (   '$dry_run'(repeated(Goal, Names, Count, Numbers), Numbers)
    ->  '$dry_run'(with_proofs(Goal, Numbers, explain_parting), _),
        Empty = []
    ;   '$dry_run'(with_proofs(Goal, [Count], explain_proof(Empty)), Empty)
    ).

% For a query that is a call of bagof/3 or setof/3. Loading has warned of those in the program.
explain_grouping(_:Bag, Names) :-
    Bag =.. [Name, Template, Search, _],
    memberchk(Name, [bagof, setof]),
    quantified(Search, Template, Bound, Inner),
    term_variables(Bound, Own),
    term_variables(Own-Inner, All),
    append(Own, [Free|_], All),
    \+ ( sub_term(Negation, Inner), subsumes_term(\+ _, Negation) ),
    '$shown'(in(user, Names), Free, Text),
    '$explain'(none, groups(Name, Text), [one_list(Name)]).

quantified(Search, Bound, All, Inner) :-
    (   nonvar(Search),
        Search = Variables^Goal
    ->  quantified(Goal, Variables-Bound, All, Inner)
    ;   All-Inner = Bound-Search
    ).

% For --why, which asks after each query: it says nothing unless an answer came twice.
'$why_repeated' :-
    (   '$answered_query'(Text, [], Count),
        Count > 1,
        '$latest_query'(Text, Goal, Names),
        catch(call_with_inference_limit(explain_repeated(user:Goal, Names, Count), 2_000_000, _),
              '$refused'(_), true)
    ->  true
    ;   true
    ).

explain_repeated(Goal, Names, Count) :-
    '$dry_run'(repeated(Goal, Names, Count, Numbers), Numbers),
    '$dry_run'(with_proofs(Goal, Numbers, explain_parting), _).

% The numbers of the first two answers that are the same.
repeated(Goal, Names, Count, [First, Second]) :-
    findall(Names-Number,
            ( limit(Count, call_nth(Goal, Number)), term_attvars(Names, []), acyclic_term(Names) ),
            Answers),
    number_variables(Answers),
    keysort(Answers, Sorted),
    findall(Later-Earlier, ( nextto(Same-Earlier, Also-Later, Sorted), Same == Also ), Pairs),
    min_member(Second-First, Pairs).

number_variables([]).
number_variables([Answer-_|Answers]) :-
    numbervars(Answer, 0, _),
    number_variables(Answers).

with_proofs(Goal, Numbers, Explain) :-
    last(Numbers, Last),
    setup_call_cleanup(
        '$begin_picture'([]),
        (   findall(Goal-Steps,
                    ( limit(Last, call_nth(proved(Goal, Log), Number)),
                      memberchk(Number, Numbers),
                      reverse(Log, Events),
                      steps(Events, 0, Steps)
                    ),
                    Proofs),
            ignore(call(Explain, Proofs))
        ),
        '$end_picture').

proved(Goal, Log) :-
    '$begin_proof',
    '$observe'(Goal, 0),
    b_getval('$proof_log', Log).

steps([], _, []).
steps([Event|Events], Depth, Steps) :-
    (   Event = call(Goal, Own)
    ->  (   Events = [Site|_], integer(Site) -> Where = Site
        ;   Own \== [], facts(Goal, [Fact|_]) -> Where = Fact
        ;   Where = none
        ),
        Steps = [step(Depth, Goal, Where)|Later],
        Next is Depth + 1
    ;   Steps = Later,
        ( Event == true -> Next is Depth - 1 ; Next = Depth )
    ),
    steps(Events, Next, Later).

facts(Goal, Facts) :-
    findall(head(Fact), limit(2, catch(clause(user:Goal, true, Fact), error(_, _), fail)), Facts).

shown(Goal, Text) :-
    '$goal_text'(in(user, []), Goal, Text).

explain_proof(Empty, [(_:Goal)-AllSteps]) :-
    findall(Step, limit(200, member(Step, AllSteps)), Early),
    as_written(Early, Steps),
    findall(Bag, limit(1, ( member(step(_, Bag, _), Steps), subsumes_term(findall(_, _, []), Bag) )), Empty),
    findall(step(Depth, Text, Where),
            ( limit(20, member(step(Depth, Step, Where), Steps)), shown(Step, Text) ),
            Lines),
    maplist(length, [AllSteps, Early, Steps], [Total, Seen, Kept]),
    Count is Total - Seen + Kept,
    ( Count > 20 -> More is Count - 20, append(Lines, [more_steps(More)], All) ; All = Lines ),
    shown(Goal, Whole),
    '$explain'(none, holds(Whole), All).

% Leaves out the unifications that pass a grammar rule's list along.
as_written([], []).
as_written([Step|Steps], [Step|Kept]) :-
    Step = step(Depth, Goal, _),
    (   '$nonterminal'(user, Goal, _, _, _)
    ->  without_lists(Steps, Depth, Others)
    ;   Others = Steps
    ),
    as_written(Others, Kept).

without_lists(Steps, Depth, Kept) :-
    (   Steps = [Step|Later],
        Step = step(Own, Goal, _),
        Own > Depth
    ->  ( Own =:= Depth + 1, Goal = (List = _), is_list(List) -> Kept = Rest ; Kept = [Step|Rest] ),
        without_lists(Later, Depth, Rest)
    ;   Kept = Steps
    ).

explain_parting([(_:Goal)-One, _-Other]) :-
    parting(One, Other, Where, Causes),
    shown(Goal, Text),
    '$explain'(Where, came_twice(Text), Causes).

parting(One, Other, Where, [located(Where, First), located(Later, Second)]) :-
    pairs(One, Other, step(_, Goal, Where), step(_, Again, Later)),
    ( Where \== Later ; Where == none, Goal \=@= Again ),
    !,
    shown(Goal, Text),
    shown(Again, AgainText),
    (   Goal =@= Again
    ->  First-Second = proves(Text)-also_proves(Text)
    ;   First-Second = goes_through(Text)-also_goes_through(AgainText)
    ).
% The two proofs read alike, so they part inside a single step.
parting(Steps, _, Where, Causes) :-
    member(step(_, Goal, At), Steps),
    (   At = head(_),
        ground(Goal),
        facts(Goal, [Where, Later])
    ->  shown(Goal, Text),
        Causes = [located(Where, proves(Text)), located(Later, also_proves(Text))]
    ;   At == none,
        ground(Goal),
        catch(call_nth(user:Goal, 2), error(_, _), fail),
        shown(Goal, Text),
        Where-Causes = none-[holds_twice(Text)]
    ),
    !.

pairs([One|_], [Other|_], One, Other).
pairs([_|Ones], [_|Others], One, Other) :-
    pairs(Ones, Others, One, Other).
