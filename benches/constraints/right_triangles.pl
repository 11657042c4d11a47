% Counts the right triangles with whole sides of at most 1,600.
:- use_module(library(clpfd)).

main :-
    Sides = [A,B,C], Sides ins 1..1600, A #< B, A*A + B*B #= C*C,
    findall(x, label(Sides), Triangles), length(Triangles, Count), write(Count), nl.
