% In 100 MB: tables that were read under a cut are freed when they are abolished.

:- table row/2.
row(Number, List) :- numlist(1, 1000, List), between(1, 200, Number).

main :-
    forall(between(1, 60, _), ( once(row(_, _)), abolish_all_tables )),
    aggregate_all(count, ( row(_, _), abolish_all_tables ), 200).
