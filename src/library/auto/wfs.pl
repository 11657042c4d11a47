% Why an answer is undefined under the well-founded semantics.

:- module(wfs,
          [ call_delays/2, call_residual_program/2, delays_residual_program/2, answer_residual/2
          ]).

:- meta_predicate
    call_delays(0, -),
    call_residual_program(0, -),
    delays_residual_program(:, -),
    answer_residual(0, -).

%!  call_delays(:Goal, -Condition)
%   Calls Goal. Condition is `true`, or the undefined goals that the answer rests on.
call_delays(Goal, Condition) :-
    residue(Goal, Goals, _),
    maplist(in_its_module, Goals, Qualified),
    joined(Qualified, ',', Condition).

in_its_module(Goal, Qualified) :-
    ( Goal == undefined -> Qualified = system:undefined ; Qualified = Goal ).

%!  call_residual_program(:Goal, -Clauses)
%   Calls Goal. Clauses are what is left of the program that makes the answer undefined.
call_residual_program(Goal, Clauses) :-
    residue(Goal, _, Program),
    maplist(residual_clause, Program, Clauses).

%!  delays_residual_program(:Condition, -Clauses)
%   The same, for a Condition that call_delays/2 gave.
delays_residual_program(Module:Condition, Clauses) :-
    comma_list(Condition, NewestFirst),
    reverse(NewestFirst, Goals),
    joined(Goals, ',', Goal),
    findall(Found, once(call_residual_program(Module:Goal, Found)), [Clauses]).

%!  answer_residual(:Goal, -Condition)
%   An answer of the tabled Goal holds if Condition does.
answer_residual(Goal, Condition) :-
    residue(Goal, _, Program),
    (   Program = [First|_]
    ->  residual_clause(First, (_ :- Condition))
    ;   Condition = true
    ).

residue(Goal, Goals, Program) :-
    '$count_delays'(Older),
    call(Goal),
    '$residue'(Older, Goals, Program).

residual_clause(Head-Bodies, (Head :- Body)) :-
    maplist(conjunction, Bodies, Conjunctions),
    joined(Conjunctions, ;, Body).

conjunction(Goals, Conjunction) :-
    joined(Goals, ',', Conjunction).

joined([], _, true).
joined([First|Rest], Operator, Whole) :-
    (   Rest == []
    ->  Whole = First
    ;   Whole =.. [Operator, First, Others],
        joined(Rest, Operator, Others)
    ).
