% Line and bar plots, drawn in the terminal or saved as SVG, and chessboards.

:- module(plot, [line_plot/1, line_plot/2, bar_plot/1, bar_plot/2, board_plot/4]).

%!  line_plot(+Points)
%!  line_plot(+Points, +Options)
%   Draws a line through Points, a list of X-Y with numbers for both.
%   The options are title(Text), x_label(Text), y_label(Text), scale(log) for
%   the Y axis, and file(Name) to save the plot as SVG and not draw it.
line_plot(Points) :-
    line_plot(Points, []).

line_plot(Points, Options) :-
    '$plot'(line, Points, Options).

%!  bar_plot(+Bars)
%!  bar_plot(+Bars, +Options)
%   Draws a bar for each Label-Number in Bars.
%   It takes the options of line_plot/2.
bar_plot(Bars) :-
    bar_plot(Bars, []).

bar_plot(Bars, Options) :-
    '$plot'(bar, Bars, Options).

%!  board_plot(+Rows, +Columns, +Marks, +File)
%   Saves a chessboard as SVG, with Marks on its squares.
%   A mark is text(Square, Text), note(Square, Text) for small text, or path(Squares).
%   A note is in its square's corner, or in a ring if a path stops there.
%   A square is [Row, Column], from 1 at the top left.
board_plot(Rows, Columns, Marks, File) :-
    '$board_plot'(Rows, Columns, Marks, File).
