% Numbers of different digits whose first digits make multiples: remainders.
:- use_module(library(clpfd)).

multiples([], _, _).
multiples([D|Ds], Before, N) :-
    [Value] ins 0..9999999, Value #= 10 * Before + D, Value rem N #= 0,
    M is N + 1, multiples(Ds, Value, M).

main :-
    length(Ds, 7), Ds ins 0..9, multiples(Ds, 0, 1),
    findall(x, (between(1, 6, _), label(Ds)), All), length(All, Count), write(Count), nl.
