% Calling a goal under a limit on its depth or its inferences.

:- module('$limits', [call_with_depth_limit/3, call_with_inference_limit/3, '$call_other_at_depth'/4]).

:- meta_predicate
    call_with_depth_limit(0, +, -),
    call_with_inference_limit(0, +, -).

%!  call_with_inference_limit(:Goal, +Limit, -Result)
%   Runs Goal with at most Limit calls for each answer. Result is ! for the
%   last answer, true for any other, or inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    (   Limit < 0
    ->  domain_error(not_less_than_zero, Limit)
    ;   '$inference_limit'(Outer),
        % Twice, since a time limit may run out just as the first has caught something.
        % A refusal passes both.
        catch(catch(catch(counted(Goal, Limit, Outer, Outcome), First, stopped(First, Outer, Outcome)),
                    Second,
                    stopped(Second, Outer, Outcome)),
              '$refused'(Name),
              stopped('$refused'(Name), Outer, _)),
        Result = Outcome
    ).

counted(Goal, Limit, Outer, Outcome) :-
    call_cleanup(( '$allow_inferences'(Limit, Outer), Goal, '$allow_inferences'([], Outer) ),
                 Finished = true),
    (   Finished == true
    ->  !,
        Outcome = !
    ;   ( Outcome = true ; '$allow_inferences'(Limit, Outer), fail )
    ).
counted(_, _, Outer, _) :-
    '$allow_inferences'([], Outer),
    fail.

% If it was the outer limit that ran out, putting it back has the next call throw again.
stopped(Ball, Outer, Ball) :-
    '$allow_inferences'([], Outer),
    (   Ball == inference_limit_exceeded
    ->  true
    ;   '$rethrow'(Ball)
    ).

%!  call_with_depth_limit(:Goal, +Limit, -Result)
%   Runs Goal, failing each call that is nested deeper than Limit. Result is the
%   deepest level of each answer. If Goal fails after a call was too deep,
%   Result is depth_limit_exceeded.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Depths = depths(Limit, 0),
    (   call_cleanup('$call_at_depth'(Goal, 1, Depths), Finished = true),
        arg(2, Depths, Deepest),
        nb_setarg(2, Depths, 1),
        (   Finished == true
        ->  !
        ;   true
        ),
        Result = Deepest
    ;   arg(2, Depths, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

% A built-in, or a table of facts. The engine takes the rest.
'$call_other_at_depth'(Goal, Module, Depth, Depths) :-
    Deeper is Depth + 1,
    (   compound(Goal),
        compound_name_arguments(Goal, call, [Closure|Extra])
    ->  extend_goal(Closure, Extra, Whole),
        '$call_at_depth'(Module:Whole, Deeper, Depths)
    ;   grammar_call(Goal, Body, List, Rest),
        nonvar(Body)
    ->  '$translate_body'(Body, Before, After, Translated),
        Before-After = List-Rest,
        '$call_at_depth'(Module:Translated, Deeper, Depths)
    ;   predicate_property(Module:Goal, meta_predicate(Modes))
    ->  Modes =.. [_|ModeList],
        Goal =.. [Name|Arguments],
        maplist(limited_argument(Module, Deeper, Depths), ModeList, Arguments, NewArguments),
        Limited =.. [Name|NewArguments],
        call(Module:Limited)
    ;   call(Module:Goal),
        '$reach'(Depth, Depths)
    ).

grammar_call(phrase(Body, List), Body, List, []).
grammar_call(phrase(Body, List, Rest), Body, List, Rest).

limited_argument(Module, Depth, Depths, Mode, Argument, Limited) :-
    (   Mode == 0
    ->  Limited = '$call_at_depth'(Module:Argument, Depth, Depths)
    ;   Mode == (^),
        subsumes_term(_^_, Argument)
    ->  Argument = Variables^Goal,
        Limited = Variables^LimitedGoal,
        limited_argument(Module, Depth, Depths, ^, Goal, LimitedGoal)
    ;   Mode == (^)
    ->  limited_argument(Module, Depth, Depths, 0, Argument, Limited)
    ;   Limited = Argument
    ).
