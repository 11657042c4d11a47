put_key(Key, Before, After) :- rb_insert(Before, Key, v, After).
del_key(Key, Before, After) :- rb_delete(Before, Key, After), is_rbtree(After).
grown(Keys, Tree) :- rb_new(Empty), foldl(put_key, Keys, Empty, Tree).
sample(Tree) :- list_to_rbtree([b-2, a-1, c-3], Tree).
% The numbers 1 to 100, in an order that depends on Step.
scrambled(Step, Keys) :- findall(Key, (between(1, 100, N), Key is N * Step mod 101), Keys).
