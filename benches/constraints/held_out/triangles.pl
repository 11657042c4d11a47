% Two-colourings of the edges among seven points with few one-coloured triangles.
:- use_module(library(clpfd)).

edges([], []).
edges([Pair|Pairs], [Pair-_|Edges]) :- edges(Pairs, Edges).
colours([], []).
colours([_-C|Edges], [C|Cs]) :- colours(Edges, Cs).
alike([], _, 0).
alike([t(I,J,K)|Ts], Edges, Same + Sum) :-
    memberchk(I/J-A, Edges), memberchk(I/K-B, Edges), memberchk(J/K-C, Edges),
    (A #= B #/\ B #= C) #<==> Same, alike(Ts, Edges, Sum).

main :-
    findall(I/J, (between(1, 7, J), between(1, J, I), I < J), Pairs), edges(Pairs, Edges),
    colours(Edges, Cs), Cs ins 0..1, Cs = [0|_],
    findall(t(I,J,K), (member(I/J, Pairs), between(J, 7, K), J < K), Ts),
    alike(Ts, Edges, Sum), Sum #=< 4,
    findall(x, label(Cs), All), length(All, Count), write(Count), nl.
