% ?- true.
loop(I) :- I < 5, ( I > 0 -> I is 1 + I ; true ).
