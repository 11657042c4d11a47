% ?- true.
pair(List1, List2) :- length(List1, 2).
