% A breadth-first planner for the blocks world, with states as ordered sets and a visited set.
action(State, stack(B, To), Next) :-
    clear(B, State), select(on(B, _), State, Rest), clear(To, State), To \== B,
    ord_add_element(Rest, on(B, To), Next).
action(State, lower(B), Next) :-
    clear(B, State), select(on(B, From), State, Rest), From \== floor,
    ord_add_element(Rest, on(B, floor), Next).

clear(B, State) :- member(on(B, _), State), \+ member(on(_, B), State).

plan(Start, Goal, Plan) :-
    list_to_assoc([Start-seen], Seen), search([Start-[]], [], Seen, Goal, Backwards),
    reverse(Backwards, Plan).

search([], Later, Seen, Goal, Plan) :-
    Later = [_|_], reverse(Later, Now), search(Now, [], Seen, Goal, Plan).
search([State-Done|Now], Later, Seen, Goal, Plan) :-
    (   ord_subset(Goal, State)
    ->  Plan = Done
    ;   findall(Action-Next, action(State, Action, Next), Steps),
        enqueue(Steps, Done, Later, Later1, Seen, Seen1),
        search(Now, Later1, Seen1, Goal, Plan)
    ).

enqueue([], _, Queue, Queue, Seen, Seen).
enqueue([Action-State|Steps], Done, Queue0, Queue, Seen0, Seen) :-
    (   get_assoc(State, Seen0, _)
    ->  enqueue(Steps, Done, Queue0, Queue, Seen0, Seen)
    ;   put_assoc(State, Seen0, seen, Seen1),
        enqueue(Steps, Done, [State-[Action|Done]|Queue0], Queue, Seen1, Seen)
    ).

main :-
    sort([on(a,b), on(b,c), on(c,d), on(d,e), on(e,f), on(f,g), on(g,floor)], Start),
    sort([on(a,b), on(b,c), on(c,d), on(d,e), on(e,g), on(g,f), on(f,floor)], Goal),
    plan(Start, Goal, Plan), length(Plan, N), write(N), nl.
