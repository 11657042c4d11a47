% Rewrites formulas to if-then-else form with functor/3 and arg/3, and then checks that they are true.
rewrite(Atomic, Atomic) :- atomic(Atomic), !.
rewrite(Old, New) :-
    functor(Old, Name, Arity), functor(Mid, Name, Arity), rewrite_arguments(Arity, Old, Mid),
    ( rule(Mid, Next) -> rewrite(Next, New) ; New = Mid ).

rewrite_arguments(0, _, _) :- !.
rewrite_arguments(N, Old, Mid) :-
    arg(N, Old, Before), arg(N, Mid, After), rewrite(Before, After),
    M is N - 1, rewrite_arguments(M, Old, Mid).

rule(and(P, Q), if(P, if(Q, yes, no), no)).
rule(or(P, Q), if(P, yes, if(Q, yes, no))).
rule(not(P), if(P, no, yes)).
rule(implies(P, Q), if(P, if(Q, yes, no), yes)).
rule(if(if(A, B, C), D, E), if(A, if(B, D, E), if(C, D, E))).
rule(plus(plus(X, Y), Z), plus(X, plus(Y, Z))).
rule(times(X, plus(Y, Z)), plus(times(X, Y), times(X, Z))).
rule(times(times(X, Y), Z), times(X, times(Y, Z))).
rule(join(join(X, Y), Z), join(X, join(Y, Z))).
rule(turned(join(X, Y)), join(turned(Y), turned(X))).
rule(same(plus(X, Y), zero), and(is_zero(X), is_zero(Y))).

is_true(yes, _, _) :- !.
is_true(if(Test, Then, Else), Trues, Falses) :-
    !,
    (   ( Test == yes ; among(Test, Trues) ) -> is_true(Then, Trues, Falses)
    ;   ( Test == no ; among(Test, Falses) ) -> is_true(Else, Trues, Falses)
    ;   is_true(Then, [Test|Trues], Falses), is_true(Else, Trues, [Test|Falses])
    ).
is_true(Other, Trues, _) :- among(Other, Trues).

among(X, [X|_]) :- !.
among(X, [_|Ys]) :- among(X, Ys).

formula(implies(and(implies(P, Q), and(implies(Q, R), implies(R, S))), implies(P, S))) :-
    P = f(plus(plus(a, b), plus(c, d))), Q = f(times(times(a, b), plus(c, d))),
    R = g(turned(join(join(a, b), c))), S = h(plus(a, b), times(a, plus(b, c))).

main :- formula(F), ( between(1, 12, _), rewrite(F, G), is_true(G, [], []), fail ; write(done), nl ).
