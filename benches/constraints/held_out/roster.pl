% Shifts for a fortnight, with counts of each and rules for what may follow a night.
:- use_module(library(clpfd)).

count([], _, 0).
count([S|Ss], Kind, B + Sum) :- S #= Kind #<==> B, count(Ss, Kind, Sum).
rules([_,_]).
rules([A,B,C|Ss]) :-
    A #= 3 #==> (B #= 3 #\/ B #= 0),
    (A #= B #/\ B #\= 0) #==> C #\= A,
    A #= 2 #==> B #\= 1,
    rules([B,C|Ss]).

main :-
    length(Ss, 13), Ss ins 0..3, rules(Ss),
    count(Ss, 0, Free), Free #= 3, count(Ss, 3, Nights), Nights #= 3, count(Ss, 1, Early), Early #= 4,
    findall(x, label(Ss), All), length(All, Count), write(Count), nl.
