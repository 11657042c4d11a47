link(york, leeds).

reach(A, C) :- reach(A, B), link(B, C).
reach(A, B) :- link(A, B).

fare(From, Pounds) :-
    Pounds is Miles / 4,
    miles(From, Miles).

miles(york, 24).
