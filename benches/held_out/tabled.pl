% Dynamic programming by tabling: edit distance, and a knapsack.
:- table distance/3, worth/3.

letter(1, I, L) :- L is (I * I * 7 + 3) mod 5.
letter(2, I, L) :- L is (I * I * I + I) mod 6.

distance(0, J, J) :- !.
distance(I, 0, I) :- !.
distance(I, J, D) :-
    I1 is I - 1, J1 is J - 1,
    distance(I1, J, Drop), distance(I, J1, Add), distance(I1, J1, Swap),
    letter(1, I, A), letter(2, J, B),
    ( A =:= B -> Cost = 0 ; Cost = 1 ),
    D is min(min(Drop, Add) + 1, Swap + Cost).

item(I, Weight, Value) :- Weight is I * 37 mod 23 + 3, Value is I * 53 mod 41 + 1.

worth(0, _, 0) :- !.
worth(I, Room, Best) :-
    item(I, Weight, Value), J is I - 1, worth(J, Room, Without),
    (   Weight =< Room
    ->  Left is Room - Weight, worth(J, Left, Rest), Best is max(Without, Rest + Value)
    ;   Best = Without
    ).

main :- distance(300, 300, D), worth(150, 700, W), write(D/W), nl.
