% Priority queues, held in pairing heaps. The least priority comes out first.
%
% A heap is heap(Tree, Size), where Tree is nil or t(Key, Priority, Subtrees).

:- module(heaps,
          [ empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2,
            add_to_heap/4, get_from_heap/4, delete_from_heap/4,
            min_of_heap/3, min_of_heap/5, merge_heaps/3,
            list_to_heap/2, heap_to_list/2
          ]).

%!  empty_heap(?Heap)
%   Heap has no entries.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key)
%   Heap has just one entry.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  is_heap(@Term)
%   Term is a well-formed heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, Size),
    integer(Size),
    (   Tree == nil
    ->  Size =:= 0
    ;   nonvar(Tree),
        Tree = t(_, Least, _),
        ordered_from(Least, Tree)
    ).

ordered_from(Least, Tree) :-
    nonvar(Tree),
    Tree = t(_, Priority, Subtrees),
    Least @=< Priority,
    is_list(Subtrees),
    maplist(ordered_from(Priority), Subtrees).

%!  heap_size(+Heap, -Size)
%   Heap has Size entries.
heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap, +Priority, ?Key, -Larger)
%   Larger is Heap with one more entry.
add_to_heap(heap(Tree, Size), Priority, Key, heap(NewTree, NewSize)) :-
    link(Tree, t(Key, Priority, []), NewTree),
    NewSize is Size + 1.

%!  merge_heaps(+Heap1, +Heap2, -Merged)
%   Merged has the entries of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    link(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

link(Tree1, Tree2, Tree) :-
    (   Tree1 = t(Key1, Priority1, Below1),
        Tree2 = t(Key2, Priority2, Below2)
    ->  (   Priority1 @< Priority2
        ->  Tree = t(Key1, Priority1, [Tree2|Below1])
        ;   Tree = t(Key2, Priority2, [Tree1|Below2])
        )
    ;   Tree1 == nil
    ->  Tree = Tree2
    ;   Tree = Tree1
    ).

%!  get_from_heap(+Heap, ?Priority, ?Key, -Rest)
%   Takes the entry with the least Priority out of Heap.
get_from_heap(heap(t(Key, Priority, Below), Size), Priority, Key, heap(Tree, NewSize)) :-
    NewSize is Size - 1,
    link_in_pairs(Below, Tree).

% Linking neighbours first is what keeps later removals cheap.
link_in_pairs([], nil).
link_in_pairs([First|Others], Tree) :-
    (   Others = [Second|Later]
    ->  link(First, Second, Pair),
        link_in_pairs(Later, Rest),
        link(Pair, Rest, Tree)
    ;   Tree = First
    ).

%!  delete_from_heap(+Heap, ?Priority, ?Key, -Rest)
%   Takes out the least entry that matches. It may look at every entry.
delete_from_heap(Heap, Priority, Key, Rest) :-
    get_from_heap(Heap, Least, First, Others),
    (   Least-First = Priority-Key
    ->  Rest = Others
    ;   delete_from_heap(Others, Priority, Key, Smaller),
        add_to_heap(Smaller, Least, First, Rest)
    ).

%!  min_of_heap(+Heap, ?Priority, ?Key)
%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2)
%   The entry, or the two entries, with the least priority.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  list_to_heap(+Pairs, -Heap)
%   Heap has an entry for each Priority-Key pair.
list_to_heap(Pairs, Heap) :-
    empty_heap(Empty),
    foldl(add_pair, Pairs, Empty, Heap).

add_pair(Priority-Key, Heap, Larger) :-
    add_to_heap(Heap, Priority, Key, Larger).

%!  heap_to_list(+Heap, -Pairs)
%   Pairs lists the entries as Priority-Key, the least first.
heap_to_list(Heap, Pairs) :-
    (   empty_heap(Heap)
    ->  Pairs = []
    ;   get_from_heap(Heap, Priority, Key, Rest),
        Pairs = [Priority-Key|Later],
        heap_to_list(Rest, Later)
    ).
