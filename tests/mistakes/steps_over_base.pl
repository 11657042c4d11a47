% ?- down(7, L).
down(0, []).
down(N, [N|T]) :- M is N - 2, down(M, T), true, length(T, _).
