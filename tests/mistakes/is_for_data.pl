% ?- digits(X).
% ?- is_tom(1).
digits(X) :- X is [1, 2, 3].
is_tom(X) :- X =:= tom.
