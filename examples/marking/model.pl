% The model solution.

route(Town, Town, [Town]).
route(From, To, [From|Rest]) :-
    road(From, Next, _),
    route(Next, To, Rest).

distance([_], 0).
distance([From, Next|Rest], Total) :-
    road(From, Next, First),
    distance([Next|Rest], Others),
    Total is First + Others.

backwards(List, Reversed) :-
    backwards(List, [], Reversed).

backwards([], Reversed, Reversed).
backwards([First|Rest], Seen, Reversed) :-
    backwards(Rest, [First|Seen], Reversed).
