% Sokoban by A* search, with the level as facts, a leftist heap for the frontier, and a balanced
% tree for the states that have been seen.

:- dynamic floor/2, target/2, dead/2.

level([ "#########",
        "#   #   #",
        "# $   $ #",
        "##  #.  #",
        "#  $ .# #",
        "# @  .  #",
        "#########" ]).

% Reading the level

set_up(state(Player, Boxes)) :-
    retractall(floor(_, _)), retractall(target(_, _)), retractall(dead(_, _)),
    forall(( square(X, Y, Char), Char \== '#' ), assertz(floor(X, Y))),
    forall(square(X, Y, '.'), assertz(target(X, Y))),
    forall(( floor(X, Y), is_corner(X, Y), \+ target(X, Y) ), assertz(dead(X, Y))),
    setof(X/Y, square(X, Y, $), Boxes),
    once(square(PX, PY, @)),
    Player = PX/PY.

square(X, Y, Char) :-
    level(Rows),
    nth1(Y, Rows, Row),
    string_chars(Row, Chars),
    nth1(X, Chars, Char).

is_corner(X, Y) :-
    once(( member(Across, [left, right]), \+ step(Across, X/Y, _) )),
    once(( member(Along, [up, down]), \+ step(Along, X/Y, _) )).

offset(left, -1, 0).
offset(right, 1, 0).
offset(up, 0, -1).
offset(down, 0, 1).

step(Direction, X/Y, X1/Y1) :-
    offset(Direction, DX, DY),
    X1 is X + DX,
    Y1 is Y + DY,
    floor(X1, Y1).

% Moves

move(state(Player, Boxes), Direction, state(Next, NewBoxes)) :-
    step(Direction, Player, Next),
    (   select(Next, Boxes, Others)
    ->  step(Direction, Next, X/Y),
        \+ dead(X, Y),
        \+ member(X/Y, Others),
        msort([X/Y|Others], NewBoxes)
    ;   NewBoxes = Boxes
    ).

is_solved(state(_, Boxes)) :-
    forall(member(X/Y, Boxes), target(X, Y)).

estimate(state(_, Boxes), Estimate) :-
    maplist(nearest, Boxes, Distances),
    sum_list(Distances, Estimate).

nearest(X/Y, Distance) :-
    findall(D, ( target(TX, TY), D is abs(X - TX) + abs(Y - TY) ), Ds),
    min_list(Ds, Distance).

% A leftist heap

heap_add(Key, Item, Heap, Larger) :-
    meld(heap(1, Key, Item, empty, empty), Heap, Larger).

heap_take(heap(_, _, Item, Left, Right), Item, Smaller) :-
    meld(Left, Right, Smaller).

meld(empty, Heap, Heap) :- !.
meld(Heap, empty, Heap) :- !.
meld(heap(_, K1, I1, L1, R1), Other, Heap) :-
    Other = heap(_, K2, _, _, _),
    K1 =< K2,
    !,
    meld(R1, Other, Right),
    make_heap(K1, I1, L1, Right, Heap).
meld(One, heap(_, K, I, L, R), Heap) :-
    meld(One, R, Right),
    make_heap(K, I, L, Right, Heap).

rank(empty, 0).
rank(heap(Rank, _, _, _, _), Rank).

make_heap(Key, Item, A, B, Heap) :-
    rank(A, RankA),
    rank(B, RankB),
    Rank is min(RankA, RankB) + 1,
    (   RankA >= RankB
    ->  Heap = heap(Rank, Key, Item, A, B)
    ;   Heap = heap(Rank, Key, Item, B, A)
    ).

% A red-black set. Adding fails if the element is there.

set_add(Element, Set, tree(black, Left, Top, Right)) :-
    insert(Set, Element, tree(_, Left, Top, Right)).

insert(leaf, X, tree(red, leaf, X, leaf)).
insert(tree(Colour, Left, Y, Right), X, Tree) :-
    (   X @< Y
    ->  insert(Left, X, NewLeft),
        balance(Colour, NewLeft, Y, Right, Tree)
    ;   X @> Y,
        insert(Right, X, NewRight),
        balance(Colour, Left, Y, NewRight, Tree)
    ).

balance(black, tree(red, tree(red, A, X, B), Y, C), Z, D, T) :- !, rotated(A, X, B, Y, C, Z, D, T).
balance(black, tree(red, A, X, tree(red, B, Y, C)), Z, D, T) :- !, rotated(A, X, B, Y, C, Z, D, T).
balance(black, A, X, tree(red, tree(red, B, Y, C), Z, D), T) :- !, rotated(A, X, B, Y, C, Z, D, T).
balance(black, A, X, tree(red, B, Y, tree(red, C, Z, D)), T) :- !, rotated(A, X, B, Y, C, Z, D, T).
balance(Colour, Left, X, Right, tree(Colour, Left, X, Right)).

rotated(A, X, B, Y, C, Z, D, tree(red, tree(black, A, X, B), Y, tree(black, C, Z, D))).

% The search

search(Frontier, Seen, Count, Plan, Expanded) :-
    heap_take(Frontier, node(State, Cost, Moves), Rest),
    (   is_solved(State)
    ->  reverse(Moves, Plan),
        Expanded = Count
    ;   set_add(State, Seen, Larger)
    ->  findall(Direction-Next, move(State, Direction, Next), Children),
        foldl(enqueue(Cost, Moves), Children, Rest, Extended),
        More is Count + 1,
        search(Extended, Larger, More, Plan, Expanded)
    ;   search(Rest, Seen, Count, Plan, Expanded)
    ).

enqueue(Cost, Moves, Direction-State, Frontier, Extended) :-
    NewCost is Cost + 1,
    estimate(State, Estimate),
    Key is NewCost + Estimate,
    heap_add(Key, node(State, NewCost, [Direction|Moves]), Frontier, Extended).

main :-
    set_up(Start),
    heap_add(0, node(Start, 0, []), empty, Frontier),
    search(Frontier, leaf, 0, Plan, Expanded),
    length(Plan, Length),
    print(Length-Expanded), nl.
