% For why/1: the likely fix for a goal that is to blame, in words.
%
% In is in(Module, Names), with the source's names for the goal's variables.

:- module('$why_advice',
          [ '$built_in_advice'/3, '$mismatch_advice'/3, '$arithmetic_value'/2,
            '$located'/3, '$shown'/3
          ]).

'$built_in_advice'(Goal, In, Line) :-
    (   Goal = (Left == Right),
        ( var(Left) -> Unbound = Left ; var(Right), Unbound = Right )
    ->  '$shown'(In, Unbound, Name),
        format(string(Line), "~w has no value, and `==` only compares. To give it one use `=`, or `is` for arithmetic.",
               [Name])
    ;   Goal = (Left is _),
        '$arithmetic_value'(Left, _)
    ->  Line = "`is` evaluates only its right side. Swap the sides, or compare both with `=:=`."
    ;   ( Goal = member(_, List) ; Goal = memberchk(_, List) ),
        atomic(List),
        List \== []
    ->  format(string(Line), "The second argument must be the list, and ~q is not one.", [List])
    ;   Goal = append(List, _, _),
        nonvar(List),
        List \= [],
        List \= [_|_]
    ->  '$shown'(In, List, Text),
        format(string(Line), "append/3 joins lists, and ~w is not one. For a list of one element, write [X].", [Text])
    ;   Goal =.. [Name, _, Search, _],
        memberchk(Name, [bagof, setof]),
        In = in(Module, _),
        \+ '$observe'(Module:bagof(true, Search, _), 0)
    ->  format(string(Line), "Its goal has no answer, and then ~w/3 fails. findall/3 would give [].", [Name])
    ;   Goal = (Left = Right),
        look_alike(Left, Right, Line)
    ->  true
    ;   ( Goal = (Left = Right) ; Goal = (Left == Right) ),
        ( Number-Sum = Left-Right ; Number-Sum = Right-Left ),
        number(Number),
        '$arithmetic_value'(Sum, Value)
    ->  functor(Goal, Sign, _),
        format(string(Line), "`~w` does not evaluate: ~q stays a term. Use `is` or `=:=` for its value, ~q.",
               [Sign, Sum, Value])
    ;   Goal = (Left = Right),
        atomic(Left),
        atomic(Right)
    ->  Line = "Both sides have a value already, so `=` compares them. A variable cannot be given a second value."
    ;   Goal =.. [Name, Left, Right],
        memberchk(Name, [<, >, =<, >=, =:=, =\=]),
        ( '$arithmetic_value'(Left, _) ; '$arithmetic_value'(Right, _) )
    ->  LeftValue is Left,
        RightValue is Right,
        format(string(Line), "The left side is ~q, and the right is ~q.", [LeftValue, RightValue])
    ;   Goal = (Left is Right)
    ->  Value is Right,
        format(string(Line), "The right side is ~q, but the left is already ~q.", [Value, Left])
    ;   ( Goal = (\+ Negated) ; Goal = not(Negated) ; Goal = (A \= B), Negated = (A = B) ),
        In = in(_, Names),
        term_variables(Negated, Variables),
        member(Variable, Variables),
        member(Name = Named, Names),
        Named == Variable,
        \+ sub_atom(Name, 0, _, _, '_')
    ->  format(string(Line),
               "~w is still unbound, so this asks that no value at all fits. Move it after the goal that gives ~w a value.",
               [Name, Name])
    ).

'$arithmetic_value'(Term, Value) :-
    compound(Term),
    \+ is_list(Term),
    catch(catch(Value is Term, error(_, _), fail), '$refused'(_), fail).

% Two terms that read the same, and are of different kinds.
look_alike(One, Other, Line) :-
    atomic(One),
    atomic(Other),
    ( number(One), number(Other) -> One =:= Other ; atom_string(One, Text), atom_string(Other, Text) ),
    maplist(kind, [One, Other], [Kind, OtherKind]),
    Kind \== OtherKind,
    format(string(Line), "~q is ~w and ~q is ~w, so they do not match.", [One, Kind, Other, OtherKind]).

kind(Term, Kind) :-
    member(Test-Kind, [integer-"an integer", float-"a float", string-"a string", atom-"an atom"]),
    call(Test, Term),
    !.

'$mismatch_advice'(Module, Goal, Line) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Clause, clause(Module:Head, _, Clause), Heads),
    (   Heads == []
    ->  format(string(Line), "~q has no clauses at the moment.", [Name/Arity])
    ;   once(likely_fix(Goal, Heads, Line))
    ;   limit(5, member(_-Clause, Heads)),
        '$clause_variable_names'(Clause, Own, _, Names),
        difference(Goal, Own, Names, Text),
        '$located'(head(Clause), Text, Line)
    ;   length(Heads, Count),
        Count > 5,
        format(string(Line), "None of its ~D clauses matches.", [Count])
    ).

% An argument that no clause at all accepts.
likely_fix(Goal, Heads, Line) :-
    compound(Goal),
    arg(Position, Goal, Given),
    findall(Own, ( member(Head-_, Heads), arg(Position, Head, Own) ), Accepted),
    \+ memberchk(Given, Accepted),
    (   Given == [],
        memberchk([_|_], Accepted)
    ->  format(string(Line), "No clause takes the empty list as argument ~d. Is a base case missing?", [Position])
    ;   '$nearest'(Given, Accepted, Meant)
    ->  format(string(Line), "No clause has ~q as argument ~d. Did you mean ~q?", [Given, Position, Meant])
    ;   '$arithmetic_value'(Given, Value),
        memberchk(Value, Accepted)
    ->  format(string(Line), "Arguments are not evaluated, so ~q is not ~q. Work it out with `is` first.", [Given, Value])
    ;   member(Own, Accepted),
        look_alike(Given, Own, Line)
    ->  true
    ;   is_list(Given),
        member(Own, Accepted),
        subsumes_term([_, _], Own),
        Own = [_, Second],
        var(Second)
    ->  Line = "[H, T] is a list of exactly two elements. For a first element and the rest, write [H|T]."
    ;   number(Given),
        member(Own, Accepted),
        compound(Own),
        compound_name_arity(Own, Sign, 2),
        memberchk(Sign, [+, -, *, /])
    ->  Line = "Arithmetic in a head is not evaluated. Put a variable there, and work it out with `is` in the body."
    ).

difference(Goal, Head, Names, Text) :-
    (   arg(Position, Goal, Given),
        arg(Position, Head, Own),
        Given \= Own
    ->  maplist('$shown'(in(_, Names), 999), [Own, Given], [OwnText, GivenText]),
        format(string(Text), "argument ~d is ~w here, not ~w.", [Position, OwnText, GivenText])
    ;   '$shown'(in(_, Names), Head, HeadText),
        format(string(Text), "the arguments of ~w cannot all match at once.", [HeadText])
    ).

'$located'(Where, Text, Line) :-
    (   '$where'(Where, Place)
    ->  format(string(Line), "~w: ~w", [Place, Text])
    ;   Line = Text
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
