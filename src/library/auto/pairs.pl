% Lists of Key-Value pairs, the form that keysort/2 works on.

:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2,
            group_pairs_by_key/2, transpose_pairs/2, map_list_to_pairs/3
          ]).

:- meta_predicate map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values)
%   Pairs joins each of Keys to the value at the same position.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys)
%   Keys is the left sides of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values)
%   Values is the right sides of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups)
%   Groups has a pair Key-Values for each run of pairs with the same key.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    '$values_under'(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

%!  transpose_pairs(+Pairs, -Transposed)
%   Transposed is Pairs with the sides swapped, sorted on the new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Swapped, Values, Keys),
    keysort(Swapped, Transposed).

%!  map_list_to_pairs(:KeyOf, +List, -Pairs)
%   Pairs has Key-Element for each element, by call(KeyOf, Element, Key).
map_list_to_pairs(KeyOf, List, Pairs) :-
    add_keys(List, KeyOf, Pairs).

add_keys([], _, []).
add_keys([X|Xs], KeyOf, [Key-X|Pairs]) :-
    call(KeyOf, X, Key),
    add_keys(Xs, KeyOf, Pairs).
