% Text as lines.

:- module(strings, [string_lines/2, dedent_lines/3, indent_lines/3, indent_lines/4]).

:- meta_predicate indent_lines(1, +, +, -).

%!  string_lines(?String, ?Lines)
%   String is Lines, each ended by a newline. The last newline may be missing.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Parts),
        joined(Parts, String)
    ;   split_string(String, "\n", "", Parts),
        (   append(Ended, [""], Parts)
        ->  Lines = Ended
        ;   Lines = Parts
        )
    ).

joined(Lines, String) :-
    atomic_list_concat(Lines, '\n', Atom),
    atom_string(Atom, String).

%!  indent_lines(+Prefix, +Text, -Indented)
%!  indent_lines(:Test, +Prefix, +Text, -Indented)
%   Puts Prefix before each line that is not blank, or that passes Test.
indent_lines(Prefix, Text, Indented) :-
    indent_lines(has_text, Prefix, Text, Indented).

indent_lines(Test, Prefix, Text, Indented) :-
    split_string(Text, "\n", "", Lines),
    (   append(Ended, [""], Lines)
    ->  maplist(indented(Test, Prefix), Ended, NewEnded),
        append(NewEnded, [""], NewLines)
    ;   maplist(indented(Test, Prefix), Lines, NewLines)
    ),
    joined(NewLines, Indented).

indented(Test, Prefix, Line, Indented) :-
    (   call(Test, Line)
    ->  atomics_to_string([Prefix, Line], Indented)
    ;   Indented = Line
    ).

has_text(Line) :-
    \+ split_string(Line, "", " \t", [""]).

%!  dedent_lines(+Text, -Dedented, +Options)
%   Takes away the indentation that all lines share. With the option tab(Width),
%   a tab counts as the spaces that it stands for. chars(Text) gives the
%   characters that count as indentation.
dedent_lines(Text, Dedented, Options) :-
    option(tab(Tab), Options, 0),
    option(chars(Blanks), Options, " \t"),
    string_chars(Blanks, Chars),
    split_string(Text, "\n", "", Lines),
    (   nonvar(Tab),
        Tab > 0
    ->  without_shared_columns(Lines, Chars, Tab, NewLines)
    ;   without_shared_start(Lines, Chars, NewLines)
    ),
    joined(NewLines, Dedented).

without_shared_start(Lines, Blanks, NewLines) :-
    maplist(string_chars, Lines, Rows),
    convlist(indentation(Blanks), Rows, Starts),
    (   Starts = [First|Others]
    ->  foldl(shared_start, Others, First, Shared),
        maplist(after_start(Shared), Rows, NewLines)
    ;   findall("", member(_, Lines), NewLines)
    ).

% Fails on a blank line.
indentation(Blanks, [Char|Chars], Start) :-
    (   memberchk(Char, Blanks)
    ->  Start = [Char|Rest],
        indentation(Blanks, Chars, Rest)
    ;   Start = []
    ).

shared_start(Chars, Others, Shared) :-
    (   Chars = [Char|Rest],
        Others = [Char|OtherRest]
    ->  Shared = [Char|More],
        shared_start(Rest, OtherRest, More)
    ;   Shared = []
    ).

after_start(Start, Chars, Line) :-
    (   append(Start, Rest, Chars)
    ->  string_chars(Line, Rest)
    ;   Line = ""
    ).

without_shared_columns(Lines, Blanks, Tab, NewLines) :-
    findall(Column,
            ( member(Line, Lines), skipped(Line, Blanks, Tab, inf, Column, [_|_]) ),
            Columns),
    (   min_list(Columns, Shared)
    ->  true
    ;   Shared = inf
    ),
    maplist(dedented(Blanks, Tab, Shared), Lines, NewLines).

dedented(Blanks, Tab, Shared, Line, Dedented) :-
    skipped(Line, Blanks, Tab, Shared, Column, Rest),
    Spare is Column - min(Column, Shared),
    format(string(Dedented), "~*c~s", [Spare, 0'\s, Rest]).

% Rest follows the indentation of Line up to the column Most, and starts at Column.
skipped(Line, Blanks, Tab, Most, Column, Rest) :-
    string_chars(Line, Chars),
    skip(Chars, Blanks, Tab, Most, 0, Column-Rest).

skip(Chars, Blanks, Tab, Most, Column, End) :-
    (   Column < Most,
        Chars = [Char|Rest],
        memberchk(Char, Blanks)
    ->  (   Char == '\t'
        ->  Next is (Column // Tab + 1) * Tab
        ;   Next is Column + 1
        ),
        skip(Rest, Blanks, Tab, Most, Next, End)
    ;   End = Column-Chars
    ).
