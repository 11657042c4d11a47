adult(Age) :- Age => 18.
small(X) :- X == 1 || X == 2.
sign(X) :- if X > 0 then write(plus).
city(new york).
twice(X) : - once(X).
likes(Mary, tea).
first(X) :- likes(X, _),
second(X) :- likes(_, X).
even(X) :- 0 =:= X % 2.
odd(1).
