% ?- all_even([2, 3]).
even(X) :- X mod 2 =:= 0.
all_even(List) :- forall(member(X, [2]), even(X)), maplist(even, List).
