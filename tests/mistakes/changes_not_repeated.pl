% ?- go.
% ?- aggregate_all(count, n(_), N).
:- dynamic n/1.
bump :- assertz(n(1)).
go :- maplist(call, [bump]), fail.
