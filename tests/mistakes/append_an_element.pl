% ?- rev([1, 2], R).
rev([], []).
rev([H|T], R) :- rev(T, Back), append(Back, H, R).
