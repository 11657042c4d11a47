% An interpreter for the clauses in source/1, against which compiled code is checked.
% A cut removes no choice point here. It marks its clause's `point`, and each
% alternative made since the clause began then finds the mark and fails.

compare_answers(Goal, Verdict) :-
    answers(Goal, Goal, Compiled),
    answers(Goal, prove(Goal), Interpreted),
    (   Compiled \=@= Interpreted
    ->  Verdict = differ(Compiled, Interpreted)
    ;   Compiled == []
    ->  Verdict = none
    ;   Verdict = same
    ).

answers(Goal, Search, Answers) :-
    findall(Copy, limit(50, ( catch(Search, Ball, true), copy_term_nat(Goal-Ball, Copy) )), Answers).

prove(Goal) :-
    commit_point(Point, solve(Goal, Point)).

commit_point(Point, Goal) :-
    duplicate_term(point(open), Point),
    call(Goal).

is_open(point(State)) :-
    State == open.

solve(!, Point) :- !,
    ( true ; nb_setarg(1, Point, cut), fail ).
solve((A, B), Point) :- !,
    solve(A, Point),
    is_open(Point),
    solve(B, Point).
solve((If -> Then ; Else), Point) :- !,
    ( prove(If) -> solve(Then, Point) ; solve(Else, Point) ).
solve((If *-> Then ; Else), Point) :- !,
    ( unless_cut(prove(If), Point) *-> solve(Then, Point) ; solve(Else, Point) ).
solve((A ; B), Point) :- !,
    ( solve(A, Point) ; is_open(Point), solve(B, Point) ).
solve((If -> Then), Point) :- !,
    ( prove(If) -> solve(Then, Point) ).
solve(Goal, Point) :-
    unless_cut(step(Goal), Point).

% What an alternative that was cut goes on to do, even throwing, does not count.
unless_cut(Goal, Point) :-
    catch(Goal, Ball, ( is_open(Point), throw(Ball) )),
    is_open(Point).

step(\+ Goal) :- !, \+ prove(Goal).
step(call(Goal)) :- !, prove(Goal).
step(once(Goal)) :- !, once(prove(Goal)).
step(findall(Template, Goal, List)) :- !, findall(Template, prove(Goal), List).
step(catch(Goal, Ball, Recovery)) :- !, catch(prove(Goal), Ball, prove(Recovery)).
step(Goal) :-
    functor(Goal, Name, 3),
    sub_atom(Name, 0, 1, _, p),
    !,
    commit_point(Point, ( source((Goal :- Body)), is_open(Point), solve(Body, Point) )).
step(Goal) :-
    call(Goal).
