% Rows in which a fixed number of neighbours rise and are equal: counted comparisons.
:- use_module(library(clpfd)).

counts([_], 0, 0).
counts([A,B|Vs], Rise + Rises, Tie + Ties) :-
    A #< B #<==> Rise, A #= B #<==> Tie, counts([B|Vs], Rises, Ties).
total([], 0).
total([V|Vs], V + Sum) :- total(Vs, Sum).

main :-
    length(Vs, 9), Vs ins 1..5, counts(Vs, Rises, Ties), Rises #= 5, Ties #= 1,
    total(Vs, Sum), Sum #= 28,
    findall(x, label(Vs), All), length(All, Count), write(Count), nl.
