% ?- true.
double(Number, Twice) :- Twice is Nubmer * 2.
