% N queens: place N queens on an N by N board so that none attacks another.
%
% A board is a list of rows, one for each column, counted from 0.
%
%     ?- queens(8, Rows), print_board(Rows).
%     ?- queens_search.
%     ?- queens_table(10).

:- use_module(library(clpfd)).

% queens(+N, -Rows): every board. Each queen is checked as it is placed, so a
% bad start is given up before the rest is tried.
queens(N, Rows) :-
    all_rows(N, Free),
    place_queens(Free, [], Rows).

all_rows(N, Rows) :-
    must_be(positive_integer, N),
    Last is N - 1,
    numlist(0, Last, Rows).

% Placed holds the queens so far, the nearest column first.
place_queens([], _, []).
place_queens([First|Others], Placed, [Row|Rows]) :-
    select(Row, [First|Others], Free),
    off_diagonals(Placed, Row, 1),
    place_queens(Free, [Row|Placed], Rows).

off_diagonals([], _, _).
off_diagonals([Other|Placed], Row, Distance) :-
    abs(Row - Other) =\= Distance,
    Further is Distance + 1,
    off_diagonals(Placed, Row, Further).

% distinct_queens(+N, -Rows): one board of each family that turning and
% mirroring make. The family's least list stands for it.
distinct_queens(N, Rows) :-
    queens(N, Rows),
    forall(same_family(Rows, Other), Rows @=< Other).

% Three mirrors, each used or not, give all eight symmetries of a square.
same_family(Rows, Other) :-
    ( Diagonal = Rows ; swap_rows_and_columns(Rows, Diagonal) ),
    ( Sideways = Diagonal ; reverse(Diagonal, Sideways) ),
    ( Other = Sideways ; upside_down(Sideways, Other) ).

swap_rows_and_columns(Rows, Columns) :-
    findall(Row-Column, nth0(Column, Rows, Row), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Columns).

upside_down(Rows, Flipped) :-
    length(Rows, N),
    findall(Opposite, ( member(Row, Rows), Opposite is N - 1 - Row ), Flipped).

% count_queens(+N, -Count): the number of boards. One whose first queen is in
% the top half has a mirror image in the bottom half, so it counts for two.
count_queens(N, Count) :-
    all_rows(N, Rows),
    aggregate_all(sum(Weight),
                  ( select(First, Rows, Free),
                    counts_for(First, N, Weight),
                    place_queens(Free, [First], _)
                  ),
                  Count).

counts_for(Row, N, 2) :- 2 * Row + 1 < N.
counts_for(Row, N, 1) :- 2 * Row + 1 =:= N.

% constrained_queens(+N, -Rows): states the rules first, then always places the
% queen that has the fewest rows left. This reaches boards that queens/2 cannot.
constrained_queens(N, Rows) :-
    must_be(positive_integer, N),
    length(Rows, N),
    Last is N - 1,
    Rows ins 0..Last,
    no_attacks(Rows),
    labeling([ff], Rows).

no_attacks([]).
no_attacks([Row|Rows]) :-
    foldl(no_attack(Row), Rows, 1, _),
    no_attacks(Rows).

no_attack(Row, Other, Distance, Further) :-
    Row #\= Other,
    Row #\= Other + Distance,
    Row #\= Other - Distance,
    Further is Distance + 1.

% print_board(+Rows): draws a board, whether its rows count from 0 or from 1.
print_board(Rows) :-
    board_lines(Rows, Lines),
    forall(member(Line, Lines),
           ( forall(member(Row, Rows), ( Row =:= Line -> write(' Q ') ; write(' - ') )),
             nl
           )).

board_lines(Rows, Lines) :-
    must_be(list(nonneg), Rows),
    length(Rows, N),
    ( memberchk(0, Rows) -> Top = 0 ; Top = 1 ),
    Bottom is Top + N - 1,
    must_be(list(between(Top, Bottom)), Rows),
    numlist(Top, Bottom, Lines).

% queens_search: asks for a size, then counts the boards and times that.
queens_search :-
    ask_user('Size of the board: ', 'Type a whole number from 1 up.', board_size, N),
    ask_user('Print the solutions? (y/n): ', 'Type y or n.', yes_or_no, Print),
    (   Print == yes
    ->  forall(queens(N, Rows), ( print_board(Rows), nl ))
    ;   true
    ),
    timed_count(N, Count, Seconds),
    format("Found ~d solutions in ~3f seconds~n", [Count, Seconds]).

% Asks until Understand accepts the reply. Fails if the input ends first.
ask_user(Question, Hint, Understand, Answer) :-
    write(Question),
    flush_output,
    read_line_to_string(user_input, Line),
    Line \== end_of_file,
    split_string(Line, "", " \t\r", [Trimmed]),
    ( string_concat(Reply, ".", Trimmed) -> true ; Reply = Trimmed ),
    (   call(Understand, Reply, Answer)
    ->  true
    ;   writeln(Hint),
        ask_user(Question, Hint, Understand, Answer)
    ).

board_size(Reply, N) :-
    number_string(N, Reply),
    integer(N),
    N > 0.

yes_or_no(Reply, Answer) :-
    string_lower(Reply, Lower),
    memberchk(Lower-Answer, ["y"-yes, "yes"-yes, "n"-no, "no"-no]).

timed_count(N, Count, Seconds) :-
    statistics(cputime, Start),
    count_queens(N, Count),
    statistics(cputime, End),
    Seconds is End - Start.

% queens_table(+Max): the count and the time for each size from 4 to Max.
queens_table(Max) :-
    must_be(integer, Max),
    ( Max >= 4 -> true ; domain_error(size_of_4_or_more, Max) ),
    format("Size~t~w~15|~t~w~26|~n", ['Solutions', 'Seconds']),
    table_rows(Max, Counts, Times),
    plot_table(Counts, Times).

table_rows(Max, Counts, Times) :-
    count_queens(4, _),                 % So that loading libraries is not timed.
    numlist(4, Max, Sizes),
    maplist(table_row, Sizes, Counts, Times).

table_row(N, N-Count, N-Plotted) :-
    timed_count(N, Count, Seconds),
    format("~t~d~4|~t~d~15|~t~4f~26|~n", [N, Count, Seconds]),
    Plotted is max(Seconds, 1.0e-6).    % A log scale has no 0.

:- if(exists_source(library(plot))).
:- use_module(library(plot)).

plot_table(Counts, Times) :-
    plot_table(Counts, Times, [], []).

plot_table(Counts, Times, CountOptions, TimeOptions) :-
    bar_plot(Counts, [title('Solutions for each size'), x_label(size), y_label(solutions)
                     |CountOptions]),
    line_plot(Times, [title('Time for each size'), x_label(size), y_label(seconds), scale(log)
                     |TimeOptions]).

% save_queens_plots(+Max, +CountsFile, +TimesFile): the plots of queens_table/1, as SVG.
save_queens_plots(Max, CountsFile, TimesFile) :-
    with_output_to(string(_), table_rows(Max, Counts, Times)),
    plot_table(Counts, Times, [file(CountsFile)], [file(TimesFile)]).

% save_board(+Rows, +File): a board as SVG.
save_board(Rows, File) :-
    board_lines(Rows, Lines),
    length(Rows, N),
    findall(text([Line, Column], '\x265B\'),
            ( nth1(Column, Rows, Row), nth1(Line, Lines, Row) ),
            Queens),
    board_plot(N, N, Queens, File).

:- else.

plot_table(_, _).

:- endif.
