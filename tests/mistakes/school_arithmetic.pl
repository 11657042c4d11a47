twice(X, Y) :- Y is 2X.
next(X, Y) :- Y is 2(X + 1).
half(X) :- X = .5.
small(X) :- X ≤ 3.
less(X, Y) :- Y is X – 1.
bump(X) :- X += 1.
female(X) :- !male(X).
