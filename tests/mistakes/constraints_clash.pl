% ?- apart(X, Y).
% ?- seats(Seats).
% ?- large(X).
:- use_module(library(clpfd)).

apart(X, Y) :-
    X in 1..3,
    Y in 5..9,
    X #\= 2,
    X #> Y.

seats([A, B, C]) :- [A, B, C] ins 1..2, all_different([A, B, C]), label([A, B, C]).

large(X) :- X #> 3, size(X).
size(1).
