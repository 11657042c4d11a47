% In 400 MB: a time limit stops slow built-ins, the solver and huge arithmetic.

:- use_module(library(clpfd)).
:- dynamic row/1.

main :-
    numlist(1, 200000, List),
    is_stopped(( repeat, msort(List, _), fail )),
    is_stopped(( between(1, inf, _), msort(List, _), fail )),
    is_stopped(( member(_, List), msort(List, _), fail )),
    forall(member(N, List), assertz(row(N))),
    is_stopped(( row(_), msort(List, _), fail )),
    is_stopped(sleep(1000)),
    is_stopped(( X #> Y, Y #> X, X in 0..1000000000000000 )),
    is_stopped(pigeons(20)),
    is_stopped(catch(call_with_time_limit(1000, ( repeat, fail )), other, true)),
    call_with_time_limit(1000, ( is_stopped(( repeat, fail )), sleep(0.1) )),
    runs_out(_ is powm(3, 1 << 1000000, (1 << 1000000) - 1)),
    is_stopped(_ is powm(3, 1 << 40000, (1 << 40000) - 1)),
    Huge is (1 << 20000000) - 1,
    is_stopped(nth_integer_root_and_remainder(3, Huge, _, _)),
    is_stopped(_ is Huge ** 1r3),
    is_stopped(atom_length(Huge, _)),
    is_stopped(format(atom(_), "~d", [Huge])).

pigeons(N) :-
    length(Pigeons, N),
    Holes is N - 1,
    Pigeons ins 1..Holes,
    all_different(Pigeons),
    label(Pigeons).
