% Writing a large term over several lines. A part that fits its line stays whole,
% and any other is broken after each argument or element.

:- module(prolog_pretty_print, [print_term/2]).

%!  print_term(+Term, +Options)
%   Writes Term, with its parts lined up under each other where it is too wide.
%   The options are right_margin(Column), left_margin(Column), tab_width(Width),
%   indent_arguments(auto, true, false or a width), write_options(List),
%   output(Stream), fullstop(Bool) and nl(Bool).
print_term(Term, Options) :-
    current_output(Current),
    option(output(Stream), Options, Current),
    option(right_margin(Right), Options, 72),
    line_position(Stream, Here),
    option(left_margin(Left), Options, Here),
    option(tab_width(Tab), Options, 8),
    option(indent_arguments(Indent), Options, auto),
    option(write_options(Given), Options, []),
    merge_options(Given, [portray(true), numbervars(true), quoted(true)], Write),
    Style = style(Stream, Right, Tab, Indent, Write),
    \+ \+ whole(Term, Left, Style),
    ( option(fullstop(true), Options) -> put_char(Stream, '.') ; true ),
    ( option(nl(true), Options) -> nl(Stream) ; true ).

whole(Term, Column, Style) :-
    copy_term(Term, Copy, Goals),
    (   cyclic_term(Copy)
    ->  term_factorized(Copy, Shown, Cycles),
        foldl(name_cycle, Cycles, 1, _)
    ;   Shown = Copy,
        Cycles = []
    ),
    numbervars(Shown-Cycles-Goals, 0, _, [singletons(true)]),
    part(Shown, 1200, Column, Style),
    notes(Cycles, "where", Column, Style),
    notes(Goals, "with constraints", Column, Style).

name_cycle('$VAR'(Name)=_, Number, Next) :-
    atom_concat('_S', Number, Name),
    Next is Number + 1.

notes([], _, _, _).
notes([Note|Notes], Title, Column, Style) :-
    say(Style, ", % ~w", [Title]),
    Inner is Column + 4,
    new_line(Inner, Style),
    column_of([Note|Notes], ",", 999, Inner, Style).

% Writes Term as an operand of Priority. Its later lines start at Column.
part(Term, Priority, Column, Style) :-
    Style = style(Stream, _, _, _, Write),
    (   ( \+ compound(Term) ; Term = '$VAR'(_) ; fits(Term, Column, Style) )
    ->  write_term(Stream, Term, [priority(Priority)|Write])
    ;   broken(Term, Priority, Column, Style)
    ).

fits(Term, Column, style(_, Right, _, Indent, Write)) :-
    (   Indent == false
    ->  true
    ;   Indent == auto,
        Room is Right - Column - 1,
        Room > 0,
        write_length(Term, _, [max_length(Room)|Write])
    ).

broken(Term, Priority, Column, Style) :-
    (   Term = [_|_]
    ->  list(Term, Column, Style)
    ;   operation(Term, Own, _, _)
    ->  (   Own > Priority
        ->  bracketed(Term, Column, Style)
        ;   in_a_row(Term, Column, Style)
        )
    ;   compound_name_arguments(Term, Name, Arguments),
        format(string(Start), "~q(", [Name]),
        say(Style, "~w", [Start]),
        arguments(Arguments, Start, Column, Style),
        say(Style, ")", [])
    ).

arguments(Arguments, Start, Column, Style) :-
    string_length(Start, Width),
    arg(4, Style, Indent),
    (   integer(Indent)
    ->  Inner is Column + Indent,
        ( Width > Indent -> new_line(Inner, Style) ; true )
    ;   Inner is Column + Width
    ),
    column_of(Arguments, ",", 999, Inner, Style).

list(List, Column, Style) :-
    '$skip_list'(Length, List, End),
    length(Elements, Length),
    append(Elements, _, List),
    Inner is Column + 2,
    say(Style, "[ ", []),
    column_of(Elements, ",", 999, Inner, Style),
    new_line(Column, Style),
    (   End == []
    ->  true
    ;   say(Style, "| ", []),
        part(End, 999, Inner, Style),
        new_line(Column, Style)
    ),
    say(Style, "]", []).

column_of([], _, _, _, _).
column_of([Term|Terms], Separator, Priority, Column, Style) :-
    part(Term, Priority, Column, Style),
    (   Terms == []
    ->  true
    ;   say(Style, "~w", [Separator]),
        new_line(Column, Style),
        column_of(Terms, Separator, Priority, Column, Style)
    ).

% The priorities of a prefix or infix operation, and of its operands.
operation(Term, Priority, Left, Right) :-
    compound_name_arity(Term, Name, Arity),
    current_op(Priority, Type, Name),
    memberchk(Type-Arity-LeftGap-RightGap, [xfx-2-1-1, xfy-2-1-0, yfx-2-0-1, fy-1-0-0, fx-1-0-1]),
    !,
    Left is Priority - LeftGap,
    Right is Priority - RightGap.

in_a_row(Term, Column, Style) :-
    operation(Term, _, Left, Right),
    (   Term =.. [Name, First, Second]
    ->  part(First, Left, Column, Style),
        ( memberchk(Name, [',', ;, :-]) -> say(Style, "~w", [Name]) ; say(Style, " ~q ", [Name]) ),
        part(Second, Right, Column, Style)
    ;   Term =.. [Name, Operand],
        format(string(Sign), "~q", [Name]),
        ( runs_into(Sign, Operand) -> Gap = " " ; Gap = "" ),
        say(Style, "~w~w", [Sign, Gap]),
        string_length(Sign, Width),
        Inner is Column + Width,
        part(Operand, Right, Inner, Style)
    ).

% Whether a prefix operator needs a space before its operand.
runs_into(Sign, Operand) :-
    format(string(Text), "~W", [Operand, [quoted(true), max_depth(3)]]),
    string_code(1, Sign, First),
    string_code(1, Text, Next),
    ( code_type(First, csym) ; code_type(Next, prolog_symbol) ; number(Operand) ),
    !.

% An operation in brackets has one operand on each line, unless it is a clause.
bracketed(Term, Column, Style) :-
    (   Term =.. [Name, _, _],
        Name \== (:-)
    ->  operation(Term, _, Left, Right),
        operands(Term, Name, Left, Right, Operands, []),
        ( memberchk(Name, [',', ;]) -> Separator = Name ; format(atom(Separator), " ~q", [Name]) ),
        Inner is Column + 2,
        Priority is min(Left, Right),
        say(Style, "( ", []),
        column_of(Operands, Separator, Priority, Inner, Style),
        new_line(Column, Style)
    ;   say(Style, "(", []),
        in_a_row(Term, Column, Style)
    ),
    say(Style, ")", []).

% A chain of one operator goes on only on the side that needs no brackets.
operands(Term, Name, Left, Right, Operands, Rest) :-
    (   compound(Term),
        compound_name_arguments(Term, Name, [First, Second])
    ->  (   Left > Right
        ->  operands(First, Name, Left, Right, Operands, [Second|Rest])
        ;   Left < Right
        ->  Operands = [First|Later],
            operands(Second, Name, Left, Right, Later, Rest)
        ;   Operands = [First, Second|Rest]
        )
    ;   Operands = [Term|Rest]
    ).

new_line(Column, style(Stream, _, Tab, _, _)) :-
    (   Tab > 0
    ->  divmod(Column, Tab, Tabs, Spaces)
    ;   Tabs = 0,
        Spaces = Column
    ),
    format(Stream, "~n~*c~*c", [Tabs, 0'\t, Spaces, 0'\s]).

say(style(Stream, _, _, _, _), Format, Arguments) :-
    format(Stream, Format, Arguments).
