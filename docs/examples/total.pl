total([X|Xs], Sum) :-
    total(Xs, Rest),
    Sum is X + Rest.
