% Eight queens, by generate and test.
%
% A board is a list of eight rows, one for each column, all counted from 0.
% Every permutation of 0..7 has one queen in each row and each column, so only
% the diagonals are left to check.
%
%     ?- eight_queens(Rows).

% eight_queens(-Rows): no two queens attack each other. There are 92 answers.
eight_queens(Rows) :-
    permutation([0, 1, 2, 3, 4, 5, 6, 7], Rows),
    forall(two_columns(A, B), nc(Rows, A, B)).

two_columns(A, B) :-
    between(0, 6, A),
    Next is A + 1,
    between(Next, 7, B).

% nc(+Rows, +A, +B): there is no conflict between the queens of columns A and B.
nc(Rows, A, B) :-
    nth0(A, Rows, RowA),
    nth0(B, Rows, RowB),
    RowA =\= RowB,
    abs(RowA - RowB) =\= abs(A - B).

% column_row_pairs(+Rows, -Pairs): the same board as a list of [Column, Row].
column_row_pairs(Rows, Pairs) :-
    findall([Column, Row], nth0(Column, Rows, Row), Pairs).
