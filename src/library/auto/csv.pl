% Tables as comma-separated values. A row is a term such as row(ada, 36).

:- module(csv,
          [ csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3,
            csv_read_file_row/3, csv_read_row/3, csv_options/2,
            csv_write_file/2, csv_write_file/3, csv_write_stream/3
          ]).

%!  csv(?Rows)//
%!  csv(?Rows, +Options)//
%   The text of Rows. The options are separator(Code), ignore_quotes(Bool),
%   strip(Bool), convert(Bool), case(up or down), functor(Name), arity(Arity),
%   match_arity(Bool) and skip_header(Start).
csv(Rows) -->
    csv(Rows, []).

csv(Rows, Options) -->
    { csv_options(Format, Options) },
    (   { ground(Rows) }
    ->  { arg(1, Format, Separator) },
        written_rows(Rows, Separator)
    ;   skipped_header(Options),
        rows(Read, Format),
        { Rows = Read }
    ).

%!  csv_options(-Format, +Options)
%   Format is Options as csv_read_row/3 takes them.
csv_options(format(Separator, IgnoresQuotes, Strips, Converts, Case, Name, Arity, Matches), Options) :-
    must_be(list, Options),
    option(separator(Separator), Options, 0',),
    option(ignore_quotes(IgnoresQuotes), Options, false),
    option(strip(Strips), Options, false),
    option(convert(Converts), Options, true),
    option(case(Case), Options, preserve),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Matches), Options, true).

%!  csv_read_file(+File, -Rows)
%!  csv_read_file(+File, -Rows, +Options)
%!  csv_read_stream(+Stream, -Rows, +Options)
%   Reads a whole table. A file whose name ends in .tsv has tabs for commas.
csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

csv_read_file(File, Rows, Options) :-
    file_options(File, Options, All),
    setup_call_cleanup(open(File, read, Stream),
                       ( '$decode_stream'(Stream), csv_read_stream(Stream, Rows, All) ),
                       close(Stream)).

csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Saved),
    '$composed'(Saved, Codes),
    phrase(csv(Read, Options), Codes),
    Rows = Read.

file_options(File, Options, All) :-
    (   file_name_extension(_, tsv, File)
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ).

%!  csv_read_file_row(+File, -Row, +Options)
%   Row is each row of File in turn, of any length unless arity(Arity) is given.
%   The option line(Number) counts them.
csv_read_file_row(File, Row, Options) :-
    file_options(File, Options, All),
    csv_options(Format, All),
    option(line(Number), Options, _),
    setup_call_cleanup(open(File, read, Stream),
                       ( '$decode_stream'(Stream), read_stream_to_codes(Stream, Saved) ),
                       close(Stream)),
    '$composed'(Saved, Codes),
    phrase(skipped_header(Options), Codes, Body),
    each_row(Body, Format, 1, Number, Row).

% Each row gets its own copy of Format, so that none fixes the arity for the next.
each_row(Codes, Format, Count, Number, Row) :-
    Codes = [_|_],
    copy_term(Format, Own),
    once(phrase(row(Read, Own), Codes, Rest)),
    (   Rest == []
    ->  Number-Row = Count-Read
    ;   (   Number-Row = Count-Read
        ;   Next is Count + 1,
            each_row(Rest, Format, Next, Number, Row)
        )
    ).

%!  csv_read_row(+Stream, -Row, +Format)
%   Reads the next row, or end_of_file.
csv_read_row(Stream, Row, Format) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   read_row(Stream, [], Read, Format),
        Row = Read
    ).

% A quoted field may go on in the next line.
read_row(Stream, Earlier, Row, Format) :-
    read_line_to_codes(Stream, Line, []),
    Line \== [],
    append(Earlier, Line, Codes),
    (   phrase(row(Row, Format), Codes)
    ->  true
    ;   read_row(Stream, Codes, Row, Format)
    ).

skipped_header(Options) -->
    (   { option(skip_header(Start), Options), atom_codes(Start, Codes) }
    ->  header(Codes)
    ;   []
    ).

header(Start) -->
    (   peek(_), ( Start, rest_of_line ; line_end )
    ->  header(Start)
    ;   []
    ).

rest_of_line -->
    (   line_end
    ->  []
    ;   [_],
        rest_of_line
    ).

rows(Rows, Format) -->
    (   end
    ->  { Rows = [] }
    ;   peek(_),
        row(Row, Format),
        { Rows = [Row|Rest] },
        rows(Rest, Format)
    ).

row(Row, Format) -->
    fields(Fields, Format),
    { Format = format(_, _, _, _, _, Name, Arity, Matches),
      length(Fields, Count),
      (   ( Matches == false ; Arity = Count )
      ->  Row =.. [Name|Fields]
      ;   domain_error(row_arity(Arity), Count)
      )
    }.

fields([Field|Fields], Format) -->
    field(Codes, Format),
    { value(Codes, Format, Field),
      arg(1, Format, Separator)
    },
    (   [Separator]
    ->  fields(Fields, Format)
    ;   line_end
    ->  { Fields = [] }
    ).

field(Codes, format(Separator, IgnoresQuotes, Strips, _, _, _, _, _)) -->
    blanks(Strips, Separator),
    (   { IgnoresQuotes == false }, "\""
    ->  quoted(Codes),
        blanks(Strips, Separator)
    ;   plain(Codes, Strips, Separator)
    ).

quoted(Codes) -->
    (   "\"\""
    ->  { Codes = [0'"|Rest] },
        quoted(Rest)
    ;   "\""
    ->  { Codes = [] }
    ;   [Code],
        { Codes = [Code|Rest] },
        quoted(Rest)
    ).

plain(Codes, Strips, Separator) -->
    (   blanks(Strips, Separator),
        ( peek(Separator) ; \+ \+ line_end )
    ->  { Codes = [] }
    ;   [Code],
        { Codes = [Code|Rest] },
        plain(Rest, Strips, Separator)
    ).

blanks(Strips, Separator) -->
    (   { Strips == true }, [Code], { Code \== Separator, memberchk(Code, ` \t`) }
    ->  blanks(Strips, Separator)
    ;   []
    ).

line_end -->
    ( "\r\n" -> [] ; "\n" -> [] ; "\r" -> [] ; \+ [_] ).

end([], []).

peek(Code, Codes, Codes) :-
    Codes = [Code|_].

value(Codes, format(_, _, _, Converts, Case, _, _, _), Value) :-
    (   Converts == true
    ->  name(Plain, Codes)
    ;   atom_codes(Plain, Codes)
    ),
    (   atom(Plain), Case == up
    ->  upcase_atom(Plain, Value)
    ;   atom(Plain), Case == down
    ->  downcase_atom(Plain, Value)
    ;   Value = Plain
    ).

%!  csv_write_file(+File, +Rows)
%!  csv_write_file(+File, +Rows, +Options)
%!  csv_write_stream(+Stream, +Rows, +Options)
%   Writes a table, with quotes where they are needed.
csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

csv_write_file(File, Rows, Options) :-
    file_options(File, Options, All),
    setup_call_cleanup(open(File, write, Stream), csv_write_stream(Stream, Rows, All), close(Stream)).

csv_write_stream(Stream, Rows, Options) :-
    must_be(list, Rows),
    option(separator(Separator), Options, 0',),
    phrase(written_rows(Rows, Separator), Codes),
    format(Stream, "~s", [Codes]).

written_rows([], _) -->
    [].
written_rows([Row|Rows], Separator) -->
    { Row =.. [_|Fields] },
    written_fields(Fields, Separator),
    "\r\n",
    written_rows(Rows, Separator).

written_fields([], _) -->
    [].
written_fields([Field|Fields], Separator) -->
    { ( atomic(Field) -> atom_codes(Field, Codes) ; number_codes(Field, Codes) ) },
    (   { member(Code, [Separator|`"\n\r`]), memberchk(Code, Codes) }
    ->  "\"", escaped(Codes), "\""
    ;   escaped(Codes)
    ),
    ( { Fields == [] } -> [] ; [Separator] ),
    written_fields(Fields, Separator).

escaped([]) -->
    [].
escaped([Code|Codes]) -->
    ( { Code == 0'" } -> "\"\"" ; [Code] ),
    escaped(Codes).
