% ?- go(F).
fact(0, 1).
go(F) :- N = 1, fact(N - 1, F).
