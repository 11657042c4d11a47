% Sorting by an order other than the standard order of terms.

:- module(sort, [predsort/3, locale_sort/2]).

:- meta_predicate predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted)
%   Sorts List by call(Compare, Order, A, B), where Order is <, = or >.
%   Of elements that compare as =, only the first is kept.
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    (   Length =:= 0
    ->  Sorted = []
    ;   sort_front(Length, Compare, List, _, Result),
        Sorted = Result
    ).

% A merge sort of the first Count elements of List. Rest follows them.
sort_front(Count, Compare, List, Rest, Sorted) :-
    (   Count =:= 1
    ->  List = [X|Rest],
        Sorted = [X]
    ;   Count =:= 2
    ->  List = [X, Y|Rest],
        call(Compare, Order, X, Y),
        ordered_pair(Order, X, Y, Sorted)
    ;   Half is Count // 2,
        Others is Count - Half,
        sort_front(Half, Compare, List, Middle, Left),
        sort_front(Others, Compare, Middle, Rest, Right),
        merge(Left, Right, Compare, Sorted)
    ).

ordered_pair(<, X, Y, [X, Y]).
ordered_pair(=, X, _, [X]).
ordered_pair(>, X, Y, [Y, X]).

merge(Left, Right, Compare, Merged) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  call(Compare, Order, X, Y),
        !,
        (   Order = (<)
        ->  Merged = [X|Rest],
            merge(Xs, Right, Compare, Rest)
        ;   Order = (>)
        ->  Merged = [Y|Rest],
            merge(Left, Ys, Compare, Rest)
        ;   Order = (=),
            Merged = [X|Rest],
            merge(Xs, Ys, Compare, Rest)
        )
    ;   Left == []
    ->  Merged = Right
    ;   Merged = Left
    ).

%!  locale_sort(+Texts, -Sorted)
%   Sorts atoms or strings by their characters, and keeps duplicates.
locale_sort(Texts, Sorted) :-
    map_list_to_pairs(text_codes, Texts, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, Sorted).

text_codes(Text, Codes) :-
    (   number(Text)
    ->  type_error(atom, Text)
    ;   atom_codes(Text, Codes)
    ).
