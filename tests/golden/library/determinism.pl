:- det((colour/1, word//0, count/1, even/1, odd/1, stored/1, tabled/1, outer/1, busy/1, apply_to/2)).
colour(red).
colour(green).
word --> [a].
count(0) :- !.
count(N) :- M is N - 1, count(M).
even(N) :- ( N =:= 0 -> true ; M is N - 1, odd(M) ).
odd(N) :- N > 0, M is N - 1, even(M).
:- dynamic stored/1.
stored(1).
stored(2).
:- table tabled/1.
tabled(1).
tabled(2).
outer(X) :- colour(X).
busy(Goal) :- call(Goal).
:- meta_predicate apply_to(1, ?).
apply_to(Goal, X) :- call(Goal, X).

half(X, Y) :- $(Y is X // 2).
pick(X) :- $(member(X, [1, 2])).
one(X) :- $, X = 1.
one(2).
first(X) :- member(X, [1, 2]), $, true.
cut_inside(X) :- $, member(X, [1, 2]), !.
cut_then_fail(X) :- $, !, X = 1.
several(X) :- $, member(X, [1, 2]), atom(a).
branch(X) :- ( X = 1, $, fail ; X = 2 ).
rule(X) => $, X = 1.
down(0) :- !.
down(N) :- $, M is N - 1, down(M).

size(1.5, a). size(2.5, b). size("s", c). size(100000000000000000000, d). size(f(_), e).
second(a, 1). second(b, 2). second(c, 3).

outcome(Goal, Outcome) :-
    catch(( call(Goal) -> Outcome = true ; Outcome = false ), error(Outcome, _), true).
