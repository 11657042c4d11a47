% ?- married(ann, cy).
married(ann, bob).
married(X, Y) :- married(Y, X).
