% For why/0 after an answer: how it came about, or where its two proofs part.
%
% A proof is a list of step(Depth, Goal, Where), in the order of the calls. Where
% names the clause that proved Goal, or is `none` for a goal that is not the program's.

:- module('$why_answers', ['$why_answer'/3, '$why_repeated'/0, '$latest_query'/3]).

% The goal that was typed, with the names of its variables.
'$latest_query'(Text, Goal, Names) :-
    term_string(Query, Text, [variable_names(Names)]),
    ( Query = (?- Goal) -> true ; Goal = Query ).

% Explains the last of Count answers, unless one of them came twice.
'$why_answer'(Goal, Names, Count) :-
    (   '$dry_run'(repeated(Goal, Names, Count, Numbers), Numbers)
    ->  '$dry_run'(with_proofs(Goal, Numbers, explain_parting), _)
    ;   '$dry_run'(with_proofs(Goal, [Count], explain_proof), _)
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
    '$shown'(in(user, []), Goal, Text).

explain_proof([(_:Goal)-Steps]) :-
    findall(step(Depth, Text, Where),
            ( limit(20, member(step(Depth, Step, Where), Steps)), shown(Step, Text) ),
            Lines),
    length(Steps, Count),
    ( Count > 20 -> More is Count - 20, append(Lines, [more_steps(More)], All) ; All = Lines ),
    shown(Goal, Whole),
    '$explain'(none, holds(Whole), All).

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
