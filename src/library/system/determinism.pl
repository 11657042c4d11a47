% Goals that must succeed exactly once. The footholds are in builtins/program/determinism.rs.

:- module('$determinism', [($)/1, '$check_det'/5, '$not_det'/5]).

:- meta_predicate $(0).

%!  $(:Goal)
%   Calls Goal, which must succeed and leave no choice point, or it is an error.
$(Qualified) :-
    strip_module(Qualified, Module, Goal),
    '$check_det'(Qualified, Module, Goal, 0, goal).

'$check_det'(Goal, Module, Name, Arity, Kind) :-
    '$enter_det'(Module, Name, Arity, Kind, Level),
    call(Goal),
    '$exit_det'(Level).

% Does what the flag determinism_error says. How is fail or nondet.
'$not_det'(How, Module, Name, Arity, Kind) :-
    ( Kind == goal -> Plain = Name ; Plain = Name/Arity ),
    ( Module == user -> Culprit = Plain ; Culprit = Module:Plain ),
    ( Kind == goal -> true ; Context = context(Culprit, _) ),
    Error = error(determinism_error(Culprit, det, How, Kind), Context),
    current_prolog_flag(determinism_error, Action),
    (   Action == error
    ->  throw(Error)
    ;   print_message(Action, Error),
        How == nondet
    ).
