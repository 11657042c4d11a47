% Noughts and crosses, solved by plain minimax and again with alpha-beta pruning.
line([A,B,C,_,_,_,_,_,_], A, B, C).
line([_,_,_,A,B,C,_,_,_], A, B, C).
line([_,_,_,_,_,_,A,B,C], A, B, C).
line([A,_,_,B,_,_,C,_,_], A, B, C).
line([_,A,_,_,B,_,_,C,_], A, B, C).
line([_,_,A,_,_,B,_,_,C], A, B, C).
line([A,_,_,_,B,_,_,_,C], A, B, C).
line([_,_,A,_,B,_,C,_,_], A, B, C).

other(x, o).
other(o, x).

play(P, [e|Rest], [P|Rest]).
play(P, [S|Rest], [S|After]) :- play(P, Rest, After).

has_won(P, Board) :- line(Board, P, P, P), !.

value(P, Board, -1) :- other(P, Q), has_won(Q, Board), !.
value(P, Board, V) :-
    findall(Next, play(P, Board, Next), Moves),
    ( Moves == [] -> V = 0 ; other(P, Q), best(Moves, Q, -2, V) ).

best([], _, V, V).
best([M|Ms], Q, Best, V) :- value(Q, M, W), Better is max(Best, -W), best(Ms, Q, Better, V).

pruned(P, Board, _, _, -1) :- other(P, Q), has_won(Q, Board), !.
pruned(P, Board, Alpha, Beta, V) :-
    findall(Next, play(P, Board, Next), Moves),
    ( Moves = [] -> V = 0 ; other(P, Q), bounded(Moves, Q, Alpha, Beta, V) ).

bounded([], _, Alpha, _, Alpha).
bounded([M|Ms], Q, Alpha, Beta, V) :-
    A is -Beta, B is -Alpha, pruned(Q, M, A, B, W), Score is -W,
    (   Score >= Beta -> V = Score
    ;   Score > Alpha -> bounded(Ms, Q, Score, Beta, V)
    ;   bounded(Ms, Q, Alpha, Beta, V)
    ).

main :- Empty = [e,e,e,e,e,e,e,e,e],
        value(x, Empty, V),
        ( between(1, 10, _), pruned(x, Empty, -2, 2, _), fail
        ; pruned(x, Empty, -2, 2, W), write(V/W), nl ).
