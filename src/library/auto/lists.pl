% Lists: membership, joining, positions, rearranging, sums and lists as sets.
%
% Several predicates hand a helper the tail of the list before its head. The
% helper then knows when it has the last element, and leaves no choice point.

:- module(lists,
          [ member/2, append/2, append/3, prefix/2, nextto/3, last/2,
            select/3, select/4, selectchk/3, selectchk/4, delete/3,
            nth0/3, nth1/3, nth0/4, nth1/4, same_length/2, proper_length/2,
            reverse/2, permutation/2, flatten/2, clumped/2,
            max_member/2, min_member/2, max_member/3, min_member/3,
            sum_list/2, max_list/2, min_list/2, numlist/3,
            is_set/1, list_to_set/2, intersection/3, union/3, subset/2,
            subtract/3
          ]).

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

%!  member(?Element, ?List)
%   Element is one of the elements of List.
member(X, List) :-
    '$member'(X, List).

%!  append(?Front, ?Back, ?Whole)
%   Whole is the elements of Front followed by those of Back.
append([], Back, Back).
append([X|Front], Back, [X|Whole]) :-
    append(Front, Back, Whole).

%!  append(+Lists, ?Whole)
%   Whole is all the lists in Lists, joined in order.
append(Lists, Whole) :-
    expect_list(Lists),
    join(Lists, Whole).

join([], []).
join([List|Lists], Whole) :-
    append(List, Rest, Whole),
    join(Lists, Rest).

%!  prefix(?Front, ?Whole)
%   Whole begins with the elements of Front.
prefix([], _).
prefix([X|Front], [X|Whole]) :-
    prefix(Front, Whole).

%!  nextto(?X, ?Y, ?List)
%   Y comes straight after X in List.
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Tail]) :-
    nextto(X, Y, Tail).

%!  last(?List, ?Last)
%   Last is the final element of List.
last([Head|Tail], Last) :-
    last_after(Tail, Head, Last).

last_after([], Last, Last).
last_after([Head|Tail], _, Last) :-
    last_after(Tail, Head, Last).

%!  select(?Element, ?List, ?Rest)
%   Rest is List with one occurrence of Element taken out.
select(X, [Head|Tail], Rest) :-
    take_head_or_later(Tail, Head, X, Rest).

take_head_or_later(Tail, X, X, Tail).
take_head_or_later([Next|Tail], Head, X, [Head|Rest]) :-
    take_head_or_later(Tail, Next, X, Rest).

%!  select(?Old, ?OldList, ?New, ?NewList)
%   NewList is OldList with one occurrence of Old replaced by New.
select(Old, [Old|Tail], New, [New|Tail]).
select(Old, [X|OldTail], New, [X|NewTail]) :-
    select(Old, OldTail, New, NewTail).

%!  selectchk(+Element, +List, -Rest)
%!  selectchk(+Old, +OldList, +New, -NewList)
%   Like select/3 and select/4, for the first occurrence only.
selectchk(X, List, Rest) :-
    select(X, List, Others),
    !,
    Rest = Others.

selectchk(Old, OldList, New, NewList) :-
    select(Old, OldList, New, NewList),
    !.

%!  delete(+List, @Pattern, -Rest)
%   Rest is List without the elements that unify with Pattern.
delete([], _, []).
delete([X|Xs], Pattern, Rest) :-
    (   X \= Pattern
    ->  Rest = [X|Kept]
    ;   Rest = Kept
    ),
    delete(Xs, Pattern, Kept).

%!  nth0(?Index, ?List, ?Element)
%   Element is at position Index of List, counting from 0.
nth0(Index, List, X) :-
    (   integer(Index)
    ->  '$nth'(Index, List, X)
    ;   any_position(Index, List, X, 0)
    ).

%!  nth1(?Index, ?List, ?Element)
%   Element is at position Index of List, counting from 1.
nth1(Index, List, X) :-
    (   integer(Index)
    ->  Skip is Index - 1,
        '$nth'(Skip, List, X)
    ;   any_position(Index, List, X, 1)
    ).

% Four cells a step: the arithmetic costs more than the walk.
element_at(Skip, [Head|Tail], X) :-
    (   Skip =:= 0
    ->  X = Head
    ;   Skip > 0,
        Left is Skip - 1,
        element_at(Left, Tail, X)
    ).

any_position(Index, List, X, First) :-
    (   var(Index)
    ->  List = [Head|Tail],
        position_from(Tail, Head, X, First, Index)
    ;   type_error(integer, Index)
    ).

position_from(_, X, X, Index, Index).
position_from([Head|Tail], _, X, Here, Index) :-
    Next is Here + 1,
    position_from(Tail, Head, X, Next, Index).

%!  nth0(?Index, ?List, ?Element, ?Rest)
%   Rest is List without Element, which is at Index, counting from 0.
nth0(Index, List, X, Rest) :-
    (   var(Index)
    ->  take_anywhere(List, X, Rest, 0, Index)
    ;   integer(Index), Index >= 0
    ->  take_at(Index, List, X, Rest)
    ;   type_error(nonneg, Index)
    ).

%!  nth1(?Index, ?List, ?Element, ?Rest)
%   Rest is List without Element, which is at Index, counting from 1.
nth1(Index, List, X, Rest) :-
    (   var(Index)
    ->  take_anywhere(List, X, Rest, 1, Index)
    ;   integer(Index), Index >= 1
    ->  Skip is Index - 1,
        take_at(Skip, List, X, Rest)
    ;   type_error(positive_integer, Index)
    ).

take_at(Skip, [Head|Tail], X, Rest) :-
    (   Skip =:= 0
    ->  X = Head,
        Rest = Tail
    ;   Rest = [Head|Others],
        Left is Skip - 1,
        take_at(Left, Tail, X, Others)
    ).

take_anywhere([X|Rest], X, Rest, Index, Index).
take_anywhere([Head|Tail], X, [Head|Rest], Here, Index) :-
    Next is Here + 1,
    take_anywhere(Tail, X, Rest, Next, Index).

%!  same_length(?List1, ?List2)
%   The two lists have equally many elements.
same_length([], []).
same_length([_|Xs], [_|Ys]) :-
    same_length(Xs, Ys).

%!  proper_length(@List, -Length)
%   List is a complete list of Length elements.
proper_length(List, Length) :-
    '$skip_list'(Count, List, Tail),
    Tail == [],
    Length = Count.

%!  reverse(?List, ?Reversed)
%   Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   is_list(List)
    ->  true
    ;   same_length(List, Reversed)     % so that either side bounds the search
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Seen, Reversed) :-
    reverse_onto(Xs, [X|Seen], Reversed).

%!  permutation(?List, ?Rearranged)
%   Rearranged has the elements of List in some order.
permutation(List, Rearranged) :-
    (   may_be_list(List),
        may_be_list(Rearranged)
    ->  same_length(List, Rearranged),
        rearrange(Rearranged, List)
    ;   expect_list(List),
        expect_list(Rearranged)
    ).

may_be_list(List) :-
    '$skip_list'(_, List, Tail),
    (   var(Tail)
    ->  true
    ;   Tail == []
    ).

rearrange([], []).
rearrange([X|Xs], [Head|Tail]) :-
    take_head_or_later(Tail, Head, X, Rest),
    rearrange(Xs, Rest).

%!  flatten(+Nested, -Flat)
%   Flat has the non-list elements of Nested, at any depth, in order.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Rest) :-
    (   Term == []
    ->  Leaves = Rest
    ;   nonvar(Term),
        Term = [Head|Tail]
    ->  leaves(Head, Leaves, Middle),
        leaves(Tail, Middle, Rest)
    ;   Leaves = [Term|Rest]
    ).

%!  clumped(+List, -Runs)
%   Runs has a pair Element-Count for each run of identical elements.
clumped([], []).
clumped([X|Xs], [X-Count|Runs]) :-
    run_length(Xs, X, 1, Count, Rest),
    clumped(Rest, Runs).

run_length(List, X, Seen, Count, Rest) :-
    (   List = [Y|Ys],
        Y == X
    ->  More is Seen + 1,
        run_length(Ys, X, More, Count, Rest)
    ;   Count = Seen,
        Rest = List
    ).

%!  max_member(-Max, +List)
%!  min_member(-Min, +List)
%   The greatest or least element of List in the standard order of terms.
max_member(Max, List) :-
    (   is_list(List)
    ->  List = [X|Xs],
        greatest(Xs, @=<, X, Max)
    ;   no_rule_for(max_member(Max, List))
    ).

min_member(Min, List) :-
    (   is_list(List)
    ->  List = [X|Xs],
        least(Xs, @=<, X, Min)
    ;   no_rule_for(min_member(Min, List))
    ).

%!  max_member(:AtMost, -Max, +List)
%!  min_member(:AtMost, -Min, +List)
%   The greatest or least element of List, where AtMost acts as @=< does.
max_member(AtMost, Max, List) :-
    (   is_list(List)
    ->  List = [X|Xs],
        greatest(Xs, AtMost, X, Max)
    ;   no_rule_for(max_member(AtMost, Max, List))
    ).

min_member(AtMost, Min, List) :-
    (   is_list(List)
    ->  List = [X|Xs],
        least(Xs, AtMost, X, Min)
    ;   no_rule_for(min_member(AtMost, Min, List))
    ).

greatest([], _, Max, Max).
greatest([X|Xs], AtMost, Best, Max) :-
    (   call(AtMost, X, Best)
    ->  greatest(Xs, AtMost, Best, Max)
    ;   greatest(Xs, AtMost, X, Max)
    ).

least([], _, Min, Min).
least([X|Xs], AtMost, Best, Min) :-
    (   call(AtMost, Best, X)
    ->  least(Xs, AtMost, Best, Min)
    ;   least(Xs, AtMost, X, Min)
    ).

%!  sum_list(+Numbers, -Sum)
%   Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    sum_list(Numbers, 0, Sum).

sum_list(List, SoFar, Sum) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  Next is SoFar + X,
        sum_list(Xs, Next, Sum)
    ;   List == []
    ->  Sum = SoFar
    ;   no_rule_for(sum_list(List, SoFar, Sum))
    ).

%!  max_list(+Numbers, -Max)
%!  min_list(+Numbers, -Min)
%   The largest or smallest of Numbers. They fail on the empty list.
max_list(List, Max) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  max_list(Xs, X, Max)
    ;   List \== [],
        no_rule_for(max_list(List, Max))
    ).

max_list(List, SoFar, Max) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  Next is max(SoFar, X),
        max_list(Xs, Next, Max)
    ;   List == []
    ->  Max = SoFar
    ;   no_rule_for(max_list(List, SoFar, Max))
    ).

min_list(List, Min) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  min_list(Xs, X, Min)
    ;   List \== [],
        no_rule_for(min_list(List, Min))
    ).

min_list(List, SoFar, Min) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  Next is min(SoFar, X),
        min_list(Xs, Next, Min)
    ;   List == []
    ->  Min = SoFar
    ;   no_rule_for(min_list(List, SoFar, Min))
    ).

%!  numlist(+Low, +High, -List)
%   List is the integers from Low up to High. It fails if High < Low.
numlist(Low, High, List) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        count_up(Low, High, List)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

count_up(N, High, [N|Ns]) :-
    (   N < High
    ->  Next is N + 1,
        count_up(Next, High, Ns)
    ;   Ns = []
    ).

%!  is_set(@List)
%   List is a complete list in which no two elements are identical.
is_set(List) :-
    proper_length(List, Length),
    sort(List, Distinct),
    length(Distinct, Length).

%!  list_to_set(+List, -Set)
%   Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    expect_list(List),
    numbered(List, 1, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    unnumbered(InOrder, Set).

numbered([], _, []).
numbered([X|Xs], N, [X-N|Pairs]) :-
    Next is N + 1,
    numbered(Xs, Next, Pairs).

unnumbered([], []).
unnumbered([X-_|Pairs], [X|Xs]) :-
    unnumbered(Pairs, Xs).

%!  intersection(+List1, +List2, -Common)
%   Common is the elements of List1 that are also in List2.
intersection(List, Others, Common) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  (   memberchk(X, Others)
        ->  Common = [X|Rest]
        ;   Common = Rest
        ),
        intersection(Xs, Others, Rest)
    ;   List == []
    ->  Common = []
    ;   no_rule_for(intersection(List, Others, Common))
    ).

%!  union(+List1, +List2, -Union)
%   Union is the elements of List1 that are not in List2, then List2.
union(List, Others, Union) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  (   memberchk(X, Others)
        ->  Union = Rest
        ;   Union = [X|Rest]
        ),
        union(Xs, Others, Rest)
    ;   List == []
    ->  Union = Others
    ;   no_rule_for(union(List, Others, Union))
    ).

%!  subset(+Part, +Whole)
%   Every element of Part is in Whole.
subset(Part, Whole) :-
    (   nonvar(Part),
        Part = [X|Xs]
    ->  memberchk(X, Whole),
        subset(Xs, Whole)
    ;   Part == []
    ->  true
    ;   no_rule_for(subset(Part, Whole))
    ).

%!  subtract(+List, +Unwanted, -Rest)
%   Rest is the elements of List that are not in Unwanted.
subtract(List, Unwanted, Rest) :-
    (   nonvar(List),
        List = [X|Xs]
    ->  (   memberchk(X, Unwanted)
        ->  Rest = Kept
        ;   Rest = [X|Kept]
        ),
        subtract(Xs, Unwanted, Kept)
    ;   List == []
    ->  Rest = []
    ;   no_rule_for(subtract(List, Unwanted, Rest))
    ).

% Testing first means that a correct program never loads library(error).
expect_list(List) :-
    (   is_list(List)
    ->  true
    ;   must_be(list, List)
    ).

% The error of a predicate that only reads its list, when it is given none.
no_rule_for(Goal) :-
    functor(Goal, Name, Arity),
    throw(error(existence_error(matching_rule, lists:Goal),
                context(lists:Name/Arity, _))).
