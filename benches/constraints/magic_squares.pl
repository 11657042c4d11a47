% Counts the magic squares of order four with at most 3 in the top left corner.
:- use_module(library(clpfd)).

magic([]).
magic([[A,B,C,D]|Lines]) :- A + B + C + D #= 34, magic(Lines).

main :-
    Cells = [A,B,C,D, E,F,G,H, I,J,K,L, M,N,O,P], Cells ins 1..16, all_different(Cells),
    A #=< 3,
    magic([[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P], [A,E,I,M], [B,F,J,N], [C,G,K,O],
           [D,H,L,P], [A,F,K,P], [D,G,J,M]]),
    findall(x, label(Cells), Squares), length(Squares, Count), write(Count), nl.
