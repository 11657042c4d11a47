portray(secret(_)) :- write('<hidden>').
