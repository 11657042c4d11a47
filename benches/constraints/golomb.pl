% The rulers of length at most 44 with nine marks, no distance repeated, and a first gap under 6.
:- use_module(library(clpfd)).

gaps([], []).
gaps([Mark|Marks], Gaps) :- gaps_from(Marks, Mark, Gaps, Later), gaps(Marks, Later).

gaps_from([], _, Gaps, Gaps).
gaps_from([Mark|Marks], Start, [Gap|Gaps], Later) :-
    Gap #= Mark - Start, Gap #> 0,
    gaps_from(Marks, Start, Gaps, Later).

main :-
    length(Marks, 9), Marks = [0, Second|_], Marks ins 0..44, Second #< 6,
    gaps(Marks, Gaps), all_different(Gaps),
    findall(Marks, label(Marks), Rulers), write(Rulers), nl.
