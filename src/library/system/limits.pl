% Calling a goal under a limit on its depth or its inferences.

:- module('$limits', [call_with_depth_limit/3, call_with_inference_limit/3]).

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
call_with_depth_limit(Qualified, Limit, Result) :-
    must_be(integer, Limit),
    strip_module(Qualified, Module, Goal),
    Depths = depths(Limit, 0),
    (   call_cleanup(called(Goal, Module, 1, Depths), Finished = true),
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

% Compiled code does not know its depth, so this is an interpreter.
called(Goal, Module, Depth, Depths) :-
    must_be(callable, Goal),
    reached(Depth, Depths),
    Deeper is Depth + 1,
    (   Goal = Other:Inner
    ->  called(Inner, Other, Depth, Depths)
    ;   is_control_goal(Goal)
    ->  body(Goal, Module, Deeper, Depths, Limited),
        call(Limited)
    ;   Goal =.. [call, Closure|Extra]
    ->  extend_goal(Closure, Extra, Whole),
        called(Whole, Module, Deeper, Depths)
    ;   grammar_call(Goal, Body, List, Rest),
        nonvar(Body)
    ->  '$translate_body'(Body, Before, After, Translated),
        Before-After = List-Rest,
        called(Translated, Module, Deeper, Depths)
    ;   '$interpretable'(Module:Goal, Home)
    ->  qualified(Module, Goal, Head),
        findall(Reference, clause(Home:Head, _, Reference), References),
        clauses(References, Home, Head, Depth, Depths)
    ;   predicate_property(Module:Goal, meta_predicate(Modes))
    ->  with_arguments(limited_argument(Module, Deeper, Depths), Modes, Goal, Limited),
        call(Module:Limited)
    ;   call(Module:Goal)
    ).

grammar_call(phrase(Body, List), Body, List, []).
grammar_call(phrase(Body, List, Rest), Body, List, Rest).

reached(Depth, Depths) :-
    Depths = depths(Limit, Deepest),
    (   Depth > Deepest
    ->  nb_setarg(2, Depths, Depth)
    ;   true
    ),
    Depth =< Limit.

% The clauses are the branches of a disjunction, so a cut in a body does its work.
clauses([Reference|References], Module, Goal, Depth, Depths) :-
    reached(Depth, Depths),
    Deeper is Depth + 1,
    (   clause(Head, Body, Reference)
    ->  body(Body, Module, Deeper, Depths, Limited)
    ;   Limited = fail
    ),
    (   References == []
    ->  Goal = Head,
        call(Limited)
    ;   call(( Goal = Head, Limited ; clauses(References, Module, Goal, Depth, Depths) ))
    ).

body(Body, Module, Depth, Depths, Limited) :-
    (   nonvar(Body),
        is_control_goal(Body)
    ->  Body =.. [Name|Parts],
        maplist(part(Module, Depth, Depths), Parts, LimitedParts),
        Limited =.. [Name|LimitedParts]
    ;   nonvar(Body),
        takes_no_level(Body)
    ->  Limited = Body
    ;   Limited = '$limits':called(Body, Module, Depth, Depths)
    ).

part(Module, Depth, Depths, Part, Limited) :-
    body(Part, Module, Depth, Depths, Limited).

takes_no_level(!).
takes_no_level(true).
takes_no_level(fail).
takes_no_level(_ = _).
takes_no_level(_ == _).
takes_no_level(_ \== _).
takes_no_level(var(_)).
takes_no_level(nonvar(_)).

% A meta-predicate's clauses get their goals with the caller's module.
qualified(Module, Goal, Head) :-
    (   predicate_property(Module:Goal, meta_predicate(Modes))
    ->  with_arguments(qualified_argument(Module), Modes, Goal, Head)
    ;   Head = Goal
    ).

qualified_argument(Module, Mode, Argument, Qualified) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  strip_module(Module:Argument, Inner, Plain),
        Qualified = Inner:Plain
    ;   Qualified = Argument
    ).

limited_argument(Module, Depth, Depths, Mode, Argument, Limited) :-
    (   Mode == 0
    ->  Limited = '$limits':called(Argument, Module, Depth, Depths)
    ;   Mode == (^),
        subsumes_term(_^_, Argument)
    ->  Argument = Variables^Goal,
        Limited = Variables^LimitedGoal,
        limited_argument(Module, Depth, Depths, ^, Goal, LimitedGoal)
    ;   Mode == (^)
    ->  limited_argument(Module, Depth, Depths, 0, Argument, Limited)
    ;   Limited = Argument
    ).

with_arguments(Change, Modes, Goal, Changed) :-
    Modes =.. [_|ModeList],
    Goal =.. [Name|Arguments],
    maplist(Change, ModeList, Arguments, NewArguments),
    Changed =.. [Name|NewArguments].
