:- table p/0, q/0, r/0, never/0, either/0, long/0, liar/0, wins/1, position/1, vague/1, partly/1,
         shaves/2, two/1, unfounded/0, loop/0, rescued/0.
p :- tnot(q).
q :- tnot(p).
r :- p, tnot(never).
never :- fail.
either :- p.
either :- q.
long :- p, tnot(q), undefined.
liar :- tnot(liar).
untabled :- p.

wins(Spot) :- step(Spot, Next), tnot(wins(Next)).
step(hall, yard). step(yard, hall). step(yard, gate).

position(X) :- move(X, Y), tnot(position(Y)).
move(a, b). move(b, a). move(c, a). move(d, e).

vague(X) :- member(X, [1, 2]), undefined.
partly(X) :- vague(X).
partly(2).
two(X) :- member(X, [1, 2]).

shaves(barber, Person) :- member(Person, [barber, mayor]), tnot(shaves(Person, Person)).
shaves(mayor, mayor).

rescued :- tnot(unfounded).
unfounded :- tnot(rescued), loop.
loop :- unfounded.

truths(Goal, Truths) :-
    findall(Goal-Condition, call_delays(Goal, Condition), All),
    msort(All, Truths).
