% Counts the Latin squares of order six that begin with a given row and a few given cells.
:- use_module(library(clpfd)).

main :-
    Rows = [[1,2,3,4,5,6], [2,B2,B3,B4,B5,B6], [C1,C2,C3,C4,C5,C6],
            [D1,D2,D3,D4,D5,D6], [E1,E2,E3,E4,E5,E6], [F1,F2,F3,F4,F5,F6]],
    Columns = [[1,2,C1,D1,E1,F1], [2,B2,C2,D2,E2,F2], [3,B3,C3,D3,E3,F3],
               [4,B4,C4,D4,E4,F4], [5,B5,C5,D5,E5,F5], [6,B6,C6,D6,E6,F6]],
    term_variables(Rows, Cells), Cells ins 1..6, B2 #< 6,
    maplist(all_different, Rows), maplist(all_different, Columns),
    findall(x, labeling([ff], Cells), Squares), length(Squares, Count), write(Count), nl.
