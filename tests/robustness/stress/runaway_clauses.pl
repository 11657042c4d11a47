% In 1400 MB: asserts without end run out, and retracting gives the memory back.

:- dynamic fact/1.

main :-
    long_atom(1000000, Atom),
    atom_string(Atom, String),
    runs_out(( repeat, assertz(fact(String)), fail )),
    retractall(fact(_)),
    assertz(fact(String)).
