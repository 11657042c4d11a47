% Measuring a goal. Where SWI-Prolog gives a dict, these give a list of options,
% which option/2 reads in the same way.

:- module(prolog_statistics, [profile/1, profile/2, statistics/1, call_time/2, call_time/3]).

:- meta_predicate
    profile(0),
    profile(0, +),
    call_time(0, -),
    call_time(0, -, -).

%!  profile(:Goal)
%!  profile(:Goal, +Options)
%   Runs Goal once, and writes how often each goal of the loaded files was called,
%   gave an answer, and failed with none. It names a test that could stand earlier.
%   The option top(Count) says how many goals are listed, and is 25 unless given.
profile(Goal) :-
    profile(Goal, []).

profile(Goal, Options) :-
    option(top(Rows), Options, 25),
    must_be(nonneg, Rows),
    (   '$begin_profile'
    ->  call_cleanup(once(Goal), '$end_profile'(Rows))
    ;   once(Goal)
    ).

%!  statistics(-Measures)
%   Measures lists time(List), data(List), stacks(List) and gc(List), for option/2.
statistics([ time([cpu(Seconds), epoch(Start), inferences(Inferences)]),
             data([atoms(Atoms)]),
             stacks([ global([usage(Global)]), local([usage(Local)]), trail([usage(Trail)]),
                      total([limit(Limit), usage(Total)])
                    ]),
             gc([count(Collections)])
           ]) :-
    maplist(statistics,
            [cputime, epoch, inferences, atoms, global, local, trail, stack_limit, stack, collections],
            [Seconds, Start, Inferences, Atoms, Global, Local, Trail, Limit, Total, Collections]).

%!  call_time(:Goal, -Time)
%!  call_time(:Goal, -Time, -Result)
%   Time is [cpu(Seconds), inferences(Count), wall(Seconds)] for each answer of
%   Goal. With Result, which is true or false, a failure is timed too.
call_time(Goal, Time) :-
    call_time(Goal, Time, true).

call_time(Goal, Time, Result) :-
    measure(Start),
    Since = since(Start),
    (   call_cleanup(Goal, Finished = true)
    *-> elapsed(Since, Time),
        Result = true,
        (   Finished == true
        ->  true
        ;   restart_on_redo(Since)
        )
    ;   elapsed(Since, Time),
        Result = false
    ).

measure([cpu(Processor), inferences(Inferences), wall(Clock)]) :-
    statistics(cputime, Processor),
    statistics(inferences, Inferences),
    get_time(Clock).

elapsed(since(Start), Time) :-
    measure(Now),
    maplist(difference, Start, Now, Time).

difference(Start, Now, Difference) :-
    Start =.. [Name, Before],
    arg(1, Now, After),
    Value is After - Before,
    Difference =.. [Name, Value].

% The wait between two answers is not the goal's time.
restart_on_redo(_).
restart_on_redo(Since) :-
    measure(Start),
    nb_setarg(1, Since, Start),
    fail.
