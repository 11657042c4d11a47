% In 100 MB: long atoms that are dropped at once are reclaimed, though few calls are made.

main :-
    long_atom(1000000, Atom),
    forall(between(1, 400, N), ( atom_concat(Atom, N, Longer), atom(Longer) )).
