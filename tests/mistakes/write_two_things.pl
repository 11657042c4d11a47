% ?- show(5).
% ?- both(a, b).
show(X) :- write('Total: ', X).
both(X, Y) :- format("~w ~w", X, Y).
