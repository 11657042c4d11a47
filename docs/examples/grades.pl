score(ann, 71).
score(bob, 38).

grade(Name, pass) :- score(Name, Points), Points >= 40, !.
grade(_, fail).

is_top(Name) :- score(Name, 71).
