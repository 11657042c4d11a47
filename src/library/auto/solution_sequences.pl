% Changing the sequence of a goal's solutions: fewer of them, no repeats, or
% another order.

:- module(solution_sequences,
          [ limit/2, offset/2, call_nth/2, distinct/1, distinct/2,
            reduced/1, reduced/3, order_by/2, group_by/4
          ]).

:- meta_predicate
    limit(+, 0),
    offset(+, 0),
    call_nth(0, ?),
    distinct(0),
    distinct(?, 0),
    reduced(0),
    reduced(?, 0, +),
    order_by(+, 0),
    group_by(?, ?, 0, -).

%!  limit(+Count, :Goal)
%   Gives the first Count solutions of Goal. Count may be infinite.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered_solution(Goal, N),
        (   N =:= Count
        ->  !
        ;   true
        )
    ).

%!  offset(+Count, :Goal)
%   Gives the solutions of Goal after the first Count.
offset(Count, Goal) :-
    (   Count >= 0
    ->  numbered_solution(Goal, N),
        N > Count
    ;   domain_error(not_less_than_zero, Count)
    ).

%!  call_nth(:Goal, ?N)
%   Goal succeeds for the Nth time, counting from 1.
call_nth(Goal, N) :-
    (   var(N)
    ->  numbered_solution(Goal, N)
    ;   \+ integer(N)
    ->  type_error(integer, N)
    ;   N < 1
    ->  domain_error(not_less_than_one, N)
    ;   numbered_solution(Goal, N)
    ->  true
    ).

numbered_solution(Goal, N) :-
    Counter = count(0),
    call(Goal),
    arg(1, Counter, Before),
    Now is Before + 1,
    nb_setarg(1, Counter, Now),
    N = Now.

%!  distinct(:Goal)
%!  distinct(?Witness, :Goal)
%   Gives the solutions of Goal, skipping any that repeats an earlier one.
%   With Witness, only its value is compared.
distinct(Goal) :-
    term_variables(Goal, Witness),
    distinct(Witness, Goal).

distinct(Witness, Goal) :-
    empty_nb_set(Seen),
    call(Goal),
    add_nb_set(Witness, Seen, true).

%!  reduced(:Goal)
%!  reduced(?Witness, :Goal, +Options)
%   Like distinct, in bounded memory, so some repeats may get through.
%   The option size_limit(N) sets how many solutions are remembered.
reduced(Goal) :-
    term_variables(Goal, Witness),
    reduced(Witness, Goal, []).

reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 10000),
    empty_nb_set(Empty),
    Memory = memory(none),
    nb_setarg(1, Memory, Empty),
    call(Goal),
    arg(1, Memory, Seen),
    add_nb_set(Witness, Seen, true),
    size_nb_set(Seen, Size),
    (   Size > Limit
    ->  nb_setarg(1, Memory, Empty)
    ;   true
    ).

%!  order_by(+Keys, :Goal)
%   Gives the solutions of Goal sorted by Keys, a list of asc(X) and desc(X).
order_by(Keys, Goal) :-
    must_be(list, Keys),
    (   Keys == []
    ->  domain_error(non_empty_list, Keys)
    ;   maplist(direction, Keys, Values, Orders)
    ),
    term_variables(Goal, Vars),
    Row =.. [row, Vars|Values],
    findall(Row, Goal, Rows),
    sort_columns(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

direction(Key, Value, Order) :-
    (   var(Key)
    ->  instantiation_error(Key)
    ;   Key = asc(Value)
    ->  Order = (@=<)
    ;   Key = desc(Value)
    ->  Order = (@>=)
    ;   domain_error(order_specifier, Key)
    ).

% Sorting is stable, so the key that matters most is sorted on last.
sort_columns([], _, Rows, Rows).
sort_columns([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_columns(Orders, Next, Rows, ByLaterKeys),
    sort(Column, Order, ByLaterKeys, Sorted).

%!  group_by(?Key, ?Template, :Goal, -Bag)
%   Bag lists Template for the solutions of Goal that share a value of Key.
group_by(Key, Template, Goal, Bag) :-
    term_variables(Key, KeyVars),
    term_variables(KeyVars-Goal, Vars),
    append(KeyVars, Ignored, Vars),
    bagof(Template, Ignored^Goal, Bag).
