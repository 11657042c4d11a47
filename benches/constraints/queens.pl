% Counts the ways to place thirteen queens with the first in one of the top four rows.
:- use_module(library(clpfd)).

unattacked([]).
unattacked([Row|Rows]) :- clear_of(Rows, Row, 1), unattacked(Rows).

clear_of([], _, _).
clear_of([Other|Rows], Row, Gap) :-
    Row #\= Other, Row + Gap #\= Other, Other + Gap #\= Row,
    Next is Gap + 1,
    clear_of(Rows, Row, Next).

main :-
    length(Rows, 13), Rows ins 1..13, Rows = [First|_], First #=< 4, unattacked(Rows),
    findall(x, label(Rows), Boards), length(Boards, Count), write(Count), nl.
