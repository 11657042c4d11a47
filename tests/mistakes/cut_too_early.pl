% ?- sign(-1, minus).
sign(_, S) :- !, S = plus.
sign(N, minus) :- N < 0.
