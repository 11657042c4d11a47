% Counts the ways to make A/BC + D/EF + G/HI equal 1 with different digits from 1 to 11,
% with A less than D.
:- use_module(library(clpfd)).

main :-
    Digits = [A,B,C,D,E,F,G,H,I], Digits ins 1..11, all_different(Digits), A #< D,
    X #= 10*B + C, Y #= 10*E + F, Z #= 10*H + I,
    A*Y*Z + D*X*Z + G*X*Y #= X*Y*Z,
    findall(x, label(Digits), Ways), length(Ways, Count), write(Count), nl.
