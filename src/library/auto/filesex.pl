% Working with whole folders, and with the parts of a path.

:- module(files_ex,
          [ directory_file_path/3, directory_member/3, relative_file_name/3, copy_file/2,
            copy_directory/2, make_directory_path/1, delete_directory_contents/1,
            delete_directory_and_contents/1
          ]).

%!  directory_file_path(?Folder, ?File, ?Path)
%   Path is File in Folder.
directory_file_path(Folder, File, Path) :-
    (   ( var(Folder) ; var(File) )
    ->  (   nonvar(Folder)
        ->  directory_file_path(Folder, '', Start),
            atom_concat(Start, File, Path)
        ;   nonvar(File)
        ->  atom_concat(/, File, End),
            atom_concat(Folder, End, Path)
        ;   file_directory_name(Path, Folder),
            file_base_name(Path, File)
        )
    ;   ( is_absolute_file_name(File) ; Folder == '.' ; Folder == '' )
    ->  Path = File
    ;   sub_atom(Folder, _, _, 0, /)
    ->  atom_concat(Folder, File, Path)
    ;   atomic_list_concat([Folder, File], /, Path)
    ).

%!  directory_member(+Folder, -Path, +Options)
%   Path is in Folder. The options are recursive(true), extensions(List) and matches(Pattern).
directory_member(Folder, Path, Options) :-
    entry(Folder, Name, Entry),
    (   ( option(matches(Pattern), Options) -> wildcard_match(Pattern, Name) ; true ),
        (   option(extensions(Extensions), Options)
        ->  file_name_extension(_, Extension, Name),
            memberchk(Extension, Extensions)
        ;   true
        ),
        Path = Entry
    ;   option(recursive(true), Options),
        '$is_real_directory'(Entry),
        directory_member(Entry, Path, Options)
    ).

entry(Folder, Name, Path) :-
    directory_files(Folder, Names),
    member(Name, Names),
    \+ memberchk(Name, ['.', '..']),
    directory_file_path(Folder, Name, Path).

%!  relative_file_name(+Path, +From, -Relative)
%   Relative leads to Path from the folder of the file From.
relative_file_name(Path, From, Relative) :-
    maplist(path_parts, [Path, From], [To, [Root|Start]]),
    route(To, [Root|Start], Steps),
    atomic_list_concat(Steps, /, Relative).

path_parts(Path, Parts) :-
    absolute_file_name(Path, Full),
    atomic_list_concat(Parts, /, Full).

route(To, [Part|From], Steps) :-
    (   From == []
    ->  Steps = To
    ;   To = [Part|Rest]
    ->  route(Rest, From, Steps)
    ;   findall('..', member(_, From), Steps, To)
    ).

%!  copy_file(+File, +To)
%!  copy_directory(+Folder, +To)
%   Makes a copy called To. A file goes into To if that is a folder.
copy_file(File, To) :-
    (   exists_directory(To)
    ->  file_base_name(File, Name),
        directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    read_file_to_codes(File, Bytes, [type(binary)]),
    setup_call_cleanup(open(Target, write, Stream, [type(binary)]),
                       maplist(put_byte(Stream), Bytes),
                       close(Stream)).

copy_directory(Folder, To) :-
    findall(Name-Path, entry(Folder, Name, Path), Entries),
    make_directory_path(To),
    forall(( member(Name-Path, Entries), directory_file_path(To, Name, Target) ),
           ( exists_directory(Path) -> copy_directory(Path, Target) ; copy_file(Path, Target) )).

%!  make_directory_path(+Folder)
%   Makes Folder, and the folders above it, where they are missing.
make_directory_path(Folder) :-
    (   exists_directory(Folder)
    ->  true
    ;   file_directory_name(Folder, Parent),
        make_directory_path(Parent),
        make_directory(Folder)
    ).

%!  delete_directory_contents(+Folder)
%!  delete_directory_and_contents(+Folder)
%   Deletes all that is in Folder, or Folder too. A link is deleted, not followed.
delete_directory_contents(Folder) :-
    forall(entry(Folder, _, Path), delete_directory_and_contents(Path)).

delete_directory_and_contents(Path) :-
    (   '$is_real_directory'(Path)
    ->  delete_directory_contents(Path),
        delete_directory(Path)
    ;   delete_file(Path)
    ).
