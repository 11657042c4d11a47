% ?- visit(york).
visit(Town) :- \+ seen(Town), assertz(seen(Town)).
