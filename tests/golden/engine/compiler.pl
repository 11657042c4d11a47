% Clauses that stretch the compiler: registers, branches, frames and indexes.

rotate(A, B, C, R) :- triple(B, C, A, R).
swap_twice(A, B, R) :- triple(B, A, A, R).
triple(A, B, C, t(A, B, C)).

% Variables that only some branches mention, and are used after all of them.
branches(N, R) :-
    (   N =:= 1 -> A = one
    ;   N =:= 2 -> succ(N, B), triple(B, _, _, A)
    ;   member(C, [x, y])
    ),
    R = r(A, B, C).

undone(R) :- ( X = f(Y), Y = 1, fail -> R = X ; R = X-Y ).
self(X) :- X = f(X).
repeated([X|X], f(Y, Y, g(Y))).
soft(L, R) :- ( member(X, L) *-> R = X ; R = none ).
cut_inside(X) :- ( member(X, [1, 2, 3]), !, X > 1 -> true ; X = else ).

% More live variables than a frame's mask has bits, across a collection.
wide(Sum) :-
    numlist(1, 36, Ns), maplist([N, f(N)]>>true, Ns, Fs),
    Fs = [A1,A2,A3,A4,A5,A6,A7,A8,A9,B1,B2,B3,B4,B5,B6,B7,B8,B9,
          C1,C2,C3,C4,C5,C6,C7,C8,C9,D1,D2,D3,D4,D5,D6,D7,D8,D9],
    ( garbage_collect, fail ; garbage_collect ),
    foldl([f(X), S0, S]>>(S is S0 + X),
          [A1,A2,A3,A4,A5,A6,A7,A8,A9,B1,B2,B3,B4,B5,B6,B7,B8,B9,
           C1,C2,C3,C4,C5,C6,C7,C8,C9,D1,D2,D3,D4,D5,D6,D7,D8,D9], 0, Sum).

key(1.5, float). key(2.5, other_float). key("s", string). key(100000000000000000000, big).
key(f(a), fa). key(f(b), fb). key([x|_], x_list). key([y|_], y_list). key([], nil).

calculate(X, Y, [A, B, C, D, E, F]) :-
    A is X + Y, B is X - Y, C is X * Y, D is X // Y, E is X mod Y, F is abs(X) - 1.

nested(0, Goal, Goal) :- !.
nested(N, Inner, Goal) :- M is N - 1, nested(M, (true -> Inner ; fail), Goal).

conjunction(0, Last, Last) :- !.
conjunction(N, Last, (true, Rest)) :- M is N - 1, conjunction(M, Last, Rest).

:- dynamic seen/1, once_only/1, cell/3.

once_only(X) :- retractall(once_only(_)), garbage_collect, member(X, [a, b]), garbage_collect.
