% Every way to put 1..24 in three boxes so that none holds a sum of two of its numbers: Booleans.
:- use_module(library(clpfd)).

boxes([]).
boxes([[A,B,C]|Rows]) :- [A,B,C] ins 0..1, A + B + C #= 1, boxes(Rows).
apart([], _).
apart([I-J-K|Sums], Rows) :-
    nth1(I, Rows, Xs), nth1(J, Rows, Ys), nth1(K, Rows, Zs), not_all(Xs, Ys, Zs), apart(Sums, Rows).
not_all([], [], []).
not_all([X|Xs], [Y|Ys], [Z|Zs]) :- X + Y + Z #=< 2, not_all(Xs, Ys, Zs).
cells([], []).
cells([[A,B,C]|Rows], [A,B,C|Cells]) :- cells(Rows, Cells).

main :-
    N = 24, length(Rows, N), boxes(Rows),
    findall(I-J-K, (between(1, N, I), between(I, N, J), I < J, K is I + J, K =< N), Sums),
    apart(Sums, Rows), cells(Rows, Cells),
    findall(x, label(Cells), All), length(All, Count), write(Count), nl.
