% Finding one's way among files from the prompt, and changing them in an editor.

:- module(shell, [ls/0, ls/1, cd/0, cd/1, pwd/0, edit/0, edit/1]).

%!  ls
%!  ls(+Pattern)
%   Lists the working folder, another folder, or the files that match Pattern.
ls :-
    ls('.').

ls(Pattern) :-
    matching(Pattern, Paths),
    (   Paths = [Folder],
        exists_directory(Folder)
    ->  directory_files(Folder, All),
        exclude([Name]>>sub_atom(Name, 0, _, _, '.'), All, Names)
    ;   Folder-Names = '.'-Paths
    ),
    maplist(marked(Folder), Names, Marked),
    in_columns(Marked).

matching(Pattern, Paths) :-
    (   compound(Pattern)
    ->  absolute_file_name(Pattern, Text)
    ;   Text = Pattern
    ),
    expand_file_name(Text, Found),
    include([Path]>>access_file(Path, exist), Found, Paths),
    (   Paths == []
    ->  print_message(warning, format("~w does not exist", [Pattern])),
        fail
    ;   true
    ).

marked(Folder, Name, Marked) :-
    directory_file_path(Folder, Name, Path),
    (   exists_directory(Path)
    ->  atom_concat(Name, /, Marked)
    ;   Marked = Name
    ).

in_columns(Names) :-
    maplist(atom_length, Names, Lengths),
    max_list([1|Lengths], Longest),
    Width is Longest + 2,
    length(Names, Count),
    Rows is ceiling(Count / max(1, 76 // Width)),
    forall(between(1, Rows, Row),
           (   with_output_to(string(Line),
                              forall(( nth1(At, Names, Name), (At - Row) mod Rows =:= 0 ),
                                     ( format(string(Padded), "~w~t~*|", [Name, Width]),
                                       write(Padded)
                                     ))),
               split_string(Line, "", " ", [Trimmed]),
               print_message(information, format("~w", [Trimmed]))
           )).

%!  cd
%!  cd(+Folder)
%   Makes Folder, or the home folder, the working folder.
cd :-
    cd(~).

cd(Folder) :-
    matching(Folder, Paths),
    Paths = [Path|_],
    working_directory(_, Path).

%!  pwd
%   Shows the working folder.
pwd :-
    working_directory(Folder, Folder),
    print_message(information, format("~w", [Folder])).

%!  edit
%!  edit(+What)
%   Opens the first loaded file, a file, file(NewFile), or the file of Name or Name/Arity, in the
%   editor that VISUAL or EDITOR names. Afterwards it runs make/0.
edit :-
    (   source_file(File),
        exists_file(File)
    ->  edit_at(File, 1)
    ;   print_message(warning, format("No file is loaded. For a new one, use edit(file('name.pl'))", [])),
        fail
    ).

edit(What) :-
    must_be(nonvar, What),
    (   place(What, File, Line)
    ->  edit_at(File, Line)
    ;   print_message(warning,
                      format("~q is no file or predicate. For a new file, use edit(file('name.pl'))", [What])),
        fail
    ).

place(file(Name), File, 1) :-
    absolute_file_name(Name, File).
place(Name, File, 1) :-
    atomic(Name),
    absolute_file_name(Name, File, [file_type(prolog), access(read), file_errors(fail)]).
place(What, File, Line) :-
    ( What = Name/Arity -> true ; Name = What ),
    atom(Name),
    current_predicate(user:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(user:Head, file(File)),
    predicate_property(user:Head, line_count(Line)).

% The file's name goes by way of the environment, so that the shell reads none of it as a command.
edit_at(File, Line) :-
    prolog_to_os_filename(File, Path),
    editor(Editor),
    (   current_prolog_flag(windows, true)
    ->  format(string(Command), '~w "%HORNBOOK_FILE%"', [Editor])
    ;   file_base_name(Editor, Name),
        memberchk(Name, [vi, vim, nvim, nano, emacs, emacsclient, micro, gedit])
    ->  format(string(Command), '~w +~d "$HORNBOOK_FILE"', [Editor, Line])
    ;   format(string(Command), '~w "$HORNBOOK_FILE"', [Editor])
    ),
    setup_call_cleanup(setenv('HORNBOOK_FILE', Path), shell(Command, Status), unsetenv('HORNBOOK_FILE')),
    (   Status =:= 0
    ->  make
    ;   print_message(warning, format("The editor ~w failed. Name another in EDITOR", [Editor])),
        fail
    ).

editor(Editor) :-
    (   member(Variable, ['VISUAL', 'EDITOR']),
        getenv(Variable, Editor),
        Editor \== ''
    ->  true
    ;   current_prolog_flag(windows, true)
    ->  Editor = notepad
    ;   shell('command -v nano >/dev/null')
    ->  Editor = nano
    ;   Editor = vi
    ).
