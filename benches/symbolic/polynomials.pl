% Powers of a polynomial in three variables, kept as nested lists of terms in order.
add(in(V, As), in(V, Bs), in(V, Cs)) :- !, add_terms(As, Bs, Cs).
add(in(V, As), in(W, Bs), in(V, Cs)) :- precedes(V, W), !, add_constant(As, in(W, Bs), Cs).
add(Other, in(V, Bs), in(V, Cs)) :- !, add_constant(Bs, Other, Cs).
add(in(V, As), Number, in(V, Cs)) :- !, add_constant(As, Number, Cs).
add(A, B, C) :- C is A + B.

add_terms([], Terms, Terms) :- !.
add_terms(Terms, [], Terms) :- !.
add_terms([t(E, A)|As], [t(E, B)|Bs], [t(E, C)|Cs]) :- !, add(A, B, C), add_terms(As, Bs, Cs).
add_terms([t(E, A)|As], [t(F, B)|Bs], [t(E, A)|Cs]) :- E < F, !, add_terms(As, [t(F, B)|Bs], Cs).
add_terms(As, [Term|Bs], [Term|Cs]) :- add_terms(As, Bs, Cs).

add_constant([t(0, A)|Terms], B, [t(0, C)|Terms]) :- !, add(A, B, C).
add_constant(Terms, B, [t(0, B)|Terms]).

multiply(in(V, As), in(V, Bs), in(V, Cs)) :- !, multiply_terms(As, Bs, Cs).
multiply(in(V, As), in(W, Bs), in(V, Cs)) :- precedes(V, W), !, scale(As, t(0, in(W, Bs)), Cs).
multiply(Other, in(V, Bs), in(V, Cs)) :- !, scale(Bs, t(0, Other), Cs).
multiply(in(V, As), Number, in(V, Cs)) :- !, scale(As, t(0, Number), Cs).
multiply(A, B, C) :- C is A * B.

multiply_terms([], _, []).
multiply_terms([Term|As], Bs, Cs) :- scale(Bs, Term, Part), multiply_terms(As, Bs, Rest), add_terms(Part, Rest, Cs).

scale([], _, []).
scale([t(E, A)|As], t(F, B), [t(G, C)|Cs]) :- G is E + F, multiply(A, B, C), scale(As, t(F, B), Cs).

precedes(x, y).
precedes(x, z).
precedes(y, z).

power(0, _, 1) :- !.
power(N, P, Q) :- N mod 2 =:= 0, !, M is N // 2, power(M, P, Root), multiply(Root, Root, Q).
power(N, P, Q) :- M is N - 1, power(M, P, Rest), multiply(P, Rest, Q).

main :-
    add(in(x, [t(0, 1), t(1, 1)]), in(y, [t(1, 1)]), Half), add(Half, in(z, [t(1, 1)]), P),
    ( between(1, 40, _), power(12, P, _), fail ; power(12, P, in(_, Terms)), length(Terms, N), write(N), nl ).
