% Three fractions of nine different digits that add up to one.
:- use_module(library(clpfd)).

main :-
    Vs = [A,B,C,D,E,F,G,H,I], Vs ins 1..9, all_different(Vs), [X,Y,Z] ins 11..99,
    X #= 10*B + C, Y #= 10*E + F, Z #= 10*H + I,
    A*Y*Z + D*X*Z + G*X*Y #= X*Y*Z,
    findall(x, label(Vs), All), length(All, Count), write(Count), nl.
