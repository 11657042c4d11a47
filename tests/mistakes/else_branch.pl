% ?- grade(10, G).
grade(N, G) :-
    (   N >= 50
    ->  G = pass
    ;   N > 40,
        G = resit
    ).
