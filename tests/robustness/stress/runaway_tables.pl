% In 200 MB: endless answers and endless calls run out, and tabling works afterwards.

:- table natural/1, climb/1, fibonacci/2.

main :-
    runs_out(( natural(_), fail )),
    runs_out(climb(0)),
    fibonacci(80, 23416728348467685).

natural(0).
natural(N) :- natural(M), N is M + 1.

climb(N) :- M is N + 1, climb(M).

fibonacci(N, N) :- N < 2.
fibonacci(N, F) :- N >= 2, A is N - 1, B is N - 2, fibonacci(A, X), fibonacci(B, Y), F is X + Y.
