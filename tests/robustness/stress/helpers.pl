% What the stress programs share.

% Goal ends in a resource error, and there is room to work afterwards.
runs_out(Goal) :-
    catch(( Goal -> Outcome = succeeded ; Outcome = failed ), error(Outcome, _), true),
    assertion(Outcome = resource_error(_)),
    numlist(1, 100000, Numbers),
    atomic_list_concat(Numbers, Atom),
    atom_length(Atom, 488895).

% Goal does not end by itself, and a time limit stops it.
is_stopped(Goal) :-
    catch(( call_with_time_limit(0.05, Goal) -> Ball = succeeded ; Ball = failed ), Ball, true),
    assertion(Ball == time_limit_exceeded).

long_atom(Length, Atom) :-
    format(atom(Atom), "~`at~*|", [Length]).

% A term of Levels + 1 compounds that unfolds to 2^Levels leaves.
doubled(Levels, Name, Leaf, Term) :-
    (   Levels =:= 0
    ->  Term = Leaf
    ;   Fewer is Levels - 1,
        doubled(Fewer, Name, Leaf, Half),
        Term =.. [Name, Half, Half]
    ).
