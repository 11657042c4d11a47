% ?- cost(C).
double(X, Y) :- Y is X * 2.
price(4).
cost(Cost) :-
    double(Price, Cost),
    price(Price).
