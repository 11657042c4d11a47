% Reading the whole of a stream or a file. Reading a line is built in.

:- module(read_util,
          [ read_stream_to_codes/2, read_stream_to_codes/3, read_file_to_codes/3,
            read_file_to_string/3, read_file_to_terms/3
          ]).

%!  read_stream_to_codes(+Stream, -Codes)
%!  read_stream_to_codes(+Stream, -Codes, ?Tail)
%   Codes is the rest of Stream, as a list that ends in Tail.
read_stream_to_codes(Stream, Codes) :-
    (   stream_property(Stream, type(binary))
    ->  items(get_byte(Stream), -1, Read, [])
    ;   read_string(Stream, _, String),
        string_codes(String, Read)
    ),
    Codes = Read.

read_stream_to_codes(Stream, Codes, Tail) :-
    read_stream_to_codes(Stream, Read),
    append(Read, Tail, Codes).

%!  read_file_to_string(+File, -String, +Options)
%!  read_file_to_codes(+File, -Codes, +Options)
%!  read_file_to_terms(+File, -Terms, +Options)
%   Reads a whole file. Options are those of open/4, and tail(Tail) for a list.
read_file_to_string(File, String, Options) :-
    with_file(File, Options, Stream, read_string(Stream, _, String)).

read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, items(next_term(Stream, Options), end_of_file, Read, Tail)),
    Terms = Read.

with_file(File, Options, Stream, Goal) :-
    must_be(list, Options),
    absolute_file_name(File, Path, [access(read)|Options]),
    include(is_for_opening, Options, Opening),
    setup_call_cleanup(open(Path, read, Stream, Opening), Goal, close(Stream)).

is_for_opening(Option) :-
    memberchk(Option, [encoding(_), type(_), bom(_)]).

next_term(Stream, Options, Term) :-
    include([Option]>>memberchk(Option, [double_quotes(_), syntax_errors(_)]), Options, Reading),
    read_term(Stream, Term, Reading).

items(Reader, End, Items, Tail) :-
    call(Reader, Item),
    (   Item == End
    ->  Items = Tail
    ;   Items = [Item|Rest],
        items(Reader, End, Rest, Tail)
    ).
