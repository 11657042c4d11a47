% Searches of one dynamic predicate, inside each other, while its clauses come and go. Each must see
% the clauses as they were when it began. The answers are folded into one number.

:- dynamic entry/2.

below(Limit, X) :-
    nb_getval(seed, Seed),
    Next is (Seed * 1103515245 + 12345) mod 2147483648,
    nb_setval(seed, Next),
    X is (Next >> 8) mod Limit.

note(Key, Value) :-
    ( Value = boxed(Number, _) -> true ; Number = Value ),
    flag(digest, Before, (Before * 31 + Key * 1000 + Number) mod 1000003).

add :- below(4, Key), below(1000, Value), below(4, Way), add(Way, Key, Value).

add(0, Key, Value) :- asserta(entry(Key, Value)).
add(1, Key, Value) :- assertz(entry(Key, boxed(Value, "text"))).
add(2, Key, Value) :- assertz((entry(Key, X) :- X = Value)).
add(3, Key, Value) :- assertz(entry(Key, Value)).

key_or_any(Key) :- below(6, Drawn), ( Drawn < 4 -> Key = Drawn ; true ).

meddle(Depth) :- below(40, Drawn), meddle(Drawn, Depth).

meddle(Drawn, _) :- Drawn < 3, !, add.
meddle(Drawn, _) :- Drawn < 6, !, key_or_any(Key), ignore(retract(entry(Key, _))).
meddle(Drawn, Depth) :- Drawn < 8, Depth > 0, !, search(Depth).
meddle(8, _) :- below(10, 0), !, garbage_collect.
meddle(9, _) :- !, key_or_any(Key), ignore(call_nth(retract((entry(Key, _) :- _)), 3)).
meddle(_, _).

search(Depth) :-
    Inner is Depth - 1, key_or_any(Key), below(3, Way),
    ignore(( ( Way = 0 -> clause(entry(Key, Value), true) ; entry(Key, Value) ),
             note(Key, Value), meddle(Inner), below(60, 0) )).

digest(Seed, Digest, Left) :-
    retractall(entry(_, _)), nb_setval(seed, Seed), flag(digest, _, 0),
    forall(between(1, 60, _), ( forall(between(1, 12, _), add), search(3) )),
    flag(digest, Digest, Digest),
    aggregate_all(count, entry(_, _), Left).
