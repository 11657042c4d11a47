% ?- pick(Colour).
colour(red).
pick(Colour) :- repeat, colour(Colour), Colour == green, !.
