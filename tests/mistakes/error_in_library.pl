% ?- biggest([1, two], M).
biggest(L, M) :- max_list(L, M).
