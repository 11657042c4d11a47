% ?- last_of([a, b], X).
last_of([X], X).
last_of(Xs, X) :- last_of([_|Xs], X).
