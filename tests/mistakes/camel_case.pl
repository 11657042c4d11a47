% ?- go.
is_even(0).
go :- isEven(0).
