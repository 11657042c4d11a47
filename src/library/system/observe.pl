% The box around each goal of a clause that is compiled to be observed. Each
% way into or out of the box is a port, which src/explain/ports.rs hears of.

:- module('$observe', ['$observe'/2, '$observe'/3, '$observe'/4, '$observe'/5, '$observe'/6]).

'$observe'(Goal, Site) :-
    '$open_frame'(Goal, Site, Frame, Run),
    (   Frame == []
    ->  call(Run)
    ;   '$enter_cleanup'('$observe':left(Frame, Goal, Again), Exited),
        (   Again == true
        ->  '$observe'(Goal, Site)
        ;   '$call_port'(Frame, Goal),
            call(Run),
            '$exit_port'(Frame),
            '$exit_cleanup'(Exited),
            (   var(Exited)
            ->  true
            ;   ( true ; '$redo_port'(Frame), fail )
            )
        )
    ).

% A closure that a library calls with more arguments.
'$observe'(Goal, Site, A) :- '$observe'(call(Goal, A), Site).
'$observe'(Goal, Site, A, B) :- '$observe'(call(Goal, A, B), Site).
'$observe'(Goal, Site, A, B, C) :- '$observe'(call(Goal, A, B, C), Site).
'$observe'(Goal, Site, A, B, C, D) :- '$observe'(call(Goal, A, B, C, D), Site).

% The box is gone for good. If this succeeds after a failure or an exception,
% the clause above goes on from '$enter_cleanup'.
left(Frame, Goal, Again, Reason) :-
    '$close_frame'(Frame, Reason, Goal, Next),
    (   Next == retry
    ->  Again = true
    ;   Next == throw
    ->  arg(1, Reason, Ball),
        '$rethrow'(Ball)
    ;   Next == proceed
    ).
