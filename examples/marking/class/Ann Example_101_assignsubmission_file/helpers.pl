backwards(List, Reversed) :-
    backwards(List, [], Reversed).

backwards([], Reversed, Reversed).
backwards([First|Rest], Seen, Reversed) :-
    backwards(Rest, [First|Seen], Reversed).
