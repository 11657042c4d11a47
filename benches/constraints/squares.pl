% Packings of squares in a rectangle: disjunctions of inequalities.
:- use_module(library(clpfd)).

placed([], _, _, [], []).
placed([S|Sizes], W, H, [sq(X,Y,S)|Squares], [X,Y|Vs]) :-
    MostX is W - S, MostY is H - S, [X] ins 0..MostX, [Y] ins 0..MostY,
    placed(Sizes, W, H, Squares, Vs), clear(Squares, X, Y, S).
clear([], _, _, _).
clear([sq(U,V,T)|Squares], X, Y, S) :-
    X + S #=< U #\/ U + T #=< X #\/ Y + S #=< V #\/ V + T #=< Y,
    clear(Squares, X, Y, S).

main :-
    placed([6,5,4,3,2], 11, 9, _, Vs), findall(x, label(Vs), A), length(A, Few),
    placed([6,5,5,4,4,3], 14, 10, _, Ws), findall(x, label(Ws), B), length(B, Many),
    write(Few-Many), nl.
