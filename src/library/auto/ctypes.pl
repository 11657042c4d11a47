% Classes of character codes, under their Quintus Prolog names.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1,
            is_csymf/1, is_digit/1, is_digit/3, is_graph/1, is_print/1,
            is_lower/1, is_upper/1, is_punct/1, is_space/1, is_white/1,
            is_period/1, is_quote/1, is_paren/2, is_endfile/1, is_endline/1,
            is_newline/1, is_newpage/1, to_lower/2, to_upper/2, upper_lower/2
          ]).

%!  is_alnum(?Code)
%   Code is a letter or a digit.
is_alnum(Code) :- code_type(Code, alnum).

%!  is_ascii(?Code)
%   Code is an ASCII character.
is_ascii(Code) :- code_type(Code, ascii).

%!  is_cntrl(?Code)
%   Code is a control character.
is_cntrl(Code) :- code_type(Code, cntrl).

%!  is_csym(?Code)
%   Code is a letter, a digit or an underscore.
is_csym(Code) :- code_type(Code, csym).

%!  is_csymf(?Code)
%   Code is a letter or an underscore.
is_csymf(Code) :- code_type(Code, csymf).

%!  is_digit(?Code)
%   Code is a decimal digit.
is_digit(Code) :- code_type(Code, digit).

%!  is_graph(?Code)
%   Code is a visible character.
is_graph(Code) :- code_type(Code, graph).

%!  is_lower(?Code)
%   Code is a lower-case letter.
is_lower(Code) :- code_type(Code, lower).

%!  is_upper(?Code)
%   Code is an upper-case letter.
is_upper(Code) :- code_type(Code, upper).

%!  is_punct(?Code)
%   Code is a visible character that is neither letter nor digit.
is_punct(Code) :- code_type(Code, punct).

%!  is_space(?Code)
%   Code is white space.
is_space(Code) :- code_type(Code, space).

%!  is_white(?Code)
%   Code is a space or a tab.
is_white(Code) :- code_type(Code, white).

%!  is_period(?Code)
%   Code is a character that ends a sentence.
is_period(Code) :- code_type(Code, period).

%!  is_quote(?Code)
%   Code is a quotation mark.
is_quote(Code) :- code_type(Code, quote).

%!  is_alpha(?Code)
%   Code is a letter.
is_alpha(Code) :- code_type(Code, csymf), Code \== 0'_.

%!  is_print(?Code)
%   Code is a visible character.
is_print(Code) :- is_graph(Code).

%!  is_endfile(?Code)
%   Code is what reading gives at the end of a file.
is_endfile(-1).

%!  is_endline(?Code)
%   Code is a character that ends a line.
is_endline(Code) :- between(10, 13, Code).

%!  is_newline(?Code)
%   Code is the newline character.
is_newline(10).

%!  is_newpage(?Code)
%   Code is the form feed character.
is_newpage(12).

%!  is_paren(?Open, ?Close)
%   Open and Close are a pair of brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%!  is_digit(?Code, +Base, ?Weight)
%   Code is the digit with the value Weight in Base.
is_digit(Code, Base, Weight) :-
    between(2, 36, Base),
    (   var(Code)
    ->  Last is Base - 1,
        between(0, Last, Weight),
        format(codes([Code]), "~36r", [Weight])
    ;   Code \== -1,
        to_lower(Code, Lower),
        once(nth0(Place, `0123456789abcdefghijklmnopqrstuvwxyz`, Lower)),
        Place < Base,
        Weight = Place
    ).

%!  to_lower(+Code, -Lower)
%!  to_upper(+Code, -Upper)
%   The lower-case or upper-case form of Code, or Code if it has none.
to_lower(Code, Lower) :-
    in_case(downcase_atom, upcase_atom, Code, Lower).

to_upper(Code, Upper) :-
    in_case(upcase_atom, downcase_atom, Code, Upper).

in_case(Change, Undo, Given, Changed) :-
    var(Given),
    nonvar(Changed),
    !,
    in_case(Undo, Change, Changed, Given).
in_case(Change, _, Given, Changed) :-
    (   var(Given)
    ->  between(0, 255, Given)
    ;   true
    ),
    character(Given, Char),
    call(Change, Char, New),
    (   var(Changed)
    ->  char_code(New, Changed)
    ;   character(Changed, New)
    ).

% A character may be given as a code or as text.
character(Given, Char) :-
    (   is_of_type(code, Given)
    ->  char_code(Found, Given)
    ;   is_of_type(text, Given),
        string_chars(Given, [Found])
    ->  true
    ;   type_error(character, Given)
    ),
    Char = Found.

%!  upper_lower(?Upper, ?Lower)
%   Upper and Lower are the two cases of one letter.
upper_lower(Upper, Lower) :-
    (   nonvar(Lower)
    ->  code_type(Lower, lower(Upper))
    ;   code_type(Upper, upper(Lower))
    ).
