% TO + GO = OUT, by generate and test.
puzzle(T, O, G, U) :-
    between(1, 9, T),
    between(1, 9, O),
    between(1, 9, G),
    between(0, 9, U),
    2 * O mod 10 =:= T,
    10*T + O + 10*G + O =:= 100*O + 10*U + T.
