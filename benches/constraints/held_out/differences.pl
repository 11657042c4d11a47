% Triangles of different numbers, each the difference of the two above it.
:- use_module(library(clpfd)).

rows([_], []).
rows([A,B|Row], Cells) :- below([A,B|Row], Next), rows(Next, Later), append(Next, Later, Cells).
below([_], []).
below([A,B|Row], [D|Ds]) :- [D] ins 1..16, A + D #= B #\/ B + D #= A, below([B|Row], Ds).

main :-
    length(Top, 5), Top ins 1..16, rows(Top, Rest), append(Top, Rest, Cells), all_different(Cells),
    findall(x, label(Cells), All), length(All, Count), write(Count), nl.
