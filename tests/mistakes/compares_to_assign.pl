% ?- double(2, Y).
% ?- triple(2, Y).
double(X, Y) :- Y == X * 2.
triple(X, Y) :- Y =:= X * 3.
