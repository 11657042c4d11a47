% In 200 MB: endless propagators and endless holes run out, and the solver works afterwards.

:- use_module(library(clpfd)).

main :-
    runs_out(( [X, Y] ins 1..10, post(X, Y) )),
    runs_out(puncture(_, 0)),
    Z #> 3, Z #< 5, Z == 4.

post(X, Y) :- X + Y #\= 7, post(X, Y).

puncture(X, N) :- X #\= N, M is N + 2, puncture(X, M).
