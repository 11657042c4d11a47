% Makes a dry run of each documented/2 predicate, as why/1 would, on arguments that name
% real files, clauses, flags and streams. All that can be seen must stay the same.

:- module(harmless_why, [sweep/0]).

:- use_module(library(why)).

:- dynamic user:fact/1.
user:fact(1).

sweep :-
    open('notes/a.pl', read, _, [alias(in)]),
    open('notes/log', write, _, [alias(out)]),
    nb_setval(kept, box(0)),
    flag(kept, _, 7),
    recordz(kept, 1),
    % The comparison does notice a change.
    state(Start),
    assertz(user:fact(2)),
    \+ state(Start),
    findall(Name/Arity, documented(Name, Arity), All),
    include(is_refused, All, Refused),
    subtract([copy_directory/2, gensym/2, consult/1, random/1, write/2, read/1], Refused, []),
    \+ member(append/3, Refused),
    read(Line),
    write(Line).

documented(Name, Arity) :-
    user:documented(Text, Arity),
    atom_string(Name, Text),
    Name \== why.
documented(Name, 0) :-
    member(Name, [halt, abort, make, told, seen, trace, debug, abolish_all_tables, run_tests]).

is_refused(Name/Arity) :-
    findall(Goal, goal(Name, Arity, Goal), Goals),
    state(Before),
    include(dry_run_is_refused, Goals, Refused),
    (   state(Before)
    ->  Refused \== []
    ;   format(user_error, "~q left a trace~n", [Name/Arity]),
        fail
    ).

dry_run_is_refused(Goal) :-
    Limited = call_with_time_limit(0.05, call_with_inference_limit(user:Goal, 2000, _)),
    catch(catch(( why:dry_run(Limited), fail ), _, fail), '$refused'(_), true).

% Every pair of values in the first two places, and the same one in the rest.
goal(Name, Arity, Goal) :-
    length(Arguments, Arity),
    (   Arguments = [First, Second|Others]
    ->  value(First),
        value(Second),
        (   Others == []
        ->  true
        ;   member(Value, [_, [], kept]),
            maplist(copy_term(Value), Others)
        )
    ;   maplist(value, Arguments)
    ),
    Goal =.. [Name|Arguments].

value(Value) :-
    member(Value, [_, 1, kept, notes, 'notes/a.pl', 'notes/empty', fact(_), fact/1, in, out]).
value(Box) :-
    nb_getval(kept, Box).

state([Files, Facts, Flags, Operators, Globals, Streams, Records, Count, Random, Sources, Here]) :-
    findall(Path-Size,
            ( directory_member('.', Path, [recursive(true)]), size_file(Path, Size) ),
            Files),
    findall(X, user:fact(X), Facts),
    findall(Flag-Value, current_prolog_flag(Flag, Value), Flags),
    findall(op(P, T, N), current_op(P, T, N), Operators),
    findall(Box, nb_getval(kept, Box), Globals),
    findall(S-At, ( stream_property(S, mode(_)), character_count(S, At) ), Streams),
    findall(Key-Term, recorded(Key, Term), Records),
    flag(kept, Count, Count),
    getrand(Random),
    findall(File, source_file(File), Sources),
    working_directory(Here, Here),
    \+ tracing.
