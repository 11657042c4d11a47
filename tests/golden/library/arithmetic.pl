:- arithmetic_function(twice/1).
:- arithmetic_function(ten/0).

twice(X, Y) :- Y is 2 * X.
ten(10).

mixed(X, Y) :- Y is twice(X + 1) + ten.
is_big(X) :- twice(twice(X)) > ten.
