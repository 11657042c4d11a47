% Sudoku, by stating its rules.
%
%     ?- puzzle(Rows).
%     ?- puzzle(Rows), solved(Rows).

:- use_module(library(clpfd)).
:- use_rendering(sudoku).

solved(Rows) :-
    append(Rows, Squares),
    Squares ins 1..9,
    transpose(Rows, Columns),
    findall(Top-Left, ( member(Top, [0, 3, 6]), member(Left, [0, 3, 6]) ), Corners),
    maplist(box(Rows), Corners, Boxes),
    append([Rows, Columns, Boxes], Groups),
    maplist(all_different, Groups),
    labeling([ff], Squares).

box(Rows, Top-Left, Box) :-
    three_after(Top, Rows, Band),
    maplist(three_after(Left), Band, Parts),
    append(Parts, Box).

three_after(Count, List, [A, B, C]) :-
    length(Skipped, Count),
    append(Skipped, [A, B, C|_], List).

puzzle([[2, 5, _, 3, _, _, 8, _, _],
        [_, _, _, _, _, 8, _, 4, _],
        [9, _, _, _, _, 4, 1, _, _],
        [6, _, 5, _, _, _, _, 9, 7],
        [_, _, _, _, 9, _, _, _, _],
        [7, 2, _, _, _, _, 6, _, 8],
        [_, _, 8, 5, _, _, _, _, 3],
        [_, 3, _, 2, _, _, _, _, _],
        [_, _, 2, _, _, 3, _, 6, 4]]).
