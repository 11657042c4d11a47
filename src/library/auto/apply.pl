% Calling a goal on each element of a list: mapping, filtering and folding.
%
% Each predicate passes its work to a helper that takes the list first. The
% goal is then qualified with its module once, and not at every element.

:- module(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, convlist/3,
            include/3, exclude/3, partition/4, partition/5,
            foldl/4, foldl/5, foldl/6, foldl/7,
            scanl/4, scanl/5, scanl/6, scanl/7
          ]).

:- meta_predicate
    maplist(1, ?),
    maplist(2, ?, ?),
    maplist(3, ?, ?, ?),
    maplist(4, ?, ?, ?, ?),
    convlist(2, +, -),
    include(1, +, -),
    exclude(1, +, -),
    partition(1, +, -, -),
    partition(2, +, -, -, -),
    foldl(3, +, +, -),
    foldl(4, +, +, +, -),
    foldl(5, +, +, +, +, -),
    foldl(6, +, +, +, +, +, -),
    scanl(3, +, +, -),
    scanl(4, +, +, +, -),
    scanl(5, +, +, +, +, -),
    scanl(6, +, +, +, +, +, -).

%!  maplist(:Goal, ?List)
%!  maplist(:Goal, ?List1, ?List2)
%!  maplist(:Goal, ?List1, ?List2, ?List3)
%!  maplist(:Goal, ?List1, ?List2, ?List3, ?List4)
%   Goal holds for the elements at each position of the lists.
maplist(Goal, As) :- map(As, Goal).
maplist(Goal, As, Bs) :- map(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).

map([], _).
map([A|As], Goal) :-
    call(Goal, A),
    map(As, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :-
    call(Goal, A, B),
    map(As, Bs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    map(As, Bs, Cs, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    map(As, Bs, Cs, Ds, Goal).

%!  convlist(:Goal, +List, -Results)
%   Like maplist/3, but leaves out the elements on which Goal fails.
convlist(Goal, List, Results) :-
    convert(List, Goal, Results).

convert([], _, []).
convert([X|Xs], Goal, Results) :-
    (   call(Goal, X, Y)
    ->  Results = [Y|Ys]
    ;   Results = Ys
    ),
    convert(Xs, Goal, Ys).

%!  include(:Test, +List, -Passed)
%   Passed is the elements of List for which Test succeeds.
include(Test, List, Passed) :-
    keep(List, Test, Passed).

keep([], _, []).
keep([X|Xs], Test, Passed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest]
    ;   Passed = Rest
    ),
    keep(Xs, Test, Rest).

%!  exclude(:Test, +List, -Failed)
%   Failed is the elements of List for which Test fails.
exclude(Test, List, Failed) :-
    drop(List, Test, Failed).

drop([], _, []).
drop([X|Xs], Test, Failed) :-
    (   call(Test, X)
    ->  Failed = Rest
    ;   Failed = [X|Rest]
    ),
    drop(Xs, Test, Rest).

%!  partition(:Test, +List, -Passed, -Failed)
%   Splits List into the elements that pass Test and those that fail it.
partition(Test, List, Passed, Failed) :-
    split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest],
        split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest],
        split(Xs, Test, Passed, Rest)
    ).

%!  partition(:Order, +List, -Less, -Equal, -Greater)
%   Splits List by whether call(Order, Element, O) gives <, = or >.
partition(Order, List, Less, Equal, Greater) :-
    split(List, Order, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Order, Less, Equal, Greater) :-
    call(Order, X, Side),
    (   Side = (<)
    ->  Less = [X|Rest],
        split(Xs, Order, Rest, Equal, Greater)
    ;   Side = (=)
    ->  Equal = [X|Rest],
        split(Xs, Order, Less, Rest, Greater)
    ;   Side = (>)
    ->  Greater = [X|Rest],
        split(Xs, Order, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Side)
    ).

%!  foldl(:Goal, +List, +Start, -End)
%!  foldl(:Goal, +List1, +List2, +Start, -End)
%!  foldl(:Goal, +List1, +List2, +List3, +Start, -End)
%!  foldl(:Goal, +List1, +List2, +List3, +List4, +Start, -End)
%   Carries a value along the lists, from Start to End.
%   Goal gets an element of each list, the value so far and the next value.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, SoFar, End) :-
    call(Goal, A, SoFar, Next),
    fold(As, Goal, Next, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, SoFar, End) :-
    call(Goal, A, B, SoFar, Next),
    fold(As, Bs, Goal, Next, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, SoFar, End) :-
    call(Goal, A, B, C, SoFar, Next),
    fold(As, Bs, Cs, Goal, Next, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, SoFar, End) :-
    call(Goal, A, B, C, D, SoFar, Next),
    fold(As, Bs, Cs, Ds, Goal, Next, End).

%!  scanl(:Goal, +List, +Start, -Values)
%!  scanl(:Goal, +List1, +List2, +Start, -Values)
%!  scanl(:Goal, +List1, +List2, +List3, +Start, -Values)
%!  scanl(:Goal, +List1, +List2, +List3, +List4, +Start, -Values)
%   Like foldl, but Values lists Start and every value after it.
scanl(Goal, As, Start, [Start|Values]) :-
    scan(As, Goal, Start, Values).
scanl(Goal, As, Bs, Start, [Start|Values]) :-
    scan(As, Bs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :-
    scan(As, Bs, Cs, Goal, Start, Values).
scanl(Goal, As, Bs, Cs, Ds, Start, [Start|Values]) :-
    scan(As, Bs, Cs, Ds, Goal, Start, Values).

scan([], _, _, []).
scan([A|As], Goal, SoFar, [Next|Values]) :-
    call(Goal, A, SoFar, Next),
    scan(As, Goal, Next, Values).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Goal, SoFar, [Next|Values]) :-
    call(Goal, A, B, SoFar, Next),
    scan(As, Bs, Goal, Next, Values).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Goal, SoFar, [Next|Values]) :-
    call(Goal, A, B, C, SoFar, Next),
    scan(As, Bs, Cs, Goal, Next, Values).

scan([], [], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, SoFar, [Next|Values]) :-
    call(Goal, A, B, C, D, SoFar, Next),
    scan(As, Bs, Cs, Ds, Goal, Next, Values).
