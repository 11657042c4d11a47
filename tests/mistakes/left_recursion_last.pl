% ?- above(Who, cy).
boss(ann, bob).
boss(bob, cy).
above(X, Y) :- boss(X, Y).
above(X, Z) :- above(X, Y), boss(Y, Z).
