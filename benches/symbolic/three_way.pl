% A function with three recursive calls in its arguments, and quicksort: guards without cuts, and with.
descend(X, Y, Z, Z) :- X =< Y.
descend(X, Y, Z, Result) :-
    X > Y, X1 is X - 1, descend(X1, Y, Z, A), Y1 is Y - 1, descend(Y1, Z, X, B),
    Z1 is Z - 1, descend(Z1, X, Y, C), descend(A, B, C, Result).

quicksort([], Sorted, Sorted).
quicksort([Pivot|Xs], Sorted, Rest) :-
    divide(Xs, Pivot, Small, Large), quicksort(Large, Later, Rest), quicksort(Small, Sorted, [Pivot|Later]).

divide([X|Xs], Pivot, [X|Small], Large) :- X =< Pivot, !, divide(Xs, Pivot, Small, Large).
divide([X|Xs], Pivot, Small, [X|Large]) :- divide(Xs, Pivot, Small, Large).
divide([], _, [], []).

main :-
    findall(X, ( between(1, 200, I), X is I * I * 37 mod 1009 ), Numbers),
    (   between(1, 1200, _), quicksort(Numbers, _, []), fail
    ;   descend(24, 16, 8, Result), write(Result), nl
    ).
