% Formatted output in the Edinburgh style, which came before format/2.

:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

%!  writef(+Format)
%!  writef(+Format, +Arguments)
%   Writes Format, with each directive in it replaced by the next argument.
%   %w writes, %q writes with quotes, %d without operators too, %p and %t print,
%   %s writes a list of codes, %n one code, and %r repeats. %Nl, %Nr and %Nc
%   align in N columns.
writef(Format) :-
    writef(Format, []).

writef(Format, Arguments) :-
    (   number(Format)
    ->  Codes = []
    ;   string_codes(Format, Codes)
    ),
    emit(Codes, Arguments).

%!  swritef(-String, +Format)
%!  swritef(-String, +Format, +Arguments)
%   String is the text that writef would write.
swritef(String, Format) :-
    swritef(String, Format, []).

swritef(String, Format, Arguments) :-
    with_output_to(string(String), writef(Format, Arguments)).

emit([], _).
emit([Code|Codes], Arguments) :-
    (   Code == 0'%,
        directive(Action, Arguments, Unused, Codes, Rest)
    ->  call(Action),
        emit(Rest, Unused)
    ;   Code == 0'\\,
        escape(Escaped, Codes, Rest)
    ->  put_code(Escaped),
        emit(Rest, Arguments)
    ;   put_code(Code),
        emit(Codes, Arguments)
    ).

directive(write(X), [X|Xs], Xs) --> "w".
directive(writeq(X), [X|Xs], Xs) --> "q".
directive(write_term(X, [quoted(true), ignore_ops(true)]), [X|Xs], Xs) --> "d".
directive(print(X), [X|Xs], Xs) --> "p" ; "t".
directive(maplist(put, X), [X|Xs], Xs) --> "s", { is_list(X) }.
directive(put_code(X), [X|Xs], Xs) --> "n".
directive(forall(between(1, Count, _), write(X)), [X, Count|Xs], Xs) --> "r".
directive(flush_output, Xs, Xs) --> "f".
directive(aligned(Side, Width, X), [X|Xs], Xs) --> decimal(3, Width), side(Side).

side(left) --> "l" ; "L".
side(right) --> "r" ; "R".
side(centre) --> "c" ; "C".

escape(0'\n) --> "n" ; "l" ; "r".
escape(0'\t) --> "t".
escape(0'%) --> "%".
escape(0'\\) --> "\\".
escape(Code) --> decimal(3, Code).

decimal(MostDigits, Number) -->
    digits(MostDigits, [First|Others]),
    { number_codes(Number, [First|Others]) }.

digits(Most, [Code|Codes]) -->
    { Most > 0 },
    [Code],
    { between(0'0, 0'9, Code) },
    !,
    { Fewer is Most - 1 },
    digits(Fewer, Codes).
digits(_, []) --> [].

% A term that fills its columns still gets a space on each padded side.
aligned(Side, Width, Term) :-
    format(string(Text), "~w", [Term]),
    string_length(Text, Length),
    padding(Side, Width - Length, Before, After),
    tab(Before),
    write(Text),
    tab(After).

padding(left, Spare, 0, max(1, Spare)).
padding(right, Spare, max(1, Spare), 0).
padding(centre, Spare, max(1, (Spare + 1) // 2), max(1, Spare // 2)).
