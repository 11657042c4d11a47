% Counts the rows that hold 1 to 11 twice each, with N places between the two Ns,
% and the first 1 in the first five places.
:- use_module(library(clpfd)).

pairs(0, []) :- !.
pairs(N, [First, Second|Places]) :- Second #= First + N + 1, M is N - 1, pairs(M, Places).

main :-
    length(Places, 22), Places ins 1..22, pairs(11, Places), all_different(Places),
    append(_, [One, _], Places), One #=< 5,
    findall(x, labeling([ff], Places), Rows), length(Rows, Count), write(Count), nl.
