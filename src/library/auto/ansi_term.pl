% Colour and emphasis on a terminal.

:- module(ansi_term, [ansi_format/3]).

:- meta_predicate ansi_format(+, +, :).

%!  ansi_format(+Style, +Format, :Arguments)
%   Like format/2, in a style if the output is a terminal. Style is a list of bold,
%   faint, italic, underline, negative, fg(Colour), bg(Colour), hfg(Colour) and hbg(Colour).
ansi_format(Style, Format, Arguments) :-
    (   current_output(Stream),
        stream_property(Stream, alias(user_output)),
        '$has_colours'
    ->  flatten([Style], Parts),
        convlist(code, Parts, Codes),
        atomic_list_concat(Codes, ;, Sequence),
        format(string(Text), Format, Arguments),
        format("\e[~wm~w\e[0m", [Sequence, Text])
    ;   format(Format, Arguments)
    ).

code(Part, Code) :-
    (   nth0(Code, [reset, bold, faint, italic, underline, blink(slow), blink(rapid),
                    negative, conceal, crossed_out], Part)
    ->  true
    ;   Part =.. [Name|Colour],
        memberchk(Name-Base, [fg-30, bg-40, hfg-90, hbg-100, fg8-30, bg8-40]),
        colour(Colour, Base, Code)
    ).

colour([Name], Base, Code) :-
    nth0(Number, [black, red, green, yellow, blue, magenta, cyan, white, -, default], Name),
    Code is Base + Number.
colour([Number], Base, Code) :-
    integer(Number),
    Extended is Base + 8,
    atomic_list_concat([Extended, 5, Number], ;, Code).
colour([Red, Green, Blue], Base, Code) :-
    Extended is Base + 8,
    atomic_list_concat([Extended, 2, Red, Green, Blue], ;, Code).
