% ?- sum([1, 2, 3], N).
sum([], 0).
sum([H, T], N) :- sum(T, M), N is M + H.
