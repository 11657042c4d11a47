% Numbers that are a sum of two squares in two ways.
:- use_module(library(clpfd)).

main :-
    [A,B,C,D] ins 1..90, A #=< B, C #=< D, A #< C, A*A + B*B #= C*C + D*D,
    findall(x, label([A,B,C,D]), All), length(All, Count), write(Count), nl.
