% A machine whose state is kept in the database: assert and retract in a loop.
:- dynamic(holds/2).
:- dynamic(steps/1).

line(1, jump_if_zero(a, 7)).
line(2, copy(a, b)).
line(3, add(b, total)).
line(4, decrease(a)).
line(5, remainder(total, 9973)).
line(6, jump(1)).
line(7, stop).

set(Register, Value) :- retractall(holds(Register, _)), assertz(holds(Register, Value)).

run(Line) :-
    line(Line, Order), retract(steps(N)), M is N + 1, asserta(steps(M)),
    ( Order == stop -> true ; obey(Order, Line, Next), !, run(Next) ).

obey(jump(To), _, To).
obey(jump_if_zero(R, To), Line, Next) :- ( holds(R, 0) -> Next = To ; Next is Line + 1 ).
obey(copy(From, To), Line, Next) :- holds(From, X), set(To, X), Next is Line + 1.
obey(add(From, To), Line, Next) :- holds(From, X), holds(To, Y), Z is X + Y, set(To, Z), Next is Line + 1.
obey(decrease(R), Line, Next) :- retract(holds(R, X)), Y is X - 1, assertz(holds(R, Y)), Next is Line + 1.
obey(remainder(R, By), Line, Next) :- holds(R, X), Y is X mod By, set(R, Y), Next is Line + 1.

main :- assertz(steps(0)), set(a, 30000), set(total, 0), run(1), holds(total, Total), write(Total), nl.
