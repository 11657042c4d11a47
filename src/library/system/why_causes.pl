% For why/1: the likely causes of a goal's failure. Each is a term, which
% src/advice/failures.rs puts in words. located(Where, Cause) has a place of its own.
%
% In is in(Module, Names), with the source's names for the goal's variables.

:- module('$why_causes',
          ['$built_in_cause'/3, '$mismatch_cause'/3, '$arithmetic_value'/2, '$shown'/3,
           '$shown'/4, '$constraint_cause'/3, '$dry_run'/2, '$own_home'/3]).

:- meta_predicate '$dry_run'(0, ?).

% Runs a copy of Goal once with its output dropped, and gives its value of Result.
% Any other effect throws '$refused'(Name).
'$dry_run'(Goal, Result) :-
    findall(Value,
            setup_call_cleanup('$begin_dry_run',
                               ( duplicate_term(Goal-Result, Copy-Value), with_output_to(string(_), Copy) ),
                               '$end_dry_run'),
            [Result]).

% The program defines this predicate, in the module Home.
'$own_home'(Module, Head, Home) :-
    (   predicate_property(Module:Head, imported_from(Home))
    ->  predicate_property(Home:Head, file(_))
    ;   predicate_property(Module:Head, interpreted),
        Home = Module
    ).

'$built_in_cause'(Goal, In, Cause) :-
    (   Goal = (Left == Right),
        ( var(Left) -> Unbound = Left ; var(Right), Unbound = Right )
    ->  '$shown'(In, Unbound, Name),
        Cause = compares_unbound(Name)
    ;   Goal = (Left is _),
        '$arithmetic_value'(Left, _)
    ->  Cause = sum_on_left
    ;   ( Goal = member(_, List) ; Goal = memberchk(_, List) ),
        atomic(List),
        List \== []
    ->  Cause = member_of_no_list(List)
    ;   Goal = append(List, _, _),
        nonvar(List),
        List \= [],
        List \= [_|_]
    ->  '$shown'(In, List, Text),
        Cause = appends_no_list(Text)
    ;   Goal =.. [Name, Template, Search, _],
        memberchk(Name, [findall, bagof, setof, aggregate_all]),
        In = in(Module, _),
        Open =.. [Name, Template, Search, Found],
        once('$observe'(Module:Open, 0))
    ->  '$shown'(In, Found, Text),
        Cause = collects(Text)
    ;   Goal =.. [Name, _|Arguments],
        ( Name == maplist -> Lists = Arguments ; Name == foldl, append(Lists, [_, _], Arguments) ),
        include(is_list, Lists, [One|Others]),
        member(Other, Others),
        \+ same_length(One, Other)
    ->  maplist(length, [One, Other], [Length, OtherLength]),
        Cause = lengths_differ(Length, OtherLength)
    ;   Goal = (Left = Right),
        look_alike(Left, Right, Cause)
    ->  true
    ;   ( Goal = (Left = Right) ; Goal = (Left == Right) ),
        ( Number-Sum-Side = Left-Right-right ; Number-Sum-Side = Right-Left-left ),
        number(Number),
        '$arithmetic_value'(Sum, Value)
    ->  functor(Goal, Sign, _),
        Cause = not_evaluated(Sign, Sum, Value, Side)
    ;   Goal = (Left = Right),
        atomic(Left),
        atomic(Right)
    ->  Cause = second_value
    ;   Goal =.. [Name, Left, Right],
        memberchk(Name, [<, >, =<, >=, =:=, =\=]),
        ( '$arithmetic_value'(Left, _) ; '$arithmetic_value'(Right, _) )
    ->  LeftValue is Left,
        RightValue is Right,
        Cause = compared_values(LeftValue, RightValue)
    ;   Goal = (Left is Right)
    ->  Value is Right,
        Cause = other_value(Left, Value)
    ;   ( Goal = (\+ Negated) ; Goal = not(Negated) ; Goal = (A \= B), Negated = (A = B) ),
        In = in(_, Names),
        term_variables(Negated, Variables),
        member(Variable, Variables),
        member(Name = Named, Names),
        Named == Variable,
        \+ sub_atom(Name, 0, _, _, '_')
    ->  Cause = negates_unbound(Name)
    ;   '$constraint_cause'(Goal, In, Cause)
    ).

% What the constraints so far say of a goal's variables, and the domains first.
'$constraint_cause'(Goal, in(Module, Names), constrained(Text)) :-
    term_variables(Goal, Variables),
    include(attvar, Variables, Constrained),
    Constrained \== [],
    copy_term(Constrained-Names, Own-OwnNames, Goals),
    findall(Rank-Shown,
            ( member(Qualified, Goals),
              strip_module(Qualified, _, Constraint),
              once(( member(Variable, Own), sub_var(Variable, Constraint) )),
              ( Constraint = in(_, _) -> Rank = 0 ; Rank = 1 ),
              '$shown'(in(Module, OwnNames), 999, Constraint, Shown)
            ),
            Ranked),
    keysort(Ranked, Sorted),
    findall(Shown, limit(5, member(_-Shown, Sorted)), [First|Others]),
    ( Sorted = [_, _, _, _, _, _|_] -> append(Others, ['...'], Rest) ; Rest = Others ),
    atomic_list_concat([First|Rest], ', ', Text).

'$arithmetic_value'(Term, Value) :-
    compound(Term),
    \+ is_list(Term),
    catch(catch(Value is Term, error(_, _), fail), '$refused'(_), fail).

% Two terms that read the same, and are of different kinds.
look_alike(One, Other, Cause) :-
    atomic(One),
    atomic(Other),
    ( number(One), number(Other) -> One =:= Other ; atom_string(One, Text), atom_string(Other, Text) ),
    maplist(kind, [One, Other], [Kind, OtherKind]),
    Kind \== OtherKind,
    Cause = look_alike(One, Kind, Other, OtherKind).

kind(Term, Kind) :-
    member(Kind, [integer, float, string, atom]),
    call(Kind, Term),
    !.

'$mismatch_cause'(Module, Goal, Cause) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Clause, clause(Module:Head, _, Clause), Heads),
    (   Heads == []
    ->  Cause = no_clauses(Name/Arity)
    ;   once(unaccepted(Goal, Heads, Cause))
    ;   limit(5, member(_-Clause, Heads)),
        '$clause_variable_names'(Clause, Own, _, Names),
        difference(Goal, Own, Names, Difference),
        Cause = located(head(Clause), Difference)
    ;   length(Heads, Count),
        Count > 5,
        format(string(Digits), "~D", [Count]),
        Cause = none_matches(Digits)
    ).

% An argument that no clause at all accepts.
unaccepted(Goal, Heads, Cause) :-
    compound(Goal),
    arg(Position, Goal, Given),
    findall(Own, ( member(Head-_, Heads), arg(Position, Head, Own) ), Accepted),
    \+ memberchk(Given, Accepted),
    (   Given == [],
        memberchk([_|_], Accepted)
    ->  Cause = no_empty_list(Position)
    ;   '$nearest'(Given, Accepted, Meant)
    ->  Cause = misspelt(Given, Position, Meant)
    ;   compound(Given),
        compound_name_arity(Given, Name, Arity),
        \+ ( member(Own, Accepted), functor(Own, Name, _) ),
        member(Head-Clause, Heads),
        arg(Position, Head, Own),
        compound(Own),
        compound_name_arity(Own, Other, Arity),
        ( '$nearest'(Name, [Other], _) ; '$nearest'(Other, [Name], _) )
    ->  Cause = located(head(Clause), misspelt_functor(Name, Position, Other))
    ;   ( Given = (\+ _) ; Given = not(_) ),
        forall(member(Own, Accepted), atomic(Own))
    ->  '$shown'(in(_, []), Given, Text),
        Cause = goal_as_argument(Text)
    ;   member(Own, Accepted),
        look_alike(Given, Own, Cause)
    ->  true
    ;   is_list(Given),
        member(Own, Accepted),
        subsumes_term([_, _], Own),
        Own = [_, Second],
        var(Second)
    ->  Cause = comma_for_bar
    ;   number(Given),
        member(Own, Accepted),
        compound(Own),
        compound_name_arity(Own, Sign, 2),
        memberchk(Sign, [+, -, *, /])
    ->  Cause = sum_in_head
    ).

difference(Goal, Head, Names, Cause) :-
    (   arg(Position, Goal, Given),
        arg(Position, Head, Own),
        Given \= Own
    ->  maplist('$shown'(in(_, Names), 999), [Own, Given], [OwnText, GivenText]),
        Cause = argument_differs(Position, OwnText, GivenText)
    ;   '$shown'(in(_, Names), Head, HeadText),
        Cause = arguments_clash(HeadText)
    ).

% A term with its present values, and the source's names for what is still unbound.
'$shown'(In, Term, Text) :-
    '$shown'(In, 1200, Term, Text).

'$shown'(in(_, Names), Priority, Term, Text) :-
    copy_term_nat(Term-Names, Copy-CopiedNames),
    maplist(name_variable, CopiedNames),
    term_variables(Copy, Unnamed),
    maplist(=('$VAR'('_')), Unnamed),
    format(string(Text), "~W",
           [Copy, [quoted(true), numbervars(true), spacing(next_argument), max_depth(10), priority(Priority)]]).

name_variable(Name = Variable) :-
    ignore(Variable = '$VAR'(Name)).
