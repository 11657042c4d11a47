% ?- route(leeds, rome).
% ?- route(leeds, Town), Town == rome.
road(leeds, york).
road(york, hull).
road(hull, leeds).
route(A, B) :- road(A, B).
route(A, C) :- road(A, B), route(B, C).
