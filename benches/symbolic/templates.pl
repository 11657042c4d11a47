% Records with unknown parts are matched against each other: unifying large, partly bound structures.
record(Seed, 0, Leaf) :- !, Kind is Seed mod 7, ( Kind < 4 -> true ; Kind < 6 -> Leaf = a ; Leaf = [b|_] ).
record(Seed, Depth, node(Left, tag(Depth, _), Right)) :-
    Less is Depth - 1, A is (Seed * 31 + 7) mod 1013, B is (Seed * 17 + 3) mod 1013,
    record(A, Less, Left),
    ( B mod 11 =:= 0 -> true ; record(B, Less, Right) ).

matches([], _, Count, Count).
matches([Other|Records], Record, SoFar, Count) :-
    ( \+ Other \= Record -> Next is SoFar + 1 ; Next = SoFar ),
    matches(Records, Record, Next, Count).

all_matches([], Count, Count).
all_matches([Record|Records], SoFar, Count) :-
    matches(Records, Record, SoFar, Next), all_matches(Records, Next, Count).

main :-
    findall(Record, ( between(1, 700, Seed), record(Seed, 6, Record) ), Records),
    all_matches(Records, 0, Count), write(Count), nl.
