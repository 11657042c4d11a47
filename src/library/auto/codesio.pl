% Reading from and writing to lists of codes.

:- module(codesio,
          [ format_to_codes/3, format_to_codes/4, write_to_codes/2, write_to_codes/3,
            write_term_to_codes/3, write_term_to_codes/4, with_output_to_codes/2,
            with_output_to_codes/3, with_output_to_codes/4, read_from_codes/2,
            read_term_from_codes/3, open_codes_stream/2
          ]).

:- meta_predicate
    with_output_to_codes(0, -),
    with_output_to_codes(0, -, ?),
    with_output_to_codes(0, -, -, ?).

%!  format_to_codes(+Format, +Arguments, -Codes)
%!  format_to_codes(+Format, +Arguments, -Codes, ?Tail)
%   Codes is what format/2 would write.
format_to_codes(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

format_to_codes(Format, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Format, Arguments).

%!  write_to_codes(+Term, -Codes)
%!  write_to_codes(+Term, -Codes, ?Tail)
%!  write_term_to_codes(+Term, -Codes, +Options)
%!  write_term_to_codes(+Term, -Codes, ?Tail, +Options)
%   Codes is what write/1 or write_term/2 would write.
write_to_codes(Term, Codes) :-
    write_to_codes(Term, Codes, []).

write_to_codes(Term, Codes, Tail) :-
    format(codes(Codes, Tail), "~w", [Term]).

write_term_to_codes(Term, Codes, Options) :-
    write_term_to_codes(Term, Codes, [], Options).

write_term_to_codes(Term, Codes, Tail, Options) :-
    format(codes(Codes, Tail), "~W", [Term, Options]).

%!  with_output_to_codes(:Goal, -Codes)
%!  with_output_to_codes(:Goal, -Codes, ?Tail)
%!  with_output_to_codes(:Goal, -Stream, -Codes, ?Tail)
%   Runs Goal once. Codes is what it writes to Stream, the current output.
with_output_to_codes(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

with_output_to_codes(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

with_output_to_codes(Goal, Stream, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), ( current_output(Stream), Goal )).

%!  read_from_codes(+Codes, -Term)
%!  read_term_from_codes(+Codes, -Term, +Options)
%   Term is the first term in Codes.
read_from_codes(Codes, Term) :-
    read_term_from_codes(Codes, Term, []).

read_term_from_codes(Codes, Term, Options) :-
    text_to_string(Codes, String),
    term_string(Read, String, Options),
    Term = Read.

%!  open_codes_stream(+Codes, -Stream)
%   Stream reads Codes.
open_codes_stream(Codes, Stream) :-
    open_string(Codes, Stream).
