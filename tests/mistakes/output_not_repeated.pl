% ?- go.
go :- write(hello), nl, 1 > 2.
