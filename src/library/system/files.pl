% Finding files by name and by pattern, and copying streams.

:- module('$files',
          [ absolute_file_name/2, absolute_file_name/3, expand_file_name/2, wildcard_match/2,
            same_file/2, prolog_to_os_filename/2, tmp_file_stream/3,
            copy_stream_data/2, copy_stream_data/3, tty_goto/2
          ]).

%!  absolute_file_name(+File, -Path)
%!  absolute_file_name(+File, -Path, +Options)
%   Path is the full name of File. The options are extensions(List), file_type(Type),
%   access(Mode), relative_to(Folder), solutions(all) and file_errors(fail).
absolute_file_name(File, Path) :-
    file_text(File, Name),
    '$full_path'(Name, Path).

absolute_file_name(File, Path, Options) :-
    (   is_list(Path),
        \+ is_list(Options)
    ->  absolute_file_name(File, Options, Path)
    ;   must_be(list, Options),
        findall(Found, candidate(File, Options, Found), [First|Others])
    ->  (   option(solutions(all), Options)
        ->  list_to_set([First|Others], Paths),
            member(Path, Paths)
        ;   Path = First
        )
    ;   \+ option(file_errors(fail), Options),
        existence_error(source_sink, File)
    ).

candidate(File, Options, Path) :-
    file_text(File, Name),
    option(file_type(Type), Options, txt),
    option(access(Access), Options, none),
    (   option(relative_to(Near), Options)
    ->  ( exists_directory(Near) -> Folder = Near ; file_directory_name(Near, Folder) )
    ;   ( prolog_load_context(directory, Folder) ; Folder = '.' )
    ),
    (   option(extensions(Extensions), Options)
    ->  ( member(Extension, Extensions) ; Extension = '' )
    ;   memberchk(Type, [prolog, source])
    ->  member(Extension, [pl, prolog, ''])
    ;   Extension = ''
    ),
    file_name_extension(Name, Extension, Whole),
    directory_file_path(Folder, Whole, Joined),
    '$full_path'(Joined, Path),
    (   Type == directory
    ->  exists_directory(Path)
    ;   ( Access == none ; \+ exists_directory(Path) )
    ),
    access_file(Path, Access).

% Alias(Name) stands for Name in each folder that file_search_path/2 gives for Alias.
file_text(File, Name) :-
    must_be(nonvar, File),
    (   File = Folder/Last
    ->  file_text(Folder, Start),
        atomic_list_concat([Start, Last], /, Name)
    ;   compound(File),
        File =.. [Alias, Last]
    ->  current_predicate(user:file_search_path/2),
        user:file_search_path(Alias, Folder),
        file_text(Last, End),
        file_text(Folder/End, Name)
    ;   atom_string(Name, File)
    ).

%!  expand_file_name(+Pattern, -Files)
%   Files are those whose paths match Pattern, in order. A name with no wildcard stands for itself.
expand_file_name(Pattern, Files) :-
    (   atom_concat(~, Below, Pattern),
        home_folder(Home)
    ->  atom_concat(Home, Below, Whole)
    ;   atom_string(Whole, Pattern)
    ),
    (   has_wildcard(Whole)
    ->  atomic_list_concat(Parts, /, Whole),
        findall(File, matching_path(Parts, '', File), Found),
        sort(Found, Files)
    ;   Files = [Whole]
    ).

home_folder(Home) :-
    member(Variable, ['HOME', 'USERPROFILE']),
    getenv(Variable, Given),
    prolog_to_os_filename(Home, Given).

has_wildcard(Name) :-
    \+ split_string(Name, "*?[{", "", [_]).

matching_path([Part|Parts], Folder, Path) :-
    (   has_wildcard(Part)
    ->  atom_concat(Folder, '.', Here),
        exists_directory(Here),
        directory_files(Here, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Part, 0, _, _, '.') ; true ),
        wildcard_match(Part, Name)
    ;   Name = Part
    ),
    atom_concat(Folder, Name, Longer),
    (   Parts == []
    ->  access_file(Longer, exist),
        Path = Longer
    ;   atom_concat(Longer, /, Inner),
        matching_path(Parts, Inner, Path)
    ).

%!  wildcard_match(+Pattern, +Text)
%   Text matches Pattern, which may hold ?, *, [a-z] and {one,other}.
wildcard_match(Pattern, Text) :-
    string_codes(Pattern, Wanted),
    string_codes(Text, Codes),
    once(matches(Wanted, Codes)).

matches([], []).
matches([Mark|Pattern], Codes) :-
    (   Mark == 0'*
    ->  append(_, Rest, Codes),
        matches(Pattern, Rest)
    ;   Mark == 0'{, append(Inside, [0'}|After], Pattern)
    ->  split_string(Inside, ",", "", Choices),
        member(Choice, Choices),
        format(codes(Chosen, After), "~s", [Choice]),
        matches(Chosen, Codes)
    ;   Codes = [Code|Rest],
        (   Mark == 0'[, append(Set, [0']|After], Pattern)
        ->  in_set(Set, Code)
        ;   Mark == 0'\\, Pattern = [Escaped|After]
        ->  Code == Escaped
        ;   memberchk(Mark, [0'?, Code]),
            After = Pattern
        ),
        matches(After, Rest)
    ).

in_set([Low|Set], Code) :-
    (   Set = [0'-, High|Rest]
    ->  ( between(Low, High, Code) -> true ; in_set(Rest, Code) )
    ;   ( Code == Low -> true ; in_set(Set, Code) )
    ).

%!  same_file(+File, +Other)
%   Both names lead to one file.
same_file(File, Other) :-
    absolute_file_name(File, Path),
    absolute_file_name(Other, Path).

%!  prolog_to_os_filename(?Name, ?SystemName)
%   SystemName is Name as the operating system writes it: on Windows, with backslashes.
prolog_to_os_filename(Name, SystemName) :-
    (   \+ current_prolog_flag(windows, true)
    ->  Name = SystemName
    ;   nonvar(Name)
    ->  atomic_list_concat(Parts, /, Name),
        atomic_list_concat(Parts, \, SystemName)
    ;   atomic_list_concat(Parts, \, SystemName),
        atomic_list_concat(Parts, /, Name)
    ).

%!  tmp_file_stream(+Encoding, -File, -Stream)
%   Stream writes a new temporary File. Encoding may also be `text` or `binary`.
tmp_file_stream(Encoding, File, Stream) :-
    tmp_file(stream, File),
    (   memberchk(Encoding, [text, binary])
    ->  open(File, write, Stream, [type(Encoding)])
    ;   open(File, write, Stream, [encoding(Encoding)])
    ).

%!  copy_stream_data(+From, +To)
%!  copy_stream_data(+From, +To, +Count)
%   Copies the rest of a stream, or Count characters or bytes of it.
copy_stream_data(From, To) :-
    copy_stream_data(From, To, inf).

copy_stream_data(From, To, Count) :-
    ( stream_property(From, type(binary)) -> Get = get_byte ; Get = get_code ),
    ( stream_property(To, type(binary)) -> Put = put_byte ; Put = put_code ),
    \+ \+ ignore(( between(1, Count, _),
                   call(Get, From, Item),
                   ( Item == -1 -> true ; call(Put, To, Item), fail )
                 )).

%!  tty_goto(+Column, +Row)
%   Moves the terminal's cursor. The top left corner is 0, 0.
tty_goto(Column, Row) :-
    maplist(succ, [Row, Column], Place),
    format(user_output, "\e[~d;~dH", Place).
