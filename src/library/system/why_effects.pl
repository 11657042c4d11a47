% For why/1: whether running a goal again could read or change anything.

:- module('$why_effects', ['$lasting_effect'/3, '$own_home'/3]).

% Some term in the goal, or in a clause that it could reach, names a predicate that has an effect.
'$lasting_effect'(Module, Goal, Effect) :-
    empty_assoc(Seen),
    effect_among([Module:Goal], Seen, Effect).

effect_among([Module:Term|Terms], Seen0, Effect) :-
    findall(Name/Arity, ( sub_term(Part, Term), name_and_arity(Part, Name, Arity) ), Found),
    sort(Found, Named),
    (   member(Name/Arity, Named),
        has_effect(Name, Least),
        Arity >= Least,
        \+ own_predicate(Module, Name, _)
    ->  Effect = Name
    ;   foldl(add_bodies(Module), Named, Seen0-Terms, Seen-More),
        effect_among(More, Seen, Effect)
    ).

name_and_arity(Term, Name, Arity) :-
    (   atom(Term)
    ->  Name = Term,
        Arity = 0
    ;   compound(Term),
        compound_name_arity(Term, Name, Arity)
    ).

% Of any arity, since a closure may be given more arguments.
add_bodies(Module, Name/_, Seen0-Terms, Seen-More) :-
    (   get_assoc(Module:Name, Seen0, _)
    ->  Seen-More = Seen0-Terms
    ;   put_assoc(Module:Name, Seen0, seen, Seen),
        findall(Home:Body,
                ( own_predicate(Module, Name, Home:Head), clause(Home:Head, Body), Body \== true ),
                More, Terms)
    ).

own_predicate(Module, Name, Home:Head) :-
    current_predicate(Name, Module:Head),
    '$own_home'(Module, Head, Home).

% The program defines this predicate, in the module Home.
'$own_home'(Module, Head, Home) :-
    (   predicate_property(Module:Head, imported_from(Home))
    ->  predicate_property(Home:Head, file(_))
    ;   predicate_property(Module:Head, interpreted),
        Home = Module
    ).

% has_effect(+Name, -Least): with at least this many arguments.
has_effect(Name, 0) :-
    memberchk(Name, [assert, asserta, assertz, retract, retractall, abolish, erase, recorda,
                     recordz, nb_setval, gensym, consult, ensure_loaded, set_prolog_flag, halt,
                     get_char, get_code, get_single_char, read_term, read_line_to_string,
                     read_line_to_codes, readln, random_between, random_member,
                     random_permutation, random_float, random_select, random_subseq, randseq,
                     randset, maybe, set_random, setrand, delete_file, rename_file, copy_file,
                     make_directory, delete_directory, csv_write_file, read_stream_to_codes, told,
                     load_files, reconsult, nb_linkval, nb_delete, setenv, unsetenv, shell]).
has_effect(Name, 1) :-
    memberchk(Name, [read, get, get0, get_byte, skip, see, tell, close, random, set_output, nl]).
has_effect(Name, 2) :-
    memberchk(Name, [write, writeln, writeq, print, put_char, put_byte, read_string, tab,
                     put, put_code, write_canonical, portray_clause]).
has_effect(Name, 3) :-
    memberchk(Name, [open, flag, op, format, write_term]).
