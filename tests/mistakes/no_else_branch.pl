% ?- report(0).
% ?- first((a, b), X).
report(X) :- ( X > 0 -> write(plus) ), nl.
first([H|_], H).
