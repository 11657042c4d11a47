% Random numbers, and random choices from lists.

:- module(random,
          [ random/1, random/3, random_between/3, maybe/0, maybe/1, maybe/2,
            random_member/2, random_select/3, random_permutation/2,
            random_perm2/4, random_subseq/3, random_numlist/4,
            randseq/3, randset/3
          ]).

%!  random(-Float)
%   Float is a random number between 0 and 1.
random(Float) :-
    Float is random_float.

%!  random(+Low, +High, -Number)
%   Number is random, at least Low and less than High.
%   It is an integer if both bounds are, and otherwise a float.
random(Low, High, Number) :-
    (   integer(Low),
        integer(High)
    ->  Width is High - Low,
        (   Width > 0
        ->  Number is Low + random(Width)
        ;   domain_error(not_less_than_one, Width)
        )
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low + (High - Low) * random_float
    ).

%!  random_between(+Low, +High, -Integer)
%   Integer is random, from Low up to and including High.
random_between(Low, High, Integer) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        Integer is Low + random(High - Low + 1)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%!  maybe
%!  maybe(+Probability)
%!  maybe(+Chances, +OutOf)
%   Succeeds or fails at random, by default equally often.
maybe :-
    random(2) =:= 0.

maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

maybe(Chances, OutOf) :-
    must_be(nonneg, Chances),
    must_be(nonneg, OutOf),
    (   Chances =< OutOf
    ->  random(OutOf) < Chances
    ;   domain_error(not_less_than_zero, OutOf - Chances)
    ).

%!  random_member(-Element, +List)
%   Element is a random element of List.
random_member(X, List) :-
    must_be(list, List),
    length(List, Length),
    random_between(1, Length, Index),
    nth1(Index, List, X).

%!  random_select(?Element, ?List, ?Rest)
%   Takes a random Element out of List, or puts it at a random place in Rest.
random_select(X, List, Rest) :-
    (   proper_length(List, Length)
    ->  true
    ;   proper_length(Rest, Others)
    ->  Length is Others + 1
    ;   must_be(list, List)
    ),
    random_between(1, Length, Index),
    nth1(Index, List, X, Rest).

%!  random_permutation(?List, ?Shuffled)
%   Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List),
        is_list(Shuffled)
    ->  shuffle(Shuffled, List)
    ;   must_be(list, List),
        shuffle(List, Shuffled)
    ).

shuffle(List, Shuffled) :-
    map_list_to_pairs(random_key, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(_, Key) :-
    Key is random_float.

%!  random_perm2(?A, ?B, ?X, ?Y)
%   X and Y are A and B, in a random order.
random_perm2(A, B, X, Y) :-
    (   maybe
    ->  X = A, Y = B
    ;   X = B, Y = A
    ).

%!  random_subseq(?List, ?Chosen, ?Rest)
%   Splits List in two at random, or interleaves Chosen and Rest at random.
random_subseq(List, Chosen, Rest) :-
    (   is_list(List)
    ->  partition(by_chance(0.5), List, Left, Right),
        Chosen-Rest = Left-Right
    ;   must_be(list, Chosen),
        must_be(list, Rest),
        length(Chosen, ChosenCount),
        length(Rest, RestCount),
        interleave(ChosenCount, RestCount, Chosen, Rest, List)
    ).

by_chance(Probability, _) :-
    maybe(Probability).

interleave(XCount, YCount, Xs, Ys, List) :-
    (   XCount =:= 0
    ->  List = Ys
    ;   random(XCount + YCount) < XCount
    ->  Xs = [X|Later],
        List = [X|Rest],
        Left is XCount - 1,
        interleave(Left, YCount, Later, Ys, Rest)
    ;   Ys = [Y|Later],
        List = [Y|Rest],
        Left is YCount - 1,
        interleave(XCount, Left, Xs, Later, Rest)
    ).

%!  random_numlist(+Probability, +Low, +High, -List)
%   List holds each integer from Low to High with the given Probability.
random_numlist(Probability, Low, High, List) :-
    findall(N, (between(Low, High, N), maybe(Probability)), List).

%!  randset(+Count, +High, -Set)
%!  randseq(+Count, +High, -List)
%   Count different integers from 1 to High, sorted or in a random order.
randset(Count, High, Set) :-
    must_be(nonneg, Count),
    Count =< High,
    First is High - Count + 1,
    empty_nb_set(Chosen),
    % Floyd's method: one draw for each number, however large High is.
    forall(between(First, High, Top),
           (   random_between(1, Top, N),
               add_nb_set(N, Chosen, true)
           ->  true
           ;   add_nb_set(Top, Chosen)
           )),
    nb_set_to_list(Chosen, Set).

randseq(Count, High, List) :-
    randset(Count, High, Set),
    shuffle(Set, List).
