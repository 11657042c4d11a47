% ?- size([], N).
size(L, N) :- lenght(L, N).
