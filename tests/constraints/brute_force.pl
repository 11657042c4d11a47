% Random constraint problems, solved twice: by library(clpfd), and by trying every assignment
% against a definition that uses only is/2.

:- use_module(library(clpfd)).

% A seed in 1..Count on which the two disagree, or on which the residual goals mean something else.
counterexample(Kind, Count, Seed, Goals) :-
    between(1, Count, Seed),
    problem(Kind, Seed, Vars, Values, Goals, Options),
    findall(Vars, (maplist(member, Vars, Values), maplist(holds, Goals)), Expected),
    % With a vast domain, `X rem Y #< X` and the like narrow it one value at a time.
    (   Kind == big -> Ways = [posted, residual]
    ;   Kind == holes -> Ways = [posted, residual, widened]
    ;   Ways = [posted, copied, residual, unified]
    ),
    \+ forall(member(Way, Ways),
              ( findall(Vars, solution(Way, Vars, Values, Goals, Options), Found),
                msort(Found, Expected) )).

solution(posted, Vars, Values, Goals, Options) :-
    maplist(among, Vars, Values),
    maplist(call, Goals),
    labeling(Options, Vars).
solution(copied, Vars, Values, Goals, Options) :-
    findall(Vars, (maplist(call, Goals), maplist(among, Vars, Values)), Answers),
    member(Vars, Answers),
    labeling(Options, Vars).
solution(residual, Vars, Values, Goals, _) :-
    findall(Copy-Residuals,
            ( maplist(among, Vars, Values), maplist(call, Goals), copy_term(Vars, Copy, Residuals) ),
            Answers),
    member(Vars-Residuals, Answers),
    maplist(call, Residuals),
    label(Vars).
% Each domain starts with its holes and a far end, which is cut off only after the constraints.
solution(widened, Vars, Values, Goals, Options) :-
    maplist(among_or_far, Vars, Values),
    maplist(call, Goals),
    maplist(among, Vars, Values),
    labeling(Options, Vars).
solution(unified, Vars, Values, Goals, _) :-
    maplist(call, Goals),
    maplist(member, Vars, Values).

among(Var, [Value|Values]) :- foldl([V, D, D\/V]>>true, Values, Value, Domain), Var in Domain.

among_or_far(Var, Values) :-
    Far is 2^80,
    Below is -Far,
    pick([Far..sup, inf..Below, Far, 99999], Extra),
    among(Var, [Extra|Values]).

% Problems

problem(Kind, Seed, Vars, Values, Goals, [Selection, Order, Branching]) :-
    Start is Seed * 7919,
    nb_setval(seed, Start),
    Vars = [_, _, _, _],
    maplist(values(Kind), Vars, Values),
    several(1, 2, goal(Kind, Vars), Goals),
    pick([leftmost, ff, ffc, min, max], Selection),
    pick([up, down], Order),
    pick([step, enum, bisect], Branching).

number(Low, High, N) :-
    nb_getval(seed, Old),
    New is (Old * 48271 + 11) mod 2147483647,
    nb_setval(seed, New),
    N is Low + (New >> 8) mod (High - Low + 1).

pick(Items, Item) :- length(Items, Count), number(1, Count, At), nth1(At, Items, Item).

several(Least, Most, Make, Items) :- number(Least, Most, Count), length(Items, Count), maplist(Make, Items).

values(Kind, _, Values) :-
    (   Kind == global -> several(3, 7, number(0, 4), Some)
    ;   Kind == big -> several(2, 4, big_number, Some)
    ;   Kind == holes -> several(2, 5, number(-3, 6), Near), several(0, 1, big_number, Far), append(Near, Far, Some)
    ;   several(2, 6, number(-4, 5), Some)
    ),
    sort(Some, Values).

big_number(N) :-
    pick([0, 5000, 2^31, 2^60, -(2^60), 2^63, -(2^63), 2^70], Base),
    number(-1, 1, Offset),
    N is Base + Offset.

operand(Vars, Operand) :-
    (   number(0, 3, Luck), Luck > 0 -> pick(Vars, Operand) ; number(-2, 4, Operand) ).

expression(Kind, Vars, Depth, Expression) :-
    (   number(0, 3, Luck), ( Depth =:= 0 ; Luck =:= 0 )
    ->  operand(Vars, Expression)
    ;   Inner is Depth - 1,
        expression(Kind, Vars, Inner, A),
        expression(Kind, Vars, Inner, B),
        number(-3, 4, K),
        operand(Vars, X),
        Linear = [A + B, A - B, -A, K * A],
        Curved = [A * B, A // B, A div B, A mod B, A rem B, min(A, B), max(A, B), abs(A), abs(A - B),
                  A ^ 2, A ^ 3],
        Rare = [A ^ X, A rdiv B, A << X, A >> X, A /\ B, A \/ B, A xor B, \A, msb(A), lsb(A), popcount(A)],
        (   Kind == linear -> Shapes = Linear
        ;   Kind == big -> append(Linear, Curved, Shapes)
        ;   append([Linear, Curved, Curved, Rare], Shapes)
        ),
        pick(Shapes, Expression)
    ).

comparison(Name) :- pick([#=, #=, #\=, #<, #=<, #>, #>=], Name).

goal(Kind, Vars, Goal) :-
    memberchk(Kind, [linear, nonlinear, big]),
    !,
    number(0, 1, Depth),
    expression(Kind, Vars, 2, Left),
    expression(Kind, Vars, Depth, Right),
    comparison(Name),
    Goal =.. [Name, Left, Right].
% Short sums, which carry holes from one variable to another.
goal(holes, Vars, Goal) :-
    pick([[X, Y, Z, _], [Y, X, _, Z], [_, Z, X, Y], [Z, Y, _, X]], Vars),
    number(-6, 9, K),
    pick([X + Y #= K, X - Y #= K, X + Y #= Z, X + Y - Z #= K, X + 2 * Y #= K, X + Y #=< K,
          X + Y #= K #<==> Z #> 0, abs(X - Y) #= Z], Goal).
goal(reified, Vars, Goal) :-
    formula(Vars, 2, Formula),
    pick(Vars, Var),
    pick([Formula #<==> 1, #\ Formula, Formula #<==> Var #> 0, reflects(Var, Formula)], Goal).
goal(global, Vars, Goal) :-
    several(1, 4, operand(Vars), Xs),
    length(Xs, Count),
    several(Count, Count, operand(Vars), Ys),
    several(Count, Count, number(0, 3), Ks),
    maplist(operand(Vars), [A, B, C, D]),
    comparison(Name),
    pick([#=, #<, #=<, #>, #>=], Link),
    several(0, 12, several(Count, Count, number(0, 3)), Rows),
    maplist(number(1, 3), [Limit, P, Q]),
    pick([<, =, >], Order),
    Vars = [V, W|_],
    Distance =.. [Name, abs(A - B), C],
    pick([ all_different(Xs), all_distinct(Vars), all_distinct(Xs), sum(Xs, Name, A + 3),
           scalar_product(Ks, Xs, Name, A * B), element(A, Xs, B), tuples_in([Xs, Ys], Rows),
           circuit(Vars), circuit(Xs), lex_chain([Xs, Ys]), chain(Xs, Link), serialized(Xs, Ks),
           global_cardinality(Xs, [0-A, 1-B, 3-C]), global_cardinality(Vars, [1-P, 2-A, 3-B, 4-C]),
           global_cardinality(Xs, [2-A, 1-B], [consistency(value)]), zcompare(Order, A, B),
           ordered(A, B, C), tasks([V-P-A, W-Q-B, 2-2-1], Limit), disjoint2([r(A, P, B, 2), r(C, 1, D, Q)]),
           even_ones(Xs), ones(Xs, A), Distance, Distance, P #< abs(V - A)
         ], Goal).

formula(Vars, Depth, Formula) :-
    (   number(0, 2, Luck), ( Depth =:= 0 ; Luck =:= 0 )
    ->  goal(linear, Vars, Linear),
        goal(nonlinear, Vars, Curved),
        maplist(pick(Vars), [X, Y]),
        maplist(number(-2, 3), [K, L]),
        several(0, 9, several(2, 2, number(-1, 3)), Rows),
        pick([Linear, Curved, Curved, X #= K, X #= K #\/ X #= L, X #\= Y, X in K..L \/ 5,
              tuples_in([[X, Y], [Y, K]], Rows), tuples_in([[X, Y]], Rows)], Formula)
    ;   Inner is Depth - 1,
        formula(Vars, Inner, P),
        formula(Vars, Inner, Q),
        pick([#\ P, P #/\ Q, P #\/ Q, P #\ Q, P #==> Q, P #<== Q, P #<==> Q], Formula)
    ).

reflects(Truth, Formula) :- Truth in 0..1, Truth #<==> Formula.

ordered(X, Y, Sign) :-
    zcompare(Order, X, Y),
    (   Order = (<), Sign = 0 ; Order = (=), Sign = 1 ; Order = (>), Sign = 2 ).

tasks(Tasks, Limit) :-
    maplist([S-D-U, task(S, D, _, U, _)]>>(S in -9..9), Tasks, Terms),
    cumulative(Terms, [limit(Limit)]).

even_ones(Bits) :-
    automaton(Bits, [source(even), sink(even)],
              [arc(even, 0, even), arc(even, 1, odd), arc(odd, 0, odd), arc(odd, 1, even)]).

ones(Bits, Count) :-
    automaton(Bits, _, Bits, [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, s, [C + 1])], [C], [0], [Count]).

% What each constraint means once its arguments are known

value(N, N) :- integer(N), !.
value(Expression, Value) :-
    Expression =.. [Name|Arguments],
    maplist(value, Arguments, Values),
    Known =.. [Name|Values],
    (   Known = 0 ^ Exponent, Exponent < 0 -> Value = 0
    ;   Known = Base ^ Exponent, Exponent < 0 -> abs(Base) =:= 1, Value is Base ^ (-Exponent)
    ;   catch(Value is Known, error(_, _), fail), integer(Value)
    ).

truth(Formula, Truth) :-
    (   integer(Formula) -> between(0, 1, Formula), Truth = Formula
    ;   holds(Formula) -> Truth = 1
    ;   Truth = 0
    ).

holds(Goal) :- once(means(Goal)).

means(Goal) :-
    Goal =.. [Name, Left, Right],
    memberchk(Name-Test, [(#=)-(=:=), (#\=)-(=\=), (#<)-(<), (#=<)-(=<), (#>)-(>), (#>=)-(>=)]),
    value(Left, A),
    value(Right, B),
    call(Test, A, B).
means(Goal) :-
    Goal =.. [Name, P, Q],
    memberchk(Name-Test, [ (#/\)-(A + B =:= 2), (#\/)-(A + B > 0), (#\)-(A =\= B),
                           (#==>)-(A =< B), (#<==)-(A >= B), (#<==>)-(A =:= B) ]),
    truth(P, A),
    truth(Q, B),
    call(Test).
means(reflects(Truth, Formula)) :- truth(Formula, Truth0), Truth =:= Truth0.
means(#\ P) :- truth(P, 0).
means(X in Low..High \/ Extra) :- between(Low, High, X) ; X =:= Extra.
means(all_different(Xs)) :- sort(Xs, Set), same_length(Xs, Set).
means(all_distinct(Xs)) :- means(all_different(Xs)).
means(sum(Xs, Name, Right)) :- sum_list(Xs, Sum), Goal =.. [Name, Sum, Right], means(Goal).
means(scalar_product(Ks, Xs, Name, Right)) :-
    maplist([K, X, P]>>(P is K * X), Ks, Xs, Products),
    means(sum(Products, Name, Right)).
means(element(Index, Xs, X)) :- Index > 0, nth1(Index, Xs, X).
means(tuples_in(Tuples, Rows)) :- subtract(Tuples, Rows, []).
means(circuit(Next)) :-
    scanl(follow(Next), Next, 1, [_|Visited]),
    last(Visited, 1),
    means(all_different(Visited)).
means(lex_chain([Xs, Ys])) :- Xs @=< Ys.
means(chain(Xs, Name)) :- forall(nextto(X, Y, Xs), (Goal =.. [Name, X, Y], means(Goal))).
means(serialized(Starts, Lengths)) :-
    pairs_keys_values(Tasks, Starts, Lengths),
    forall((select(A-M, Tasks, Others), member(B-N, Others)), ( A + M =< B ; B + N =< A )).
means(global_cardinality(Xs, Counts)) :-
    forall(member(X, Xs), memberchk(X-_, Counts)),
    forall(member(Key-Count, Counts), aggregate_all(count, member(Key, Xs), Count)).
means(global_cardinality(Xs, Counts, _)) :- means(global_cardinality(Xs, Counts)).
means(zcompare(Order, X, Y)) :- compare(Order, X, Y).
means(ordered(X, Y, Sign)) :- Sign =:= sign(X - Y) + 1.
means(tasks(Tasks, Limit)) :-
    forall(member(_-_-Usage, Tasks), Usage >= 0),
    forall(member(Time-_-_, Tasks),
           ( aggregate_all(sum(U), (member(S-D-U, Tasks), S =< Time, Time < S + D), Load), Load =< Limit )).
means(disjoint2([r(X, W, Y, H), r(A, B, C, D)])) :- X + W =< A ; A + B =< X ; Y + H =< C ; C + D =< Y.
means(even_ones(Bits)) :- means(ones(Bits, Count)), Count mod 2 =:= 0.
means(ones(Bits, Count)) :- subtract(Bits, [0, 1], []), sum_list(Bits, Count).

follow(Next, _, From, To) :- nth1(From, Next, To), To > 0.
