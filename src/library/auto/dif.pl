% dif/2: two terms must stay different, whatever they are bound to later.
%
% Each variable that could make them equal carries a list of pending(Done,
% Left, Right, Bindings, Open). Binding it marks those as done and states them
% afresh, unless many of their Bindings are still Open.
% A variable whose list is all done becomes plain again.

:- module(dif, [dif/2]).

%!  dif(?Left, ?Right)
%   Left and Right are different terms, now and after any later binding.
dif(Left, Right) :-
    (   nonvar(Left),
        var(Right)
    ->  keep_apart(Right, Left)
    ;   keep_apart(Left, Right)
    ).

keep_apart(Left, Right) :-
    (   unifiable(Left, Right, Bindings)
    ->  Bindings = [_|_],
        watch(Bindings, pending(_, Left, Right, Bindings, Bindings))
    ;   true
    ).

watch([], _).
watch([Variable=Value|Bindings], Pending) :-
    attach(Variable, Pending),
    (   var(Value)
    ->  attach(Value, Pending)
    ;   true
    ),
    watch(Bindings, Pending).

attach(Variable, Pending) :-
    (   get_attr(Variable, dif, Earlier)
    ->  without_done(Earlier, Open),
        put_attr(Variable, dif, [Pending|Open])
    ;   put_attr(Variable, dif, [Pending])
    ).

% Only from the front, so that attaching takes constant time.
without_done(List, Open) :-
    (   List = [pending(Done, _, _, _, _)|Rest],
        nonvar(Done)
    ->  without_done(Rest, Open)
    ;   Open = List
    ).

attr_unify_hook(Pendings, Value) :-
    restate(Pendings, Value).

% The oldest first, so that they keep their order.
restate([], _).
restate([Pending|Earlier], Value) :-
    restate(Earlier, Value),
    Pending = pending(Done, Left, Right, Bindings, Open),
    (   nonvar(Done)
    ->  true
    ;   many_open(Open, StillOpen)
    ->  setarg(5, Pending, StillOpen),
        (   var(Value)
        ->  attach(Value, Pending)
        ;   true
        )
    ;   Done = true,
        keep_apart(Left, Right),
        release(Bindings)
    ).

% The terms cannot become equal before the first of these is made, which wakes this again.
many_open(Bindings, Open) :-
    is_long(Bindings),
    Bindings = [Variable=Value|Later],
    (   var(Variable),
        Variable \== Value
    ->  Open = Bindings
    ;   many_open(Later, Open)
    ).

is_long([_, _, _, _, _, _, _, _, _, _, _, _|_]).

release([]).
release([Variable=Value|Bindings]) :-
    detach(Variable),
    detach(Value),
    release(Bindings).

detach(Variable) :-
    (   get_attr(Variable, dif, [pending(Done, _, _, _, _)|Earlier]),
        nonvar(Done)
    ->  without_done(Earlier, Open),
        (   Open == []
        ->  del_attr(Variable, dif)
        ;   put_attr(Variable, dif, Open)
        )
    ;   true
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, dif, Pendings) },
    goals(Pendings, Variable).

goals([], _) --> [].
goals([pending(Done, Left, Right, Stated, _)|Earlier], Variable) -->
    goals(Earlier, Variable),
    (   { var(Done), ( is_long(Stated) -> unifiable(Left, Right, Bindings) ; Bindings = Stated ) }
    ->  { Done = true, simplest(Bindings, Left, Right, Goal) },
        [Goal]
    ;   []
    ).

% Shows only the parts that are not settled yet.
simplest([Variable=Value], Left, Right, Goal) :-
    !,
    (   ( var(Left) ; var(Right) )
    ->  Goal = dif(Left, Right)
    ;   Goal = dif(Variable, Value)
    ).
simplest(Bindings, _, _, dif(Variables, Values)) :-
    reverse(Bindings, InOrder),
    maplist(sides, InOrder, VariableList, ValueList),
    Variables =.. [f|VariableList],
    Values =.. [f|ValueList].

sides(Variable=Value, Variable, Value).
