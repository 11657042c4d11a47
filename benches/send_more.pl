% SEND + MORE = MONEY by testing all 100,000,000 rows of digits.
digit(0). digit(1). digit(2). digit(3). digit(4).
digit(5). digit(6). digit(7). digit(8). digit(9).

distinct_digits([]).
distinct_digits([Digit|Digits]) :- absent(Digits, Digit), distinct_digits(Digits).

absent([], _).
absent([Other|Others], Digit) :- Digit =\= Other, absent(Others, Digit).

value([], Value, Value).
value([Digit|Digits], Before, Value) :- Next is Before * 10 + Digit, value(Digits, Next, Value).

solution([S,E,N,D,M,O,R,Y]) :-
    digit(S), digit(E), digit(N), digit(D), digit(M), digit(O), digit(R), digit(Y),
    S > 0, M > 0,
    distinct_digits([S,E,N,D,M,O,R,Y]),
    value([S,E,N,D], 0, Send), value([M,O,R,E], 0, More), value([M,O,N,E,Y], 0, Money),
    Send + More =:= Money.

main :- findall(Digits, solution(Digits), All), write(All), nl.
