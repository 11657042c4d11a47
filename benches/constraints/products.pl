% Equal sums of two products, with all four factors different.
:- use_module(library(clpfd)).

main :-
    Vs = [A,B,C,D], Vs ins 1..45, all_different(Vs), A #< B, C #< D, A #< C,
    A*B + A + B #= C*D + 7,
    findall(x, label(Vs), All), length(All, Count), write(Count), nl.
