% Running a grammar on a file. The text is read whole, as a list of codes.

:- module(pure_input,
          [ phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2,
            lazy_list_location//1, lazy_list_character_count//1, syntax_error//1
          ]).

:- meta_predicate
    phrase_from_file(//, +),
    phrase_from_file(//, +, +),
    phrase_from_stream(//, +).

%!  phrase_from_file(:Grammar, +File)
%!  phrase_from_file(:Grammar, +File, +Options)
%   Grammar describes the text of File. Options are those of open/4.
phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options),
                       read_stream_to_codes(Stream, Codes),
                       close(Stream)),
    b_setval('$pure_input', input(file, File, Codes)),
    phrase(Grammar, Codes).

%!  phrase_from_stream(:Grammar, +Stream)
%   Grammar describes the rest of Stream.
phrase_from_stream(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    phrase(Grammar, Codes).

%!  stream_to_lazy_list(+Stream, -Codes)
%   Codes is the rest of Stream, as a list that lazy_list_location//1 knows.
stream_to_lazy_list(Stream, Codes) :-
    read_stream_to_codes(Stream, Codes),
    (   stream_property(Stream, file_name(File))
    ->  b_setval('$pure_input', input(file, File, Codes))
    ;   b_setval('$pure_input', input(stream, Stream, Codes))
    ).

%!  lazy_list_character_count(-Count)//
%   Count characters of the input come before this point.
lazy_list_character_count(Count, Here, Here) :-
    length(Here, Left),
    (   nb_current('$pure_input', input(_, _, Codes))
    ->  length(Codes, Length),
        Count is Length - Left
    ;   Count = end_of_file-Left
    ).

%!  lazy_list_location(-Location)//
%   Location is file(Name, Line, Column, Count) for this point of the input.
lazy_list_location(Location) -->
    lazy_list_character_count(Count),
    {   nb_current('$pure_input', input(Kind, Name, Codes))
    ->  length(Before, Count),
        append(Before, _, Codes),
        foldl(advance, Before, 1-0, Line-Column),
        Location =.. [Kind, Name, Line, Column, Count]
    ;   Location = Count
    }.

advance(Code, Line0-Column0, Line-Column) :-
    (   Code == 0'\n
    ->  Line is Line0 + 1,
        Column = 0
    ;   Line = Line0,
        Column is Column0 + 1
    ).

%!  syntax_error(+Cause)//
%   Throws a syntax error that names this point of the input.
syntax_error(Cause) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Cause), Location)) }.
