% Sets as sorted lists without duplicates, the form that sort/2 gives.
% An operation on two sets walks both once.

:- module(ordsets,
          [ is_ordset/1, ord_empty/1, list_to_ord_set/2, ord_seteq/2,
            ord_memberchk/2, ord_add_element/3, ord_del_element/3,
            ord_selectchk/3, ord_subset/2, ord_disjoint/2, ord_intersect/2,
            ord_intersect/3, ord_intersection/2, ord_intersection/3,
            ord_intersection/4, ord_subtract/3, ord_symdiff/3,
            ord_union/2, ord_union/3, ord_union/4
          ]).

%!  is_ordset(@Term)
%   Term is a sorted list without duplicates.
is_ordset(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    Sorted == Term.

%!  ord_empty(?Set)
%   Set has no elements.
ord_empty([]).

%!  list_to_ord_set(+List, -Set)
%   Set has the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_seteq(+Set1, +Set2)
%   The two sets have the same elements.
ord_seteq(Set1, Set2) :-
    Set1 == Set2.

%!  ord_memberchk(@Element, +Set)
%   Set holds a term identical to Element.
ord_memberchk(X, [Y|Ys]) :-
    (   X @> Y
    ->  ord_memberchk(X, Ys)
    ;   X == Y
    ).

%!  ord_add_element(+Set, +Element, -Larger)
%   Larger is Set with Element in it.
ord_add_element([], X, [X]).
ord_add_element([Y|Ys], X, Larger) :-
    (   Y @< X
    ->  Larger = [Y|Rest],
        ord_add_element(Ys, X, Rest)
    ;   Y == X
    ->  Larger = [Y|Ys]
    ;   Larger = [X, Y|Ys]
    ).

%!  ord_del_element(+Set, +Element, -Smaller)
%   Smaller is Set without Element, whether or not it was there.
ord_del_element([], _, []).
ord_del_element([Y|Ys], X, Smaller) :-
    (   Y @< X
    ->  Smaller = [Y|Rest],
        ord_del_element(Ys, X, Rest)
    ;   Y == X
    ->  Smaller = Ys
    ;   Smaller = [Y|Ys]
    ).

%!  ord_selectchk(+Element, ?Set, ?Rest)
%   Set holds Element, and Rest is its other elements.
ord_selectchk(X, Set, Rest) :-
    (   is_list(Set)
    ->  ord_memberchk(X, Set),
        ord_del_element(Set, X, Rest)
    ;   is_list(Rest),
        \+ ord_memberchk(X, Rest),
        once(ord_add_element(Rest, X, Set))
    ).

%!  ord_subset(+Part, +Whole)
%   Every element of Part is in Whole.
ord_subset([], _).
ord_subset([X|Xs], [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  ord_subset(Xs, Ys)
    ;   Order == (>),
        ord_subset([X|Xs], Ys)
    ).

%!  ord_disjoint(+Set1, +Set2)
%   The two sets have no element in common.
ord_disjoint(Set1, Set2) :-
    \+ ord_intersect(Set1, Set2).

%!  ord_intersect(+Set1, +Set2)
%   The two sets have an element in common.
ord_intersect([X|Xs], [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  true
    ;   Order == (<)
    ->  ord_intersect(Xs, [Y|Ys])
    ;   ord_intersect([X|Xs], Ys)
    ).

%!  ord_intersect(+Set1, +Set2, -Common)
%   Another name for ord_intersection/3.
ord_intersect(Set1, Set2, Common) :-
    ord_intersection(Set1, Set2, Common).

%!  ord_intersection(+Sets, -Common)
%!  ord_intersection(+Set1, +Set2, -Common)
%   Common is the elements that all the sets hold.
ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    maplist(expect_list, Sets),
    Sets = [First|Others],
    foldl(ord_intersection, Others, First, Common).

expect_list(Set) :-
    (   is_list(Set)
    ->  true
    ;   type_error(list, Set)
    ).

ord_intersection([], _, []).
ord_intersection([X|Xs], Set2, Common) :-
    common_from(Set2, X, Xs, Common).

% The walks below take the other set first, so that its clause is chosen at once.
common_from([], _, _, []).
common_from([Y|Ys], X, Xs, Common) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  Common = [X|Rest],
        ord_intersection(Xs, Ys, Rest)
    ;   Order == (<)
    ->  common_from(Xs, Y, Ys, Common)
    ;   common_from(Ys, X, Xs, Common)
    ).

%!  ord_intersection(+Set1, +Set2, -Common, -Others)
%   Common is the elements of Set2 that are in Set1, and Others is the rest.
ord_intersection(Set1, Set2, Common, Others) :-
    once(ord_intersection(Set1, Set2, Shared)),
    once(without(Set2, Set1, Rest)),
    Common-Others = Shared-Rest.

%!  ord_subtract(+Set, +Unwanted, -Rest)
%   Rest is the elements of Set that are not in Unwanted.
ord_subtract(Set, Unwanted, Rest) :-
    (   nonvar(Set),
        ( Set == [] ; Set = [_|_] )
    ->  without(Set, Unwanted, Rest)
    ;   existence_error(matching_rule, ordsets:ord_subtract(Set, Unwanted, Rest))
    ).

without([], _, []).
without([X|Xs], Unwanted, Rest) :-
    kept_from(Unwanted, X, Xs, Rest).

kept_from([], X, Xs, [X|Xs]).
kept_from([Y|Ys], X, Xs, Rest) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  without(Xs, Ys, Rest)
    ;   Order == (<)
    ->  Rest = [X|Kept],
        without(Xs, [Y|Ys], Kept)
    ;   kept_from(Ys, X, Xs, Rest)
    ).

%!  ord_symdiff(+Set1, +Set2, -Difference)
%   Difference is the elements that are in just one of the two sets.
ord_symdiff([], Set2, Set2).
ord_symdiff([X|Xs], Set2, Difference) :-
    unshared_from(Set2, X, Xs, Difference).

unshared_from([], X, Xs, [X|Xs]).
unshared_from([Y|Ys], X, Xs, Difference) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  ord_symdiff(Xs, Ys, Difference)
    ;   Order == (<)
    ->  Difference = [X|Rest],
        unshared_from(Xs, Y, Ys, Rest)
    ;   Difference = [Y|Rest],
        unshared_from(Ys, X, Xs, Rest)
    ).

%!  ord_union(+Sets, -Union)
%!  ord_union(+Set1, +Set2, -Union)
%   Union is the elements that any of the sets holds.
ord_union(Sets, Union) :-
    (   is_list(Sets)
    ->  unite_all(Sets, Union)
    ;   existence_error(matching_rule, ordsets:ord_union(Sets, Union))
    ).

ord_union(Set1, Set2, Union) :-
    (   Set1 == []
    ->  Union = Set2
    ;   Set2 == []
    ->  Union = Set1
    ;   nonvar(Set1), Set1 = [X|Xs],
        nonvar(Set2), Set2 = [Y|Ys]
    ->  compare(Order, X, Y),
        (   Order == (=)
        ->  Union = [X|Rest],
            ord_union(Xs, Ys, Rest)
        ;   Order == (<)
        ->  Union = [X|Rest],
            ord_union(Xs, Set2, Rest)
        ;   Union = [Y|Rest],
            ord_union(Set1, Ys, Rest)
        )
    ;   existence_error(matching_rule, ordsets:ord_union(Set1, Set2, Union))
    ).

% Uniting neighbours, round after round, walks each element only a few times.
unite_all([], []).
unite_all([Set|Sets], Union) :-
    (   Sets == []
    ->  Union = Set
    ;   unite_neighbours([Set|Sets], Fewer),
        unite_all(Fewer, Union)
    ).

unite_neighbours(Sets, Fewer) :-
    (   Sets = [First, Second|Later]
    ->  ord_union(First, Second, Both),
        Fewer = [Both|Rest],
        unite_neighbours(Later, Rest)
    ;   Fewer = Sets
    ).

%!  ord_union(+Set1, +Set2, -Union, -New)
%   Like ord_union/3, and New is the elements of Set2 that Set1 lacks.
ord_union([], Set2, Set2, Set2).
ord_union([X|Xs], Set2, Union, New) :-
    added_from(Set2, X, Xs, Union, New).

added_from([], X, Xs, [X|Xs], []).
added_from([Y|Ys], X, Xs, [First|Union], New) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  First = X,
        ord_union(Xs, Ys, Union, New)
    ;   Order == (<)
    ->  First = X,
        ord_union(Xs, [Y|Ys], Union, New)
    ;   First = Y,
        New = [Y|Later],
        added_from(Ys, X, Xs, Union, Later)
    ).
