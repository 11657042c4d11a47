:- dynamic seen/1.
visit(X) :- \+ seen(X), assertz(counted(X)), counted(X), last(X, _), findall(Y, neighbor(X, Y), _).
neighbour(a, b).
