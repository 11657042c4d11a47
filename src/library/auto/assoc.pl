% Association lists: maps from keys to values, held in AVL trees.
%
% A tree is `t` or t(Key, Value, Lean, Left, Right). Lean is < when the left
% side is one level deeper, > when the right side is, and - when they are level.

:- module(assoc,
          [ empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, gen_assoc/3,
            put_assoc/4, del_assoc/4, del_min_assoc/4, del_max_assoc/4,
            min_assoc/3, max_assoc/3, list_to_assoc/2, ord_list_to_assoc/2,
            assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2,
            map_assoc/2, map_assoc/3
          ]).

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

%!  empty_assoc(?Assoc)
%   Assoc has no keys.
empty_assoc(t).

%!  is_assoc(@Term)
%   Term is a well-formed association list.
is_assoc(Term) :-
    balanced_depth(Term, _),
    assoc_to_keys(Term, Keys),
    ground(Keys),
    is_ordset(Keys).

balanced_depth(Tree, Depth) :-
    nonvar(Tree),
    (   Tree == t
    ->  Depth = 0
    ;   Tree = t(_, _, Lean, Left, Right),
        balanced_depth(Left, LeftDepth),
        balanced_depth(Right, RightDepth),
        Difference is RightDepth - LeftDepth,
        lean(Difference, Expected),
        Lean == Expected,
        Depth is max(LeftDepth, RightDepth) + 1
    ).

lean(-1, <).
lean(0, -).
lean(1, >).

%!  get_assoc(+Key, +Assoc, ?Value)
%   Assoc maps Key to Value.
get_assoc(Key, Tree, Value) :-
    (   nonvar(Tree),
        Tree = t(K, V, _, Left, Right)
    ->  compare(Order, Key, K),
        (   Order == (=)
        ->  Value = V
        ;   Order == (<)
        ->  get_assoc(Key, Left, Value)
        ;   get_assoc(Key, Right, Value)
        )
    ;   Tree \== t,
        not_a_tree(Tree)
    ).

not_a_tree(Term) :-
    must_be(nonvar, Term),
    type_error(btree, Term).

% SWI-Prolog's error for a term that is no tree names the goal that met it.
expect_tree(Tree, Goal) :-
    (   nonvar(Tree),
        ( Tree == t ; Tree = t(_, _, _, _, _) )
    ->  true
    ;   existence_error(matching_rule, assoc:Goal)
    ).

%!  get_assoc(+Key, +Assoc, ?Old, -Changed, ?New)
%   Assoc maps Key to Old, and Changed is the same but maps it to New.
get_assoc(Key, Assoc, Old, Changed, New) :-
    expect_tree(Assoc, get_assoc(Key, Assoc, Old, Changed, New)),
    get_assoc(Key, Assoc, Old),
    put_assoc(Key, Assoc, New, Changed).

%!  gen_assoc(?Key, +Assoc, ?Value)
%   Gives each Key of Assoc with its Value, in the order of the keys.
gen_assoc(Key, Tree, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Tree, Value)
    ;   nonvar(Tree),
        Tree = t(K, V, _, Left, Right)
    ->  (   gen_assoc(Key, Left, Value)
        ;   Key = K,
            Value = V
        ;   gen_assoc(Key, Right, Value)
        )
    ;   expect_tree(Tree, gen_assoc_(Key, Tree, Value)),
        fail
    ).

%!  put_assoc(+Key, +Assoc, +Value, -Changed)
%   Changed is Assoc with Key mapped to Value.
put_assoc(Key, Assoc, Value, Changed) :-
    insert(Assoc, Key, Value, Tree, _),
    Changed = Tree.

% Grew says whether the new tree is deeper than the old.
insert(Tree, Key, Value, New, Grew) :-
    (   nonvar(Tree),
        Tree = t(K, V, Lean, Left, Right)
    ->  compare(Order, Key, K),
        (   Order == (=)
        ->  New = t(K, Value, Lean, Left, Right),
            Grew = no
        ;   Order == (<)
        ->  Node = t(K, V, Lean, NewLeft, Right),
            insert(Left, Key, Value, NewLeft, SideGrew),
            ( SideGrew == no -> New = Node, Grew = no ; after_growth(<, Node, New, Grew) )
        ;   Node = t(K, V, Lean, Left, NewRight),
            insert(Right, Key, Value, NewRight, SideGrew),
            ( SideGrew == no -> New = Node, Grew = no ; after_growth(>, Node, New, Grew) )
        )
    ;   Tree == t
    ->  New = t(Key, Value, -, t, t),
        Grew = yes
    ;   existence_error(matching_rule, assoc:insert(Tree, Key, Value, New, Grew))
    ).

after_growth(Side, Tree, New, Grew) :-
    tilt(Side, Tree, New),
    (   New = t(_, _, -, _, _)
    ->  Grew = no
    ;   Grew = yes
    ).

after_shrinking(no, _, Tree, Tree, no).
after_shrinking(yes, OtherSide, Tree, New, Shrank) :-
    tilt(OtherSide, Tree, New),
    (   New = t(_, _, -, _, _)
    ->  Shrank = yes
    ;   Shrank = no
    ).

% Side has gained a level on the other side since the tree's Lean was set.
tilt(Side, t(K, V, Lean, Left, Right), New) :-
    (   Lean == (-)
    ->  New = t(K, V, Side, Left, Right)
    ;   Lean \== Side
    ->  New = t(K, V, -, Left, Right)
    ;   Side == (<)
    ->  Left = t(K1, V1, Lean1, A, B),
        lift_left(Lean1, K1, V1, A, B, K, V, Right, New)
    ;   Right = t(K1, V1, Lean1, B, C),
        lift_right(Lean1, K, V, Left, K1, V1, B, C, New)
    ).

% The rotations. Keys and subtrees are numbered and lettered from left to right.
lift_left(<, K1, V1, A, B, K2, V2, C, t(K1, V1, -, A, t(K2, V2, -, B, C))).
lift_left(-, K1, V1, A, B, K2, V2, C, t(K1, V1, >, A, t(K2, V2, <, B, C))).
lift_left(>, K1, V1, A, Middle, K3, V3, D, New) :-
    lift_middle(K1, V1, A, Middle, K3, V3, D, New).

lift_right(>, K1, V1, A, K2, V2, B, C, t(K2, V2, -, t(K1, V1, -, A, B), C)).
lift_right(-, K1, V1, A, K2, V2, B, C, t(K2, V2, <, t(K1, V1, >, A, B), C)).
lift_right(<, K1, V1, A, K3, V3, Middle, D, New) :-
    lift_middle(K1, V1, A, Middle, K3, V3, D, New).

lift_middle(K1, V1, A, t(K2, V2, Lean, B, C), K3, V3, D,
            t(K2, V2, -, t(K1, V1, LeftLean, A, B), t(K3, V3, RightLean, C, D))) :-
    leans_after_lift(Lean, LeftLean, RightLean).

leans_after_lift(<, -, >).
leans_after_lift(-, -, -).
leans_after_lift(>, <, -).

%!  del_assoc(+Key, +Assoc, ?Value, -Rest)
%   Assoc maps Key to Value, and Rest is Assoc without Key.
del_assoc(Key, Assoc, Value, Rest) :-
    expect_tree(Assoc, delete(Assoc, Key, Value, Rest, _)),
    remove(Assoc, Key, Value, Tree, _),
    Rest = Tree.

remove(t(K, V, Lean, Left, Right), Key, Value, New, Shrank) :-
    compare(Order, Key, K),
    (   Order == (=)
    ->  Value = V,
        join(Lean, Left, Right, New, Shrank)
    ;   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, SideShrank),
        after_shrinking(SideShrank, >, t(K, V, Lean, NewLeft, Right), New, Shrank)
    ;   remove(Right, Key, Value, NewRight, SideShrank),
        after_shrinking(SideShrank, <, t(K, V, Lean, Left, NewRight), New, Shrank)
    ).

% Fills the place of a removed key with its neighbour from the deeper side.
join(Lean, Left, Right, New, Shrank) :-
    (   Left == t
    ->  New = Right,
        Shrank = yes
    ;   Lean == (>)
    ->  remove_min(Right, K, V, NewRight, SideShrank),
        after_shrinking(SideShrank, <, t(K, V, Lean, Left, NewRight), New, Shrank)
    ;   remove_max(Left, K, V, NewLeft, SideShrank),
        after_shrinking(SideShrank, >, t(K, V, Lean, NewLeft, Right), New, Shrank)
    ).

%!  del_min_assoc(+Assoc, ?Key, ?Value, -Rest)
%!  del_max_assoc(+Assoc, ?Key, ?Value, -Rest)
%   Rest is Assoc without its least or greatest Key, which maps to Value.
del_min_assoc(Assoc, Key, Value, Rest) :-
    remove_min(Assoc, Key, Value, Rest, _).

del_max_assoc(Assoc, Key, Value, Rest) :-
    remove_max(Assoc, Key, Value, Rest, _).

remove_min(t(K, V, Lean, Left, Right), Key, Value, New, Shrank) :-
    (   Left = t
    ->  Key = K, Value = V, New = Right, Shrank = yes
    ;   remove_min(Left, Key, Value, NewLeft, SideShrank),
        after_shrinking(SideShrank, >, t(K, V, Lean, NewLeft, Right), New, Shrank)
    ).

remove_max(t(K, V, Lean, Left, Right), Key, Value, New, Shrank) :-
    (   Right = t
    ->  Key = K, Value = V, New = Left, Shrank = yes
    ;   remove_max(Right, Key, Value, NewRight, SideShrank),
        after_shrinking(SideShrank, <, t(K, V, Lean, Left, NewRight), New, Shrank)
    ).

%!  min_assoc(+Assoc, ?Key, ?Value)
%!  max_assoc(+Assoc, ?Key, ?Value)
%   Key is the least or greatest key of Assoc, and maps to Value.
min_assoc(Assoc, Key, Value) :-
    expect_tree(Assoc, min_assoc(Assoc, Key, Value)),
    Assoc = t(K, V, _, Left, _),
    (   Left == t
    ->  Key = K, Value = V
    ;   min_assoc(Left, Key, Value)
    ).

max_assoc(Assoc, Key, Value) :-
    expect_tree(Assoc, max_assoc(Assoc, Key, Value)),
    Assoc = t(K, V, _, _, Right),
    (   Right == t
    ->  Key = K, Value = V
    ;   max_assoc(Right, Key, Value)
    ).

%!  list_to_assoc(+Pairs, -Assoc)
%   Assoc holds the Key-Value pairs. No key may occur twice.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   from_ordered(Sorted, Tree)
    ->  Assoc = Tree
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc)
%   Like list_to_assoc/2, for pairs that are already in the order of their keys.
ord_list_to_assoc(Pairs, Assoc) :-
    (   must_be(nonvar, Pairs),
        is_list(Pairs),
        maplist(is_pair, Pairs),
        from_ordered(Pairs, Tree)
    ->  Assoc = Tree
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

is_pair(_-_).

from_ordered(Pairs, Tree) :-
    sort(1, @<, Pairs, Distinct),
    Distinct == Pairs,
    length(Pairs, Count),
    build(Count, Pairs, [], Tree, _).

build(Count, Pairs, Rest, Tree, Depth) :-
    (   Count =:= 0
    ->  Rest = Pairs, Tree = t, Depth = 0
    ;   LeftCount is Count // 2,
        RightCount is Count - LeftCount - 1,
        build(LeftCount, Pairs, [K-V|Later], Left, LeftDepth),
        build(RightCount, Later, Rest, Right, RightDepth),
        Difference is RightDepth - LeftDepth,
        lean(Difference, Lean),
        Tree = t(K, V, Lean, Left, Right),
        Depth is LeftDepth + 1
    ).

%!  assoc_to_list(+Assoc, -Pairs)
%!  assoc_to_keys(+Assoc, -Keys)
%!  assoc_to_values(+Assoc, -Values)
%   The pairs, keys or values of Assoc, in the order of the keys.
assoc_to_list(Assoc, Pairs) :-
    in_order(Assoc, Pairs, []).

assoc_to_keys(Assoc, Keys) :-
    in_order(Assoc, Pairs, []),
    pairs_keys(Pairs, Keys).

assoc_to_values(Assoc, Values) :-
    in_order(Assoc, Pairs, []),
    pairs_values(Pairs, Values).

in_order(t, Pairs, Pairs).
in_order(t(K, V, _, Left, Right), Pairs, Rest) :-
    in_order(Left, Pairs, [K-V|Later]),
    in_order(Right, Later, Rest).

%!  map_assoc(:Goal, +Assoc)
%!  map_assoc(:Goal, +Assoc, -Mapped)
%   Like maplist, over the values of Assoc. Mapped has the same keys.
map_assoc(Goal, Assoc) :-
    expect_tree(Assoc, map_assoc_(Assoc, Goal)),
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

map_assoc(Goal, Assoc, Mapped) :-
    expect_tree(Assoc, map_assoc_(Assoc, Goal, Mapped)),
    map_values(Assoc, Mapped, Goal).

map_values(t, t, _).
map_values(t(K, V, Lean, Left, Right), t(K, W, Lean, NewLeft, NewRight), Goal) :-
    map_values(Left, NewLeft, Goal),
    call(Goal, V, W),
    map_values(Right, NewRight, Goal).
