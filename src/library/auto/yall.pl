% Lambda expressions: goals with parameters, such as [X, Y]>>(Y is X + 1).
%
% A lambda is copied before each call, so its variables start afresh every
% time. Those named in front, as in {Shared}/[X]>>Goal, are not copied.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            is_lambda/1, lambda_calls/2, lambda_calls/3
          ]).

:- meta_predicate
    '>>'(?, 0),
    '>>'(?, :, ?),
    '>>'(?, :, ?, ?),
    '>>'(?, :, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?, ?, ?, ?),
    '/'(?, 0),
    '/'(?, 1, ?),
    '/'(?, 2, ?, ?),
    '/'(?, 3, ?, ?, ?),
    '/'(?, 4, ?, ?, ?, ?),
    '/'(?, 5, ?, ?, ?, ?, ?),
    '/'(?, 6, ?, ?, ?, ?, ?, ?),
    '/'(?, 7, ?, ?, ?, ?, ?, ?, ?).

%!  >>(+Parameters, :Body)
%!  >>(+Parameters, :Body, ?A1)
%!  >>(+Parameters, :Body, ?A1, ?A2)
%!  >>(+Parameters, :Body, ?A1, ?A2, ?A3)
%!  >>(+Parameters, :Body, ?A1, ?A2, ?A3, ?A4)
%!  >>(+Parameters, :Body, ?A1, ?A2, ?A3, ?A4, ?A5)
%!  >>(+Parameters, :Body, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6)
%!  >>(+Parameters, :Body, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7)
%   Calls a copy of Body, with Parameters unified with the arguments.
%   Parameters is a list, or {Shared}/List. Spare arguments are added to Body.
'>>'(Params, Body) :-
    call_lambda(Params, Body, []).
'>>'(Params, Body, A1) :-
    call_lambda(Params, Body, [A1]).
'>>'(Params, Body, A1, A2) :-
    call_lambda(Params, Body, [A1, A2]).
'>>'(Params, Body, A1, A2, A3) :-
    call_lambda(Params, Body, [A1, A2, A3]).
'>>'(Params, Body, A1, A2, A3, A4) :-
    call_lambda(Params, Body, [A1, A2, A3, A4]).
'>>'(Params, Body, A1, A2, A3, A4, A5) :-
    call_lambda(Params, Body, [A1, A2, A3, A4, A5]).
'>>'(Params, Body, A1, A2, A3, A4, A5, A6) :-
    call_lambda(Params, Body, [A1, A2, A3, A4, A5, A6]).
'>>'(Params, Body, A1, A2, A3, A4, A5, A6, A7) :-
    call_lambda(Params, Body, [A1, A2, A3, A4, A5, A6, A7]).

call_lambda(Params, Body, Arguments) :-
    (   is_list(Params)
    ->  copy_term_nat(Params-Body, Fresh-Goal)
    ;   parameters(Params, Shared, List),
        copy_term_nat(Shared-List-Body, Shared-Fresh-Goal)
    ),
    (   Fresh = Arguments
    ->  call(Goal)
    ;   spare_arguments(Fresh, Arguments, Params>>Body, Spare),
        apply(Goal, Spare)
    ).

parameters(Params, Shared, List) :-
    (   nonvar(Params),
        Params = Shared/List
    ->  expect_shared(Shared)
    ;   Shared = {},
        List = Params
    ),
    (   is_list(List)
    ->  true
    ;   must_be(list, List)
    ).

spare_arguments([], Spare, _, Spare).
spare_arguments([Param|Params], Arguments, Lambda, Spare) :-
    (   Arguments = [Argument|Rest]
    ->  Param = Argument,
        spare_arguments(Params, Rest, Lambda, Spare)
    ;   domain_error(lambda_parameters, Lambda)
    ).

expect_shared(Shared) :-
    (   is_shared(Shared)
    ->  true
    ;   var(Shared)
    ->  instantiation_error(Shared)
    ;   type_error(lambda_free, Shared)
    ).

is_shared(Shared) :-
    nonvar(Shared),
    (   Shared = {_}
    ->  true
    ;   Shared == {}
    ).

%!  /(+Shared, :Goal)
%!  /(+Shared, :Goal, ?A1)
%!  /(+Shared, :Goal, ?A1, ?A2)
%!  /(+Shared, :Goal, ?A1, ?A2, ?A3)
%!  /(+Shared, :Goal, ?A1, ?A2, ?A3, ?A4)
%!  /(+Shared, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5)
%!  /(+Shared, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6)
%!  /(+Shared, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7)
%   Calls a copy of Goal that keeps only the variables in {Shared}.
'/'(Shared, Goal) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy).
'/'(Shared, Goal, A1) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1).
'/'(Shared, Goal, A1, A2) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2).
'/'(Shared, Goal, A1, A2, A3) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2, A3).
'/'(Shared, Goal, A1, A2, A3, A4) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2, A3, A4).
'/'(Shared, Goal, A1, A2, A3, A4, A5) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5).
'/'(Shared, Goal, A1, A2, A3, A4, A5, A6) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6).
'/'(Shared, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    copy_sharing(Shared, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6, A7).

copy_sharing(Shared, Goal, Copy) :-
    expect_shared(Shared),
    copy_term_nat(Shared-Goal, Shared-Copy).

%!  is_lambda(@Term)
%   Term is a well-formed lambda expression.
is_lambda(Term) :-
    nonvar(Term),
    (   Term = Params>>Body
    ->  nonvar(Params),
        (   Params = Shared/List
        ->  is_shared(Shared),
            is_list(List)
        ;   is_list(Params)
        )
    ;   Term = Shared/Body,
        is_shared(Shared)
    ),
    callable(Body).

%!  lambda_calls(+Call, -Goal)
%!  lambda_calls(+Lambda, +Arguments, -Goal)
%   Goal is what a lambda calls when it is given its arguments.
%   Arguments is a list or a count. In Call they follow the lambda's own two.
lambda_calls(Call, Goal) :-
    Call =.. [Name, Left, Body|Arguments],
    Lambda =.. [Name, Left, Body],
    lambda_calls(Lambda, Arguments, Goal).

lambda_calls(Lambda, Given, Goal) :-
    (   integer(Given)
    ->  length(Arguments, Given)
    ;   Arguments = Given
    ),
    (   Lambda = Params>>_
    ->  parameters(Params, Shared, _),
        copy_term_nat(Shared-Lambda, Shared-(FreshParams>>Body)),
        parameters(FreshParams, _, Fresh),
        spare_arguments(Fresh, Arguments, Lambda, Spare)
    ;   Lambda = Shared/Original,
        copy_sharing(Shared, Original, Body),
        Spare = Arguments
    ),
    with_arguments(Body, Spare, Goal).

with_arguments(Body, Extra, Goal) :-
    (   nonvar(Body),
        Body = Module:Plain
    ->  Goal = Module:Extended,
        with_arguments(Plain, Extra, Extended)
    ;   Body =.. Parts,
        append(Parts, Extra, AllParts),
        Goal =.. AllParts
    ).
