% Graceful labelings of a path: differences as the larger less the smaller.
:- use_module(library(clpfd)).

gaps([_], []).
gaps([A,B|Vs], [D|Ds]) :- D #= max(A, B) - min(A, B), gaps([B|Vs], Ds).

main :-
    length(Vs, 10), Vs ins 0..9, all_different(Vs), gaps(Vs, Ds), Ds ins 1..9, all_different(Ds),
    findall(x, label(Vs), All), length(All, Count), write(Count), nl.
