% ?- phrase(count(N), [1]).
% ?- phrase(pet, [the, cat]).
% ?- phrase(greeting, [hello]).
count(X) --> [X], number(X).
pet --> the, [cat].
greeting --> "hello".
