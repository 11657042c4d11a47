% In 1400 MB: atoms that are all kept run out, and are reclaimed once the error is caught.

main :-
    long_atom(4000000, Atom),
    runs_out(hoard(Atom, [])),
    atom_concat(Atom, a, Another),
    assertz(kept(Another)).

hoard(Atom, Atoms) :-
    atom_concat(Atom, x, Longer),
    hoard(Longer, [Longer|Atoms]),
    Atoms \== none.
