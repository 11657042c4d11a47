% ?- area(1, A).
area(R, A) :- A is _Pi * R * R.
