:- table none/1, one/2, many/1, pair/3, best(_,max).
none(_) :- fail.
one(X, f(X, _)).
many(X) :- member(X, [1, 2.5, "three"]).
pair(f(g(A), B), A, B) :- member(A-B, [a-b]).
best(K, V) :- member(K-V, [a-1, a-3, a-2, b-f(1), b-f(2), b-f(0)]).
