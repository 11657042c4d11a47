% An interpreter for the clauses in source/1, against which compiled code is checked.
% A cut removes no choice point here: when backtracking comes back to it, it throws to the start
% of its clause. The clauses of d/2 are a list in a global variable.

:- dynamic d/2.

compare_answers(Goal, Verdict) :-
    compiled(Goal, Compiled),
    interpreted(Goal, Interpreted),
    (   Compiled \=@= Interpreted
    ->  Verdict = differ(Compiled, Interpreted)
    ;   Compiled = outcome([], _, _)
    ->  Verdict = none
    ;   Verdict = same
    ).

% An outcome holds the answers, a digest of the side effects, and the heads left in d/2.
compiled(Goal, outcome(Answers, Trace, Heads)) :-
    retractall(d(_, _)),
    forall(initial(Fact), assertz(Fact)),
    answers(Goal, Goal, Answers, Trace),
    findall(d(X, Y), clause(d(X, Y), _), Heads).

interpreted(Goal, outcome(Answers, Trace, Heads)) :-
    nb_setval(clauses, []),
    forall(initial(Fact), step(assertz(Fact))),
    answers(Goal, prove(Goal), Answers, Trace),
    findall(Head, stored(_, (Head :- _)), Heads).

answers(Goal, Search, Answers, Trace) :-
    forall(member(Counter, [trace, asserts, collections]), flag(Counter, _, 0)),
    findall(Copy, limit(50, ( catch(Search, Ball, true), answer(Goal, Ball, Copy) )), Answers),
    flag(trace, Trace, Trace).

% Which of two bad operands is blamed is left open.
answer(Goal, Ball, Copy) :-
    (   subsumes_term(error(_, _), Ball)
    ->  Copy = error
    ;   copy_term_nat(Goal-Ball, Copy)
    ).

% One line that another Prolog can be compared by.
print_outcome(Goal) :-
    compiled(Goal, Outcome),
    (   acyclic_term(Outcome)
    ->  \+ \+ ( numbervars(Outcome, 0, _), print(Outcome) )
    ;   write(cyclic)
    ),
    nl.

% What the programs call besides built-ins.

note(Number) :-
    flag(trace, Digest, (Digest * 31 + Number) mod 1000003).

new_box(Box) :-
    Box = box([]).

may_assert(Clause) :-
    acyclic_term(Clause),
    flag(asserts, Count, Count + 1),
    Count < 30.

% Enough garbage to bring on a collection that nobody asked for.
litter :-
    flag(collections, Count, Count + 1),
    ( Count < 6 -> functor(Garbage, f, 150000), arg(1, Garbage, a) ; true ).

% The interpreter.

prove(Goal) :-
    catch(solve(Goal), cut, fail).

solve(!) :- !, ( true ; throw(cut) ).
solve((A, B)) :- !, solve(A), solve(B).
solve((If -> Then ; Else)) :- !, ( prove(If) -> solve(Then) ; solve(Else) ).
solve((If *-> Then ; Else)) :- !, ( prove(If) *-> solve(Then) ; solve(Else) ).
solve((A ; B)) :- !, ( solve(A) ; solve(B) ).
solve((If -> Then)) :- !, ( prove(If) -> solve(Then) ).
solve(Goal) :- step(Goal).

step(\+ Goal) :- !, \+ prove(Goal).
step(once(Goal)) :- !, once(prove(Goal)).
step(ignore(Goal)) :- !, ( prove(Goal) -> true ; true ).
step(forall(Each, Test)) :- !, \+ ( prove(Each), \+ prove(Test) ).
step(findall(Template, Goal, List)) :- !, findall(Template, prove(Goal), Found), List = Found.
step(catch(Goal, Ball, Recovery)) :- !, catch(prove(Goal), Ball, prove(Recovery)).
step(garbage_collect) :- !.
step(litter) :- !.
step(member(X, [Head|Tail])) :- !, ( X = Head ; step(member(X, Tail)) ).
step(between(Low, High, X)) :- var(X), !,
    Low =< High,
    ( X = Low ; Next is Low + 1, step(between(Next, High, X)) ).
step(Term =.. [Name|Arguments]) :- !,
    \+ atomic(Term),
    compound_name_arguments(Term, Name, Arguments).
step(assertz(Clause)) :- !, entry(Clause, Entry), change(Old, New, append(Old, [Entry], New)).
step(asserta(Clause)) :- !, entry(Clause, Entry), change(Old, [Entry|Old], true).
step(retract(Clause)) :- !,
    rule_of(Clause, Rule),
    stored(Number, Rule),
    change(Old, New, exclude(is_numbered(Number), Old, New)).
step(retractall(Head)) :- !, \+ ( step(retract((Head :- _))), fail ).
step(clause(Head, Body)) :- !, stored(_, (Head :- Body)).
step(d(X, Y)) :- !, catch(( stored(_, (d(X, Y) :- Body)), solve(Body) ), cut, fail).
step(Goal) :-
    Goal =.. [call, Closure|Extra],
    !,
    Closure =.. Parts,
    append(Parts, Extra, All),
    Whole =.. All,
    prove(Whole).
step(Goal) :-
    functor(Goal, Name, 3),
    memberchk(Name, [p0, p1, p2, p3, row, case]),
    !,
    catch(( source(Clause), Clause = (Goal :- Body), solve(Body) ), cut, fail).
step(Goal) :-
    call(Goal).

rule_of(Clause, Rule) :-
    ( Clause = (_ :- _) -> Rule = Clause ; Rule = (Clause :- true) ).

entry(Clause, Number-Copy) :-
    flag(clause_number, Number, Number + 1),
    rule_of(Clause, Rule),
    copy_term_nat(Rule, Copy).

is_numbered(Number, Number-_).

change(Old, New, Goal) :-
    \+ \+ ( nb_getval(clauses, Old), call(Goal), nb_setval(clauses, New) ).

% Goes through the list as it was at the call.
stored(Number, Rule) :-
    nb_getval(clauses, Entries),
    copy_term(Entries, Copies),
    member(Number-Rule, Copies).
