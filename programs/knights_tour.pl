% The knight's tour: visit each square of a board once, by knight's moves.
%
% A square is [Row, Column], counted from 1, and a tour is a list of squares.
% The board is a term with one argument for each square. Visiting a square binds
% its argument, so backtracking clears it again.
%
%     ?- knights_tour(5, 6, 1, 1, Tour), print_tour(Tour).
%     ?- knights_tour2(20, 20, 1, 1, Tour), print_tour(Tour).

% jump(-Down, -Right): the eight moves, clockwise from one o'clock.
% Their order matters to knights_tour/5. With this one, the boards 5x6, 6x6, 5x8,
% 8x8 and 12x3 take about four million steps together, from the corner. With most
% orders, one of them takes longer than anyone would wait.
jump(-2,  1).
jump(-1,  2).
jump( 1,  2).
jump( 2,  1).
jump( 2, -1).
jump( 1, -2).
jump(-1, -2).
jump(-2, -1).

% knights_tour(+Rows, +Columns, +Row, +Column, -Tour): by plain backtracking.
knights_tour(Rows, Columns, Row, Column, Tour) :-
    tour(free_neighbour, Rows, Columns, Row, Column, Tour).

% knights_tour2(+Rows, +Columns, +Row, +Column, -Tour): the same tours, trying
% the likeliest move first.
knights_tour2(Rows, Columns, Row, Column, Tour) :-
    tour(tightest_neighbour(end(_, [Row, Column])), Rows, Columns, Row, Column, Tour).

tour(Move, Rows, Columns, Row, Column, Tour) :-
    must_be(positive_integer, Rows),
    must_be(positive_integer, Columns),
    must_be(between(1, Rows), Row),
    must_be(between(1, Columns), Column),
    Size is Rows * Columns,
    % Each move changes colour, so on an odd board a tour must start on the
    % colour that has one square more: that of the corners.
    \+ ( Size mod 2 =:= 1, (Row + Column) mod 2 =:= 1 ),
    functor(Squares, squares, Size),
    visit(Size, Move, board(Rows, Columns, Squares), [Row, Column], Tour).

% Left is how many squares remain, this one included.
visit(Left, Move, Board, Square, [Square|Tour]) :-
    on_board(Board, Square, visited),
    (   Left =:= 1
    ->  Tour = []
    ;   call(Move, Board, Square, Next),
        Fewer is Left - 1,
        visit(Fewer, Move, Board, Next, Tour)
    ).

on_board(board(Rows, Columns, Squares), [Row, Column], Mark) :-
    Row >= 1, Row =< Rows,
    Column >= 1, Column =< Columns,
    Position is (Row - 1) * Columns + Column,
    arg(Position, Squares, Mark).

free_neighbour(Board, [Row, Column], [ToRow, ToColumn]) :-
    jump(Down, Right),
    ToRow is Row + Down,
    ToColumn is Column + Right,
    on_board(Board, [ToRow, ToColumn], Mark),
    var(Mark).

% Warnsdorff's rule: go first to the square with the fewest ways on, before it is
% cut off. Among equals, take the one furthest from the centre.
%
% The rule alone can go astray early and find out late. But a square that is passed
% over with one way on is a dead end, so the tour must finish there, and it can
% finish only once. End is end(Last, First), where Last is that square once it is known.
tightest_neighbour(End, Board, Square, Next) :-
    findall(Rank-To, ( free_neighbour(Board, Square, To), rank(Board, To, Rank) ), Moves),
    keysort(Moves, Ranked),
    select(_-Next, Ranked, PassedOver),
    maplist(can_wait(End, Board), PassedOver).

can_wait(End, Board, rank(Ways, _)-Square) :-
    (   Ways =:= 1
    ->  can_end(End, Board, Square)
    ;   Ways > 1
    ).

% Each move changes colour, so the number of moves settles the last square's.
can_end(end([Row, Column], [FirstRow, FirstColumn]), board(Rows, Columns, _), [Row, Column]) :-
    Moves is Rows * Columns - 1,
    (FirstRow + FirstColumn + Moves) mod 2 =:= (Row + Column) mod 2.

rank(Board, [Row, Column], rank(Ways, Nearness)) :-
    findall(way, free_neighbour(Board, [Row, Column], _), Found),
    length(Found, Ways),
    Board = board(Rows, Columns, _),
    Nearness is -((2*Row - Rows - 1)^2 + (2*Column - Columns - 1)^2).

% print_tour(+Tour): the board, with the number of the step on each square.
print_tour(Tour) :-
    tour_size(Tour, _, Columns),
    findall(Square-Step, nth1(Step, Tour, Square), Steps),
    keysort(Steps, InReadingOrder),
    length(Tour, Size),
    atom_length(Size, Digits),
    Width is Digits + 1,
    forall(member([_, Column]-Step, InReadingOrder),
           ( format("~|~t~d~*+", [Step, Width]),
             ( Column =:= Columns -> nl ; true )
           )).

% The last square in reading order gives the size of the board.
tour_size(Tour, Rows, Columns) :-
    must_be(list(list(positive_integer)), Tour),
    (   max_member([Rows, Columns], Tour)
    ->  true
    ;   domain_error(list_of_squares, Tour)
    ).

:- if(exists_source(library(plot))).
:- use_module(library(plot)).

% save_tour(+Tour, +File): the tour as SVG.
save_tour(Tour, File) :-
    tour_size(Tour, Rows, Columns),
    findall(note(Square, Step), nth1(Step, Tour, Square), Numbers),
    board_plot(Rows, Columns, [path(Tour)|Numbers], File).

:- endif.
