% Taking goals and clause bodies apart, and putting them together.

:- module(prolog_code,
          [ comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, pi_head/2, head_name_arity/3,
            most_general_goal/2, extend_goal/3, is_control_goal/1
          ]).

%!  comma_list(?Conjunction, ?Goals)
%!  semicolon_list(?Disjunction, ?Goals)
%   Goals lists the parts of a term that are joined by commas, or by semicolons.
comma_list(Conjunction, Goals) :-
    joined(',', Conjunction, Goals).

semicolon_list(Disjunction, Goals) :-
    joined(;, Disjunction, Goals).

joined(Name, Term, Goals) :-
    must_be(list_or_partial_list, Goals),
    (   var(Term)
    ->  Goals = [First|Rest],
        join(Rest, First, Name, Term)
    ;   parts(Name, Term, Goals, [])
    ).

join([], Last, _, Last).
join([Next|Rest], First, Name, Term) :-
    Term =.. [Name, First, Others],
    join(Rest, Next, Name, Others).

parts(Name, Term, Goals, Tail) :-
    (   compound(Term),
        Term =.. [Name, Left, Right]
    ->  parts(Name, Left, Goals, Middle),
        parts(Name, Right, Middle, Tail)
    ;   Goals = [Term|Tail]
    ).

%!  mkconj(+First, +Second, -Conjunction)
%!  mkdisj(+Either, +Or, -Disjunction)
%   Joins two goals, leaving out one that makes no difference.
mkconj(First, Second, Conjunction) :-
    (   First == true
    ->  Conjunction = Second
    ;   Second == true
    ->  Conjunction = First
    ;   parts(',', First, [Goal|Goals], [Second]),
        join(Goals, Goal, ',', Conjunction)
    ).

mkdisj(Either, Or, Disjunction) :-
    (   ( Either == false ; Either == fail )
    ->  Disjunction = Or
    ;   ( Or == false ; Or == fail )
    ->  Disjunction = Either
    ;   parts(;, Either, [Goal|Goals], [Or]),
        join(Goals, Goal, ;, Disjunction)
    ).

%!  pi_head(?Indicator, ?Head)
%   Head is a goal for the predicate Name/Arity.
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:PlainIndicator,
        Head = Module:PlainHead,
        pi_head(PlainIndicator, PlainHead)
    ;   nonvar(Indicator),
        Indicator = Name//Shown
    ->  Arity is Shown + 2,
        functor(Head, Name, Arity)
    ;   Indicator = Name/Arity
    ->  goal_functor(Head, Name, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  head_name_arity(?Head, ?Name, ?Arity)
%   Like functor/3, but a module in front of Head goes in front of Name.
head_name_arity(Head, Name, Arity) :-
    (   ( subsumes_term(_:_, Head) ; subsumes_term(_:_, Name) )
    ->  Head = Module:PlainHead,
        Name = Module:PlainName,
        functor(PlainHead, PlainName, Arity)
    ;   goal_functor(Head, Name, Arity)
    ).

goal_functor(Head, Name, Arity) :-
    (   var(Head)
    ->  true
    ;   must_be(callable, Head)
    ),
    functor(Head, Name, Arity).

%!  most_general_goal(+Goal, -General)
%   General is Goal with a new variable for each argument.
most_general_goal(Goal, General) :-
    (   ( var(Goal) ; atom(Goal) )
    ->  General = Goal
    ;   Goal = Module:Plain
    ->  General = Module:PlainGeneral,
        most_general_goal(Plain, PlainGeneral)
    ;   compound_name_arity(Goal, Name, Arity),
        compound_name_arity(General, Name, Arity)
    ).

%!  extend_goal(+Goal, +Arguments, -Extended)
%   Extended is Goal with more arguments.
extend_goal(Goal, Arguments, Extended) :-
    (   var(Goal)
    ->  Extended =.. [call, Goal|Arguments]
    ;   Goal = Module:Plain
    ->  Extended = Module:PlainExtended,
        extend_goal(Plain, Arguments, PlainExtended)
    ;   atom(Goal)
    ->  Extended =.. [Goal|Arguments]
    ;   compound_name_arguments(Goal, Name, Given),
        append(Given, Arguments, All),
        compound_name_arguments(Extended, Name, All)
    ).

%!  is_control_goal(@Goal)
%   Goal is a conjunction, a disjunction, an if-then or a negation.
is_control_goal(Goal) :-
    nonvar(Goal),
    control(Goal).

control((_, _)).
control((_ ; _)).
control((_ -> _)).
control((_ *-> _)).
control('|'(_, _)).
control(\+ _).
