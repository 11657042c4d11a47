report(X) :-
    write(X).
    nl.
  shown(X) :- report(X).
  number(one).
