% Arithmetic functions that a program defines. Each use is rewritten, as it is
% loaded, into a call to the predicate with one more argument.

:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).

:- meta_predicate
    arithmetic_function(:),
    arithmetic_expression_value(:, -).

:- dynamic function/3.
:- multifile system:goal_expansion/2.

%!  arithmetic_function(:Indicator)
%   As a directive, makes Name/Arity a function. The predicate Name/Arity+1 gives its value.
arithmetic_function(Module:Indicator) :-
    (   \+ prolog_load_context(module, _)
    ->  throw(error(context_error(nodirective, arithmetic_function(Module:Indicator)), _))
    ;   Indicator = Name/Arity
    ->  must_be(atom, Name),
        must_be(nonneg, Arity),
        retractall(function(Name, Arity, _)),
        assertz(function(Name, Arity, Module))
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  arithmetic_expression_value(:Expression, -Value)
%   Like is/2, for an expression that is made at run time and uses the program's functions.
arithmetic_expression_value(_:Expression, Value) :-
    phrase(lifted(Expression, Plain), Goals, [Value is Plain]),
    maplist(user:call, Goals).

system:goal_expansion(Goal, Expanded) :-
    Goal =.. [Name, Left, Right],
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=]),
    phrase(( ( { Name == (is) } -> { NewLeft = Left } ; lifted(Left, NewLeft) ),
             lifted(Right, NewRight)
           ),
           [First|Rest], [Plain]),
    First \== Plain,
    Plain =.. [Name, NewLeft, NewRight],
    comma_list(Expanded, [First|Rest]).

% The goals that work out the program's functions, and what is left of the expression.
lifted(Expression, Plain) -->
    (   { \+ callable(Expression) }
    ->  { Plain = Expression }
    ;   { Expression =.. [Name|Arguments], length(Arguments, Arity) },
        (   { function(Name, Arity, Module) }
        ->  foldl(evaluated, Arguments, Values),
            { append(Values, [Plain], All), Goal =.. [Name|All] },
            ( { Module == user } -> [Goal] ; [Module:Goal] )
        ;   foldl(lifted, Arguments, Parts),
            { Plain =.. [Name|Parts] }
        )
    ).

evaluated(Expression, Value) -->
    lifted(Expression, Plain),
    (   { callable(Plain), current_arithmetic_function(Plain) }
    ->  [Value is Plain]
    ;   { Value = Plain }
    ).
