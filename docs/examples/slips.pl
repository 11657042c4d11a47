parent(ann, bob).
grandparent(X, Z) :- parnet(X, Y), parent(Y, Z).
child(X) :- parent(_, X.
