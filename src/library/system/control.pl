% Control predicates that call a goal and then have more to do.

:- module('$control',
          [ catch/3, catch_with_backtrace/3, call_cleanup/2, setup_call_cleanup/3,
            setup_call_catcher_cleanup/4, findall/4, phrase/2, phrase/3, abolish/2,
            '$memberchk'/2, '$open_member'/2, '$no_matching_rule'/1,
            '$warn_of_unknown'/1, '$call_in_turn'/3
          ]).

:- meta_predicate
    catch(0, ?, 0),
    catch_with_backtrace(0, ?, 0),
    call_cleanup(0, 0),
    setup_call_cleanup(0, 0, 0),
    setup_call_catcher_cleanup(0, 0, ?, 0),
    findall(?, 0, -, ?),
    phrase(//, ?),
    phrase(//, ?, ?),
    abolish(:, +).

%!  catch(:Goal, ?Ball, :Recovery)
%!  catch_with_backtrace(:Goal, ?Ball, :Recovery)
%   Runs Goal, or Recovery if Goal throws something that unifies with Ball.
catch(Goal, Ball, Recovery) :-
    % After a throw, '$enter_catch' succeeds a second time with State bound.
    '$enter_catch'(Ball, State),
    (   var(State)
    ->  call(Goal),
        '$exit_catch'(State)
    ;   call(Recovery)
    ).

catch_with_backtrace(Goal, Ball, Recovery) :-
    catch(Goal, Ball, Recovery).

%!  call_cleanup(:Goal, :Cleanup)
%!  setup_call_cleanup(:Setup, :Goal, :Cleanup)
%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Reason, :Cleanup)
%   Runs Setup once, then Goal, and Cleanup as soon as Goal is finished with.
%   Reason is exit, fail, !, exception(Ball) or external_exception(Ball).
call_cleanup(Goal, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, _, Cleanup).

setup_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Plain),
    (   callable(Plain)
    ->  true
    ;   must_be(callable, Plain)
    ),
    '$enter_cleanup'('$control':clean_up(Catcher, Cleanup), Exited),
    call(Goal),
    '$exit_cleanup'(Exited).

% The engine calls this with the reason, and leaves it to go on failing or throwing.
clean_up(Catcher, Cleanup, Reason) :-
    (   compound(Reason)
    ->  arg(1, Reason, Ball),
        catch(ignore((Catcher = Reason, call(Cleanup))), _, true),
        '$rethrow'(Ball)
    ;   ignore((Catcher = Reason, call(Cleanup))),
        Reason \== fail
    ).

%!  findall(?Template, :Goal, -List, ?Tail)
%   Like findall/3, as a list that ends in Tail.
findall(Template, Goal, List, Tail) :-
    '$open_bag',
    \+ ( call(Goal), '$add_to_bag'(Template), fail ),
    '$close_bag'(List, Tail).

%!  phrase(:Body, ?List)
%!  phrase(:Body, ?List, ?Rest)
%   The grammar Body describes List, or the part of it before Rest.
phrase(Body, List) :-
    phrase(Body, List, []).

phrase(Qualified, List, Rest) :-
    strip_module(Qualified, Module, Body),
    (   var(Body)
    ->  instantiation_error(Body)
    ;   list_start(List),
        list_start(Rest),
        '$translate_body'(Body, Before, After, Goal),
        Before = List,
        After = Rest,
        call(Module:Goal)
    ).

list_start(List) :-
    (   var(List)
    ->  true
    ;   List = [_|_]
    ->  true
    ;   List == []
    ->  true
    ;   type_error(list, List)
    ).

%!  abolish(:Name, +Arity)
%   The same as abolish(Name/Arity).
abolish(Module:Name, Arity) :-
    abolish(Module:Name/Arity).

% A conjunction that has no code yet. Its cuts go back to Level.
'$call_in_turn'((First, Rest), Module, Level) :-
    !,
    '$call_in_turn'(First, Module, Level),
    '$call_in_turn'(Rest, Module, Level).
'$call_in_turn'(Module:Goal, _, Level) :-
    !,
    '$call_in_turn'(Goal, Module, Level).
'$call_in_turn'(Goal, Module, Level) :-
    (   may_cut(Goal)
    ->  '$call_within'(Module:Goal, Level)
    ;   call(Module:Goal)
    ).

may_cut(!).
may_cut((_ ; _)).
may_cut('|'(_, _)).
may_cut((_ -> _)).
may_cut((_ *-> _)).

% member/2, from an unbound tail.
'$open_member'(Element, [Element|_]).
'$open_member'(Element, [_|Tail]) :-
    '$open_member'(Element, Tail).

% memberchk/2, from an element whose binding wakes a goal.
'$memberchk'(Element, [First|Rest]) :-
    (   Element = First
    ->  true
    ;   memberchk(Element, Rest)
    ).

% What a predicate does when none of its `=>` rules matches.
'$no_matching_rule'(Module:Plain) :-
    (   Module == user
    ->  Goal = Plain
    ;   Goal = Module:Plain
    ),
    pi_head(Indicator, Goal),
    throw(error(existence_error(matching_rule, Goal), context(Indicator, _))).

% What an unknown predicate does when the flag `unknown` is `warning`.
'$warn_of_unknown'(Indicator) :-
    print_message(warning, error(existence_error(procedure, Indicator), _)),
    fail.
