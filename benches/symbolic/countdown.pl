% The numbers game: is/2 on expressions that are built while the program runs.
split([X|Xs], [X], Xs) :- Xs = [_|_].
split([X|Xs], [X|Front], Back) :- split(Xs, Front, Back).

expression([N], N).
expression(Numbers, Whole) :-
    split(Numbers, Front, Back), expression(Front, Left), expression(Back, Right),
    combine(Left, Right, Whole).

combine(A, B, A + B).
combine(A, B, A - B) :- A > B.
combine(A, B, A * B).
combine(A, B, A // B) :- A mod B =:= 0.

main :-
    findall(E, ( permutation([3, 7, 10, 25, 50], Ns), expression([1|Ns], E), 765 is E ), All),
    length(All, Count), write(Count), nl.
