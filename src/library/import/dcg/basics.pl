% Grammar rules for the common pieces of text: spaces, words and numbers.
% They work on lists of character codes, and those for numbers also generate.

:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0,
            blank//0, blanks//0, blanks_to_nl//0, white//0, whites//0,
            nonblank//1, nonblanks//1, alpha_to_lower//1, prolog_var_name//1,
            digit//1, digits//1, integer//1, float//1, number//1,
            xdigit//1, xdigits//1, xinteger//1, atom//1
          ]).

%!  string(-Codes)//
%   Any text, the shortest first.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, -Codes)//
%   The longest text that has none of the characters in Stops.
string_without(Stops, Codes) -->
    {   string(Stops)
    ->  string_codes(Stops, StopCodes)
    ;   StopCodes = Stops
    },
    up_to(StopCodes, Codes).

up_to(Stops, [Code|Codes]) -->
    [Code],
    { \+ memberchk(Code, Stops) },
    !,
    up_to(Stops, Codes).
up_to(_, []) --> [].

%!  remainder(-Codes)//
%   All the text that is left.
remainder(Codes, Codes, []).

%!  eos//
%   The end of the text.
eos([], []).

%!  eol//
%   The end of a line, or of the text.
eol --> "\n", !.
eol --> "\r\n", !.
eol --> eos.

%!  blank//
%!  blanks//
%   One white-space character, or as many as there are. Newlines count.
blank --> given(space, _).

blanks --> blank, !, blanks.
blanks --> [].

%!  blanks_to_nl//
%   White space up to and including a newline, or up to the end of the text.
blanks_to_nl --> "\n", !.
blanks_to_nl --> blank, !, blanks_to_nl.
blanks_to_nl --> eos.

%!  white//
%!  whites//
%   One space or tab, or as many as there are.
white --> given(white, _).

whites --> white, !, whites.
whites --> [].

%!  nonblank(?Code)//
%!  nonblanks(?Codes)//
%   One visible character, or as many as there are.
nonblank(Code) --> one(graph, Code).
nonblanks(Codes) --> run(graph, Codes).

%!  alpha_to_lower(?Lower)//
%   A letter, whose lower-case form is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        Code \== 0'_,
        \+ code_type(Code, digit),
        to_lower(Code, Lower)
    }.

%!  prolog_var_name(-Name)//
%   The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    given(prolog_var_start, First),
    run(prolog_identifier_continue, Rest),
    { atom_codes(Name, [First|Rest]) }.

%!  digit(?Code)//
%!  digits(?Codes)//
%   One decimal digit, or as many as there are.
digit(Code) --> one(digit, Code).
digits(Codes) --> run(digit, Codes).

%!  integer(?Integer)//
%   A whole number, with or without a sign.
integer(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted("~d", Integer)
    ;   integer_codes(Codes, []),
        { number_codes(Integer, Codes) }
    ).

%!  number(?Number)//
%   A whole number, or one with a fraction or an exponent.
number(Number) -->
    (   { nonvar(Number) }
    ->  { must_be(number, Number) },
        formatted("~w", Number)
    ;   integer_codes(Codes, Fraction),
        fraction_codes(Fraction, Exponent),
        exponent_codes(Exponent),
        { number_codes(Number, Codes) }
    ).

%!  float(?Float)//
%   A number with a fraction or an exponent.
float(Float) -->
    number(Float),
    { float(Float) }.

integer_codes(Codes, Tail) -->
    sign(Sign),
    digits([First|Others]),
    {   Sign < 0
    ->  append([0'-, First|Others], Tail, Codes)
    ;   append([First|Others], Tail, Codes)
    }.

sign(-1) --> "-", !.
sign(1) --> "+", !.
sign(1) --> [].

fraction_codes(Codes, Tail) -->
    (   ".", digits([First|Others])
    ->  { append([0'., First|Others], Tail, Codes) }
    ;   { Codes = Tail }
    ).

exponent_codes(Codes) -->
    (   ( "e" ; "E" )
    ->  { Codes = [0'e|Power] },
        integer_codes(Power, [])
    ;   { Codes = [] }
    ).

%!  xdigit(-Weight)//
%!  xdigits(-Weights)//
%   The value of one hexadecimal digit, or of as many as there are.
xdigit(Weight) --> one(xdigit(Weight), _).

xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%!  xinteger(?Integer)//
%   A whole number in hexadecimal.
xinteger(Integer) -->
    (   { integer(Integer) }
    ->  formatted("~16r", Integer)
    ;   sign(Sign),
        xdigit(First),
        xdigits(Others),
        {   foldl(add_hex_digit, Others, First, Size),
            Integer is Sign * Size
        }
    ).

add_hex_digit(Weight, SoFar, Next) :-
    Next is SoFar * 16 + Weight.

%!  atom(+Term)//
%   Generates the text that write/1 would print for Term.
atom(Term) -->
    { must_be(ground, Term) },
    formatted("~w", Term).

formatted(Format, Value, Codes, Rest) :-
    format(codes(Text), Format, [Value]),
    append(Text, Rest, Codes).

one(Type, Code) -->
    [Code],
    { code_type(Code, Type) }.

% Unlike one//2, this never makes a character up, so generating terminates.
given(Type, Code) -->
    [Code],
    { nonvar(Code), code_type(Code, Type) }.

run(Type, [Code|Codes]) --> one(Type, Code), !, run(Type, Codes).
run(_, []) --> [].
