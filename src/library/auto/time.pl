% Calling a goal under a limit on its time.

:- module(time, [call_with_time_limit/2]).

:- meta_predicate call_with_time_limit(+, 0).

%!  call_with_time_limit(+Seconds, :Goal)
%   Runs Goal once, and throws time_limit_exceeded if it takes longer than Seconds.
call_with_time_limit(Time, Goal) :-
    Seconds is Time,
    (   Seconds > 0
    ->  setup_call_cleanup('$push_deadline'(Seconds, Outer), once(Goal), '$keep_deadlines'(Outer))
    ;   throw(time_limit_exceeded)
    ).
