% ?- cost(Cost).
% ?- twice(N, Four), price(N).
% ?- twice(N, 8).
% ?- uses(3).
double(X, Y) :- Y is X * 2.
twice(X, Z) :- double(X, Y), double(Y, Z).
price(4).
cost(Cost) :- twice(Price, Cost), write(Price), price(Price).

code([5, Middle]) :- Middle > 7.
uses(Key) :- code(All), member(Key, All).
