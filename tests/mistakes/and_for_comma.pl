% ?- true.
tall(X) :- height(X, H) and H > 180.
