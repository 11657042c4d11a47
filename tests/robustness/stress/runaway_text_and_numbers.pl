% In 300 MB: atoms, strings and numbers that keep doubling run out.

main :-
    runs_out(grow(atom_concat, a)),
    runs_out(grow(string_concat, "a")),
    runs_out(grow([X, Y, Z]>>(Z is X << msb(Y)), 3)),
    runs_out(format(atom(_), "~*c", [1000000000000, 0'a])),
    runs_out(tab(1000000000000)),
    format(atom(Commas), "~*c", [8000000, 0',]),
    runs_out(split_string(Commas, ",", "", _)),
    runs_out(atomic_list_concat(_, ',', Commas)).

grow(Double, Value) :-
    call(Double, Value, Value, Doubled),
    grow(Double, Doubled).
