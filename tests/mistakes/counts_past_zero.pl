% ?- halves(7, 0, Count).
halves(0, Count, Count) :- !.
halves(N, Before, Count) :-
    M is N - 2,
    After is Before + 1,
    halves(M, After, Count).
