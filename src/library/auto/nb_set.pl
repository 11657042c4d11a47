% Sets that keep their elements on backtracking.
%
% A set is nb_set(Table, Size). Each argument of Table is a chain of
% link(Element, Next) cells that ends in `end`. Terms that differ only in the
% names of their variables count as the same element.

:- module(nb_set,
          [ empty_nb_set/1, add_nb_set/2, add_nb_set/3, size_nb_set/2,
            nb_set_to_list/2, gen_nb_set/2
          ]).

%!  empty_nb_set(?Set)
%   Set is a new, empty set, or an existing one with no elements.
empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_table(8, Table),
        Set = nb_set(Table, 0)
    ;   size_nb_set(Set, 0)
    ).

empty_table(Width, Table) :-
    findall(end, between(1, Width, _), Chains),
    Table =.. [table|Chains].

%!  add_nb_set(+Element, +Set)
%!  add_nb_set(+Element, +Set, ?New)
%   Puts a copy of Element in Set. New is false if it was there, else true.
add_nb_set(Element, Set) :-
    add_nb_set(Element, Set, _).

add_nb_set(Element, Set, New) :-
    Set = nb_set(Table, Size),
    (   free_place(Element, Table, Index, Holder)
    ->  New = true,
        nb_setarg(Index, Holder, link(Element, end)),
        Larger is Size + 1,
        nb_setarg(2, Set, Larger),
        widen_if_full(Set)
    ;   New = false
    ).

% Argument Index of Holder ends Element's chain. Fails if Element is on it.
free_place(Element, Table, Index, Holder) :-
    copy_term_nat(Element, Plain),
    variant_hash(Plain, Key),
    term_hash(Key, Hash),
    functor(Table, _, Width),
    Slot is Hash mod Width + 1,
    chain_end(Slot, Table, Element, Index, Holder).

chain_end(Index0, Holder0, Element, Index, Holder) :-
    arg(Index0, Holder0, Link),
    (   Link = link(Other, _)
    ->  Other \=@= Element,
        chain_end(2, Link, Element, Index, Holder)
    ;   Index = Index0,
        Holder = Holder0
    ).

widen_if_full(Set) :-
    Set = nb_set(Table, Size),
    functor(Table, _, Width),
    (   Size > Width
    ->  findall(Element, in_table(Table, Element), Elements),
        Wider is Width * 4,
        empty_table(Wider, Empty),
        nb_setarg(1, Set, Empty),
        nb_setarg(2, Set, 0),
        forall(member(Element, Elements), add_nb_set(Element, Set))
    ;   true
    ).

in_table(Table, Element) :-
    arg(_, Table, Chain),
    on_chain(Chain, Element).

on_chain(link(Element, _), Element).
on_chain(link(_, Next), Element) :-
    on_chain(Next, Element).

%!  size_nb_set(+Set, -Size)
%   Set has Size elements.
size_nb_set(nb_set(_, Size), Size).

%!  nb_set_to_list(+Set, -List)
%   List is the elements of Set, sorted.
nb_set_to_list(nb_set(Table, _), List) :-
    findall(Element, in_table(Table, Element), Elements),
    sort(Elements, List).

%!  gen_nb_set(+Set, ?Element)
%   Element is in Set. The elements come in the standard order of terms.
gen_nb_set(Set, Element) :-
    nb_set_to_list(Set, Elements),
    member(Element, Elements).
