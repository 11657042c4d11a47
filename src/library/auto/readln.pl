% Reading a line as a list of words, for programs that hold a conversation.

:- module(readln, [readln/1, readln/2, readln/5]).

%!  readln(-Words)
%!  readln(-Words, -Last)
%!  readln(-Words, -Last, ?Stops, ?WordCodes, ?Case)
%   Reads words, numbers and punctuation up to a newline, or a code in Stops.
%   Last is that code. WordCodes count as letters. Case may be `lowercase`.
readln(Words) :-
    readln(Words, _).

readln(Words, Last) :-
    readln(Words, Last, _, _, _).

readln(Words, Last, Stops, WordCodes, Case) :-
    default(Stops, `\n`),
    default(WordCodes, `_0123456789`),
    default(Case, uppercase),
    sentence(Stops, Typed, Last),
    '$composed'(Typed, Codes),
    phrase(words(WordCodes, Case, Read), Codes),
    Words = Read.

default(Value, Default) :-
    ignore(Value = Default).

sentence(Stops, Codes, Last) :-
    get_code(Code),
    (   Code == -1
    ->  Codes = [],
        Last = end_of_file
    ;   Codes = [Code|Rest],
        (   memberchk(Code, Stops)
        ->  Rest = [],
            Last = Code,
            ( Code == 0'\n -> true ; skip(0'\n) )
        ;   sentence(Stops, Rest, Last)
        )
    ).

words(Letters, Case, Words) -->
    (   [Code], { Code =< 0'\s }
    ->  words(Letters, Case, Words)
    ;   word(Letters, Case, Word)
    ->  { Words = [Word|Rest] },
        words(Letters, Case, Rest)
    ;   { Words = [] }
    ).

word(Letters, Case, Word) -->
    (   run(is_digit, [Digit|Digits])
    ->  (   ".", run(is_digit, [Tenth|Fraction])
        ->  { append([Digit|Digits], [0'., Tenth|Fraction], Codes) }
        ;   { Codes = [Digit|Digits] }
        ),
        { number_codes(Word, Codes) }
    ;   run(is_letter(Letters), [First|Rest])
    ->  { atom_codes(Atom, [First|Rest]),
          ( Case == lowercase -> downcase_atom(Atom, Word) ; Word = Atom )
        }
    ;   [Code],
        { char_code(Word, Code) }
    ).

run(Test, Codes) -->
    (   [Code], { call(Test, Code) }
    ->  { Codes = [Code|Rest] },
        run(Test, Rest)
    ;   { Codes = [] }
    ).

is_digit(Code) :-
    between(0'0, 0'9, Code).

is_letter(Letters, Code) :-
    (   code_type(Code, alpha), Code \== 0'_, \+ is_digit(Code)
    ->  true
    ;   memberchk(Code, Letters)
    ).
