% Maps from keys to values, held in red-black trees.
%
% A tree is t(Nil, Root). A node is red(Left, Key, Value, Right) or the same with
% black, and every path ends in Nil, which is black('', _, _, ''). No red node has
% a red child, and all paths pass equally many black nodes.

:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, rb_size/2,
            rb_lookup/3, rb_in/3, rb_min/3, rb_max/3, rb_next/4, rb_previous/4,
            rb_insert/4, rb_insert_new/4, rb_update/4, rb_update/5, rb_apply/4,
            rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4,
            list_to_rbtree/2, ord_list_to_rbtree/2, rb_visit/2, rb_keys/2,
            rb_map/2, rb_map/3, rb_partial_map/4, rb_fold/4, rb_clone/3
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_map(?, 1),
    rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -),
    rb_fold(3, +, +, -).

% Goal is the call to blame if Tree is no tree.
root(Tree, Goal, Root) :-
    (   nonvar(Tree),
        Tree = t(_, Root),
        nonvar(Root)
    ->  true
    ;   existence_error(matching_rule, rbtrees:Goal)
    ).

% The parts of a node of either colour. It fails on Nil.
node(red(Left, Key, Value, Right), red, Left, Key, Value, Right).
node(black(Left, Key, Value, Right), black, Left, Key, Value, Right) :-
    Left \== ''.

coloured(red, Left, Key, Value, Right, red(Left, Key, Value, Right)).
coloured(black, Left, Key, Value, Right, black(Left, Key, Value, Right)).

blackened(red(Left, Key, Value, Right), black(Left, Key, Value, Right)).
blackened(black(Left, Key, Value, Right), black(Left, Key, Value, Right)).

%!  rb_new(-Tree)
%!  rb_empty(?Tree)
%   Tree has no keys.
rb_new(t(Nil, Nil)) :-
    Nil = black('', _, _, '').

rb_empty(Tree) :-
    rb_new(Tree).

%!  is_rbtree(@Term)
%   Term is a well-formed red-black tree.
is_rbtree(Term) :-
    subsumes_term(t(_, _), Term),
    Term = t(_, Root),
    black_height(Root, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_height(Node, Height) :-
    nonvar(Node),
    (   node(Node, Colour, Left, _, _, Right)
    ->  black_height(Left, Below),
        black_height(Right, Below),
        (   Colour == black
        ->  Height is Below + 1
        ;   Left = black(_, _, _, _),
            Right = black(_, _, _, _),
            Height = Below
        )
    ;   Node = black(_, _, _, _),
        Height = 0
    ).

%!  rb_size(+Tree, -Size)
%   Tree has Size keys.
rb_size(Tree, Size) :-
    root(Tree, rb_size(Tree, Size), _),
    rb_visit(Tree, Pairs),
    length(Pairs, Count),
    Size = Count.

%!  rb_lookup(+Key, ?Value, +Tree)
%   Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :-
    root(Tree, rb_lookup(Key, Value, Tree), Root),
    lookup(Root, Key, Value).

lookup(Node, Key, Value) :-
    node(Node, _, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (=)
    ->  Value = V
    ;   Order == (<)
    ->  lookup(Left, Key, Value)
    ;   lookup(Right, Key, Value)
    ).

%!  rb_in(?Key, ?Value, +Tree)
%   Gives each Key of Tree with its Value, in the order of the keys.
rb_in(Key, Value, Tree) :-
    root(Tree, rb_in(Key, Value, Tree), Root),
    entry(Root, Key, Value).

entry(Node, Key, Value) :-
    node(Node, _, Left, K, V, Right),
    (   entry(Left, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(Right, Key, Value)
    ).

%!  rb_min(+Tree, ?Key, ?Value)
%!  rb_max(+Tree, ?Key, ?Value)
%   Key is the least or greatest key of Tree, and maps to Value.
rb_min(Tree, Key, Value) :-
    root(Tree, rb_min(Tree, Key, Value), Root),
    outermost(Root, <, none, Key-Value).

rb_max(Tree, Key, Value) :-
    root(Tree, rb_max(Tree, Key, Value), Root),
    outermost(Root, >, none, Key-Value).

outermost(Node, Side, Last, Pair) :-
    (   node(Node, _, Left, K, V, Right)
    ->  child(Side, Left, Right, Child),
        outermost(Child, Side, K-V, Pair)
    ;   Pair = Last
    ).

child(<, Left, _, Left).
child(>, _, Right, Right).

%!  rb_next(+Tree, +Key, -Next, -Value)
%!  rb_previous(+Tree, +Key, -Previous, -Value)
%   The key that comes just after or just before Key, which is in Tree.
rb_next(Tree, Key, Next, Value) :-
    root(Tree, rb_next(Tree, Key, Next, Value), Root),
    beside(Root, Key, >, <, none, Next-Value).

rb_previous(Tree, Key, Previous, Value) :-
    root(Tree, rb_previous(Tree, Key, Previous, Value), Root),
    beside(Root, Key, <, >, none, Previous-Value).

beside(Node, Key, Side, Opposite, Nearest, Pair) :-
    node(Node, _, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (=)
    ->  child(Side, Left, Right, Child),
        outermost(Child, Opposite, Nearest, Pair)
    ;   child(Order, Left, Right, Child),
        (   Order == Side
        ->  beside(Child, Key, Side, Opposite, Nearest, Pair)
        ;   beside(Child, Key, Side, Opposite, K-V, Pair)
        )
    ).

%!  rb_insert(+Tree, +Key, ?Value, -Changed)
%!  rb_insert_new(+Tree, +Key, ?Value, -Changed)
%   Changed is Tree with Key mapped to Value.
%   rb_insert_new/4 fails if Key is already there.
rb_insert(Tree, Key, Value, Changed) :-
    root(Tree, rb_insert(Tree, Key, Value, Changed), _),
    insert(Tree, replace, Key, Value, Changed).

rb_insert_new(Tree, Key, Value, Changed) :-
    root(Tree, rb_insert_new(Tree, Key, Value, Changed), _),
    insert(Tree, refuse, Key, Value, Changed).

insert(t(Nil, Root), IfPresent, Key, Value, t(Nil, NewRoot)) :-
    insert_below(Root, IfPresent, Key, Value, Node),
    blackened(Node, NewRoot).

insert_below(Node, IfPresent, Key, Value, New) :-
    (   node(Node, Colour, Left, K, V, Right)
    ->  compare(Order, Key, K),
        (   Order == (=)
        ->  IfPresent == replace,
            coloured(Colour, Left, K, Value, Right, New)
        ;   Order == (<)
        ->  insert_below(Left, IfPresent, Key, Value, NewLeft),
            balanced(Colour, NewLeft, K, V, Right, New)
        ;   insert_below(Right, IfPresent, Key, Value, NewRight),
            balanced(Colour, Left, K, V, NewRight, New)
        )
    ;   New = red(Node, Key, Value, Node)
    ).

% Builds a node. A black one repairs a red child that has a red child.
balanced(red, Left, K, V, Right, red(Left, K, V, Right)).
balanced(black, Left, K, V, Right, Node) :-
    (   Left = red(_, _, _, _),
        Right = red(_, _, _, _),
        ( has_red_child(Left) ; has_red_child(Right) )
    ->  blackened(Left, NewLeft),
        blackened(Right, NewRight),
        Node = red(NewLeft, K, V, NewRight)
    ;   in_a_row(Left, K, V, Right, A, K1, V1, B, K2, V2, C, K3, V3, D)
    ->  Node = black(red(A, K1, V1, B), K2, V2, red(C, K3, V3, D))
    ;   Node = black(Left, K, V, Right)
    ).

has_red_child(red(red(_, _, _, _), _, _, _)).
has_red_child(red(_, _, _, red(_, _, _, _))).

% The four shapes of two reds under a node, and their parts from left to right.
in_a_row(red(red(A,K1,V1,B),K2,V2,C), K3,V3, D,  A,K1,V1,B,K2,V2,C,K3,V3,D).
in_a_row(red(A,K1,V1,red(B,K2,V2,C)), K3,V3, D,  A,K1,V1,B,K2,V2,C,K3,V3,D).
in_a_row(A, K1,V1, red(red(B,K2,V2,C),K3,V3,D),  A,K1,V1,B,K2,V2,C,K3,V3,D).
in_a_row(A, K1,V1, red(B,K2,V2,red(C,K3,V3,D)),  A,K1,V1,B,K2,V2,C,K3,V3,D).

%!  rb_update(+Tree, +Key, ?New, -Changed)
%!  rb_update(+Tree, +Key, ?Old, ?New, -Changed)
%   Changed maps Key to New. It fails unless Tree maps Key, to Old.
rb_update(Tree, Key, New, Changed) :-
    root(Tree, rb_update(Tree, Key, New, Changed), _),
    rb_update(Tree, Key, _, New, Changed).

rb_update(Tree, Key, Old, New, Changed) :-
    root(Tree, rb_update(Tree, Key, Old, New, Changed), _),
    rb_lookup(Key, Old, Tree),
    rb_insert(Tree, Key, New, Changed).

%!  rb_apply(+Tree, +Key, :Goal, -Changed)
%   Changes the value of Key from Old to New, by call(Goal, Old, New).
rb_apply(Tree, Key, Goal, Changed) :-
    root(Tree, rb_apply(Tree, Key, Goal, Changed), _),
    rb_update(Tree, Key, Old, New, Changed),
    call(Goal, Old, New).

%!  rb_delete(+Tree, +Key, -Rest)
%!  rb_delete(+Tree, +Key, ?Value, -Rest)
%   Rest is Tree without Key. It fails unless Tree maps Key, to Value.
rb_delete(Tree, Key, Rest) :-
    root(Tree, rb_delete(Tree, Key, Rest), _),
    rb_delete(Tree, Key, _, Rest).

rb_delete(Tree, Key, Value, Rest) :-
    root(Tree, rb_delete(Tree, Key, Value, Rest), Root),
    Tree = t(Nil, _),
    Rest = t(Nil, NewRoot),
    remove(Root, Key, Value, Node, _),
    blackened(Node, NewRoot).

% Short says whether the paths of the new subtree have one black node fewer.
remove(Node, Key, Value, New, Short) :-
    node(Node, Colour, Left, K, V, Right),
    (   Key @< K
    ->  remove(Left, Key, Value, NewLeft, SideShort),
        mend_left(SideShort, Colour, NewLeft, K, V, Right, New, Short)
    ;   Key @> K
    ->  remove(Right, Key, Value, NewRight, SideShort),
        mend_right(SideShort, Colour, Left, K, V, NewRight, New, Short)
    ;   Value = V,
        (   outermost(Right, <, none, NextKey-NextValue)
        ->  remove(Right, NextKey, _, NewRight, SideShort),
            mend_right(SideShort, Colour, Left, NextKey, NextValue, NewRight, New, Short)
        ;   make_up_for(Colour, Left, New, Short)
        )
    ).

% Node stands where a node of Colour stood, but does not count that node.
make_up_for(Colour, Node, New, Short) :-
    (   Colour == red
    ->  New = Node, Short = no
    ;   Node = red(_, _, _, _)
    ->  blackened(Node, New), Short = no
    ;   New = Node, Short = yes
    ).

% Turning the sibling red makes both sides equally short.
mend_left(no, Colour, Left, K, V, Right, New, no) :-
    coloured(Colour, Left, K, V, Right, New).
mend_left(yes, Colour, Left, K, V, Right, New, Short) :-
    node(Right, SiblingColour, B, K2, V2, C),
    (   SiblingColour == red
    ->  mend_left(yes, red, Left, K, V, B, Inner, Short),
        New = black(Inner, K2, V2, C)
    ;   levelled(Colour, Left, K, V, red(B, K2, V2, C), New, Short)
    ).

mend_right(no, Colour, Left, K, V, Right, New, no) :-
    coloured(Colour, Left, K, V, Right, New).
mend_right(yes, Colour, Left, K, V, Right, New, Short) :-
    node(Left, SiblingColour, A, K1, V1, B),
    (   SiblingColour == red
    ->  mend_right(yes, red, B, K, V, Right, Inner, Short),
        New = black(A, K1, V1, Inner)
    ;   levelled(Colour, red(A, K1, V1, B), K, V, Right, New, Short)
    ).

levelled(Colour, Left, K, V, Right, New, Short) :-
    (   in_a_row(Left, K, V, Right, A, K1, V1, B, K2, V2, C, K3, V3, D)
    ->  coloured(Colour, black(A, K1, V1, B), K2, V2, black(C, K3, V3, D), New),
        Short = no
    ;   make_up_for(Colour, black(Left, K, V, Right), New, Short)
    ).

%!  rb_del_min(+Tree, ?Key, ?Value, -Rest)
%!  rb_del_max(+Tree, ?Key, ?Value, -Rest)
%   Rest is Tree without its least or greatest Key, which maps to Value.
rb_del_min(Tree, Key, Value, Rest) :-
    root(Tree, rb_del_min(Tree, Key, Value, Rest), _),
    rb_min(Tree, Key, Value),
    rb_delete(Tree, Key, Rest).

rb_del_max(Tree, Key, Value, Rest) :-
    root(Tree, rb_del_max(Tree, Key, Value, Rest), _),
    rb_max(Tree, Key, Value),
    rb_delete(Tree, Key, Rest).

%!  list_to_rbtree(+Pairs, -Tree)
%!  ord_list_to_rbtree(+Pairs, -Tree)
%   Tree holds the Key-Value pairs. The second needs them sorted already.
list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

ord_list_to_rbtree(Pairs, Tree) :-
    must_be(list, Pairs),
    length(Pairs, Count),
    rb_new(t(Nil, Nil)),
    Levels is msb(max(Count, 1)),
    build(Count, Levels, Nil, Node, Pairs, []),
    blackened(Node, Root),
    Tree = t(Nil, Root).

% Takes Count pairs. Levels of black nodes are followed by a last level of red ones.
build(Count, Levels, Nil, Node, Pairs, Rest) :-
    (   Count =:= 0
    ->  Node = Nil, Rest = Pairs
    ;   LeftCount is (Count - 1) // 2,
        RightCount is Count // 2,
        Below is Levels - 1,
        build(LeftCount, Below, Nil, Left, Pairs, [Key-Value|Later]),
        build(RightCount, Below, Nil, Right, Later, Rest),
        ( Levels =:= 0 -> Colour = red ; Colour = black ),
        coloured(Colour, Left, Key, Value, Right, Node)
    ).

%!  rb_visit(+Tree, -Pairs)
%!  rb_keys(+Tree, -Keys)
%   The Key-Value pairs, or the keys, of Tree in order.
rb_visit(Tree, Pairs) :-
    root(Tree, rb_visit(Tree, Pairs), Root),
    in_order(Root, Pairs, []).

rb_keys(Tree, Keys) :-
    root(Tree, rb_keys(Tree, Keys), _),
    rb_visit(Tree, Pairs),
    pairs_keys(Pairs, Keys).

in_order(Node, Pairs, Rest) :-
    (   node(Node, _, Left, K, V, Right)
    ->  in_order(Left, Pairs, [K-V|Later]),
        in_order(Right, Later, Rest)
    ;   Pairs = Rest
    ).

%!  rb_map(+Tree, :Goal)
%!  rb_map(+Tree, :Goal, -Mapped)
%   Like maplist, over the values of Tree. Mapped has the same keys.
rb_map(Tree, Goal) :-
    root(Tree, rb_map(Tree, Goal), _),
    rb_visit(Tree, Pairs),
    pairs_values(Pairs, Values),
    once(maplist(Goal, Values)).

rb_map(Tree, Goal, Mapped) :-
    root(Tree, rb_map(Tree, Goal, Mapped), Root),
    Tree = t(Nil, _),
    Mapped = t(Nil, NewRoot),
    map_values(Root, Goal, NewRoot).

map_values(Node, Goal, New) :-
    (   node(Node, Colour, Left, K, V, Right)
    ->  once(call(Goal, V, W)),
        coloured(Colour, NewLeft, K, W, NewRight, New),
        map_values(Left, Goal, NewLeft),
        map_values(Right, Goal, NewRight)
    ;   New = Node
    ).

%!  rb_partial_map(+Tree, +Keys, :Goal, -Mapped)
%   Like rb_map/3, but changes only the values of Keys.
rb_partial_map(Tree, Keys, Goal, Mapped) :-
    root(Tree, rb_partial_map(Tree, Keys, Goal, Mapped), _),
    foldl(apply_at(Goal), Keys, Tree, Mapped).

apply_at(Goal, Key, Tree, Changed) :-
    once(rb_apply(Tree, Key, Goal, Changed)).

%!  rb_fold(:Goal, +Tree, +Start, -End)
%   Like foldl/4, over the Key-Value pairs of Tree in order.
rb_fold(Goal, Tree, Start, End) :-
    root(Tree, rb_fold(Goal, Tree, Start, End), _),
    rb_visit(Tree, Pairs),
    foldl(Goal, Pairs, Start, End).

%!  rb_clone(+Tree, -Clone, -Pairs)
%   Clone has the keys of Tree with unbound values, and Pairs lists them.
rb_clone(Tree, Clone, Pairs) :-
    root(Tree, rb_clone(Tree, Clone, Pairs), _),
    rb_map(Tree, unrelated, Clone),
    rb_visit(Clone, Pairs).

unrelated(_, _).
