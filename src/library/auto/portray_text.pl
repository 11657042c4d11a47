% Showing a list of codes as the text that it stands for, in answers and with print/1.
% Loading the library turns this on. The writer calls portray/1 here after the program's own.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

:- dynamic setting/2.

setting(enabled, true).
setting(min_length, 3).
setting(ellipsis, 30).

%!  portray_text(+IsOn)
%   Says whether answers and print/1 show a list of codes as text in back quotes.
portray_text(IsOn) :-
    set_portray_text(enabled, IsOn).

%!  set_portray_text(+Key, +New)
%!  set_portray_text(+Key, ?Old, +New)
%   Sets enabled, min_length for the shortest list that counts as text, or
%   ellipsis for the longest text that is shown whole.
set_portray_text(Key, New) :-
    set_portray_text(Key, _, New).

set_portray_text(Key, Old, New) :-
    must_be(atom, Key),
    (   setting(Key, Current)
    ->  Old = Current
    ;   domain_error(portray_text_option, Key)
    ),
    (   Key == enabled
    ->  must_be(boolean, New)
    ;   must_be(nonneg, New)
    ),
    retractall(setting(Key, _)),
    assertz(setting(Key, New)).

portray(List) :-
    setting(enabled, true),
    text_codes(List, Codes, End),
    length(Codes, Length),
    setting(min_length, Least),
    Length >= max(Least, 1),
    shortened(Codes, Length, Shown),
    put_char('`'),
    maplist(put_escaped, Shown),
    (   var(End)
    ->  format("|~w", [End])
    ;   true
    ),
    put_char('`').

text_codes(List, Codes, End) :-
    (   ( var(List) ; List == [] )
    ->  Codes = [],
        End = List
    ;   List = [Code|Rest],
        integer(Code),
        ( between(32, 126, Code) -> true ; memberchk(Code, `\t\n\r`) ),
        Codes = [Code|More],
        text_codes(Rest, More, End)
    ).

% A long text keeps its start and its last five characters.
shortened(Codes, Length, Shown) :-
    setting(ellipsis, Most),
    (   Length > max(Most, 5)
    ->  Kept is max(Most - 5, 0),
        length(Start, Kept),
        append(Start, _, Codes),
        length(Last, 5),
        once(append(_, Last, Codes)),
        append([Start, `...`, Last], Shown)
    ;   Shown = Codes
    ).

put_escaped(Code) :-
    (   escape(Code, Letter)
    ->  format("\\~w", [Letter])
    ;   put_code(Code)
    ).

escape(0'\t, t).
escape(0'\n, n).
escape(0'\r, r).
escape(0'`, '`').
