% In 100 MB: settled constraints are freed, and a chain of open ones takes room in proportion.

:- use_module(library(clpfd)).

main :-
    Total in 0..sup,
    times(100000, ( X in 1..10, Y #= X + 1, X = 3, Y == 4 )),
    times(50000, ( [A, B] ins 1..3, A #\= B, all_different([A, B]), once(label([A, B])) )),
    Total #< 1,
    Total == 0,
    length(List, 5000),
    len(List, 5000),
    len(List, Length),
    Length == 5000.

times(Count, Goal) :-
    (   Count =:= 0
    ->  true
    ;   copy_term(Goal, Copy),
        call(Copy),
        Fewer is Count - 1,
        times(Fewer, Goal)
    ).

len([], 0).
len([_|Rest], N) :- N #> 0, N #= M + 1, len(Rest, M).
