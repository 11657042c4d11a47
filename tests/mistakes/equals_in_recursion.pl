% ?- count(3).
count(0).
count(N) :- N > 0, M = N - 1, count(M).
