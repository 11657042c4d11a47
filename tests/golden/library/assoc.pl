put_key(Key, Before, After) :- put_assoc(Key, Before, v, After).
del_key(Key, Before, After) :- del_assoc(Key, Before, _, After).
grown(Keys, Assoc) :- empty_assoc(Empty), foldl(put_key, Keys, Empty, Assoc).

% The numbers 1 to 100, in an order that depends on Step.
scrambled(Step, Keys) :- findall(Key, (between(1, 100, N), Key is N * Step mod 101), Keys).
del_checked(Key, Before, After) :- del_key(Key, Before, After), is_assoc(After).
