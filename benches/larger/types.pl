% A functional language with Hindley-Milner types: inference with explicit substitutions, and an
% evaluator with closures.

program(
  letrec(map, fun(f, fun(l, if(app(null, l), nil,
      app(app(cons, app(f, app(head, l))), app(app(map, f), app(tail, l)))))),
  letrec(fold, fun(f, fun(a, fun(l, if(app(null, l), a,
      app(app(app(fold, f), app(app(f, a), app(head, l))), app(tail, l)))))),
  letrec(filter, fun(p, fun(l, if(app(null, l), nil,
      let(rest, app(app(filter, p), app(tail, l)),
          if(app(p, app(head, l)), app(app(cons, app(head, l)), rest), rest))))),
  letrec(upto, fun(a, fun(b, if(op(<, b, a), nil,
      app(app(cons, a), app(app(upto, op(+, a, 1)), b))))),
  letrec(fib, fun(n, if(op(<, n, 2), n, op(+, app(fib, op(-, n, 1)), app(fib, op(-, n, 2))))),
  let(compose, fun(f, fun(g, fun(x, app(f, app(g, x))))),
  let(twice, fun(f, app(app(compose, f), f)),
  let(sum, app(app(fold, fun(a, fun(b, op(+, a, b)))), 0),
  app(sum, app(app(map, app(app(compose, app(app(twice, twice), fun(x, op(*, x, 2)))), fib)),
               app(app(filter, fun(x, op(<, 2, x))), app(app(upto, 1), 17))))))))))))).

% Substitutions are lists of Number-Type.

walk(tv(N), Substitution, Type) :-
    memberchk(N-Bound, Substitution),
    !,
    walk(Bound, Substitution, Type).
walk(Type, _, Type).

resolve(Type, Substitution, Resolved) :-
    walk(Type, Substitution, Outer),
    resolve_parts(Outer, Substitution, Resolved).

resolve_parts(tv(N), _, tv(N)).
resolve_parts(int, _, int).
resolve_parts(bool, _, bool).
resolve_parts(list(A), S, list(B)) :- resolve(A, S, B).
resolve_parts((A -> B), S, (C -> D)) :- resolve(A, S, C), resolve(B, S, D).

unify(A, B, S0, S) :-
    walk(A, S0, X),
    walk(B, S0, Y),
    unify_outer(X, Y, S0, S).

unify_outer(X, Y, S, S) :- X == Y, !.
unify_outer(tv(N), Type, S, [N-Type|S]) :- !, \+ occurs(N, Type, S).
unify_outer(Type, tv(N), S, [N-Type|S]) :- !, \+ occurs(N, Type, S).
unify_outer(list(A), list(B), S0, S) :- unify(A, B, S0, S).
unify_outer((A -> B), (C -> D), S0, S) :- unify(A, C, S0, S1), unify(B, D, S1, S).

occurs(N, Type, S) :-
    resolve(Type, S, Resolved),
    free(Resolved, Numbers),
    member(N, Numbers).

free(tv(N), [N]).
free(int, []).
free(bool, []).
free(list(A), Numbers) :- free(A, Numbers).
free((A -> B), Numbers) :- free(A, As), free(B, Bs), ord_union(As, Bs, Numbers).

generalise(Type, Environment, S, forall(Own, Resolved)) :-
    resolve(Type, S, Resolved),
    free(Resolved, Numbers),
    foldl(add_free(S), Environment, [], Outer),
    ord_subtract(Numbers, Outer, Own).

add_free(S, _-forall(Bound, Type), Before, After) :-
    resolve(Type, S, Resolved),
    free(Resolved, Numbers),
    ord_subtract(Numbers, Bound, Free),
    ord_union(Before, Free, After).

instantiate(forall(Bound, Type), Instance, st(N0, S), st(N, S)) :-
    foldl(renaming, Bound, Renaming, N0, N),
    resolve(Type, Renaming, Instance).

renaming(Old, Old-tv(N0), N0, N) :- N is N0 + 1.

fresh(tv(N0), st(N0, S), st(N, S)) :- N is N0 + 1.

equal(A, B, st(N, S0), st(N, S)) :- unify(A, B, S0, S).

scheme(Type, Environment, Scheme, st(N, S), st(N, S)) :- generalise(Type, Environment, S, Scheme).

infer(N, _, int) --> { integer(N) }, !.
infer(X, Env, Type) --> { atom(X), !, memberchk(X-Scheme, Env) }, instantiate(Scheme, Type).
infer(fun(X, Body), Env, (A -> B)) --> fresh(A), infer(Body, [X-forall([], A)|Env], B).
infer(app(F, X), Env, B) --> infer(F, Env, T), infer(X, Env, A), fresh(B), equal(T, (A -> B)).
infer(if(C, A, B), Env, T) -->
    infer(C, Env, Test), equal(Test, bool), infer(A, Env, T), infer(B, Env, U), equal(T, U).
infer(op(Op, A, B), Env, T) -->
    infer(A, Env, X), equal(X, int), infer(B, Env, Y), equal(Y, int),
    { Op == (<) -> T = bool ; T = int }.
infer(let(X, E, Body), Env, T) -->
    infer(E, Env, Own), scheme(Own, Env, Scheme), infer(Body, [X-Scheme|Env], T).
infer(letrec(X, E, Body), Env, T) -->
    fresh(Self), infer(E, [X-forall([], Self)|Env], Own), equal(Self, Own),
    scheme(Own, Env, Scheme), infer(Body, [X-Scheme|Env], T).

type_of(Expression, Type) :-
    A = tv(0),
    Env = [ nil-forall([0], list(A)), cons-forall([0], (A -> list(A) -> list(A))),
            head-forall([0], (list(A) -> A)), tail-forall([0], (list(A) -> list(A))),
            null-forall([0], (list(A) -> bool)) ],
    infer(Expression, Env, Open, st(1, []), st(_, S)),
    resolve(Open, S, Type).

% The evaluator

eval(N, _, N) :- integer(N), !.
eval(X, Env, Value) :- atom(X), !, value_of(Env, X, Value).
eval(fun(X, Body), Env, closure(X, Body, Env)).
eval(app(F, X), Env, Value) :-
    eval(F, Env, Function),
    eval(X, Env, Argument),
    apply_to(Function, Argument, Value).
eval(if(C, A, B), Env, Value) :-
    (   eval(C, Env, true)
    ->  eval(A, Env, Value)
    ;   eval(B, Env, Value)
    ).
eval(op(Op, A, B), Env, Value) :-
    eval(A, Env, X),
    eval(B, Env, Y),
    Goal =.. [Op, X, Y],
    (   Op == (<)
    ->  ( call(Goal) -> Value = true ; Value = false )
    ;   Value is Goal
    ).
eval(let(X, E, Body), Env, Value) :-
    eval(E, Env, Own),
    eval(Body, [X-Own|Env], Value).
eval(letrec(F, fun(X, E), Body), Env, Value) :-
    eval(Body, [F-recursive(F, X, E, Env)|Env], Value).

value_of([], Name, Value) :- ( Name == nil -> Value = [] ; Value = primitive(Name) ).
value_of([Y-Own|Env], X, Value) :- ( X == Y -> Value = Own ; value_of(Env, X, Value) ).

apply_to(closure(X, Body, Env), Argument, Value) :-
    eval(Body, [X-Argument|Env], Value).
apply_to(recursive(F, X, Body, Env), Argument, Value) :-
    eval(Body, [X-Argument, F-recursive(F, X, Body, Env)|Env], Value).
apply_to(primitive(Name), Argument, Value) :-
    primitive(Name, Argument, Value).
apply_to(prepend(Head), Tail, [Head|Tail]).

primitive(cons, Head, prepend(Head)).
primitive(head, [Head|_], Head).
primitive(tail, [_|Tail], Tail).
primitive(null, List, Truth) :- ( List == [] -> Truth = true ; Truth = false ).

main :-
    program(Program),
    forall(between(1, 100, _), type_of(Program, _)),
    forall(between(1, 12, _), eval(Program, [], _)),
    type_of(Program, Type),
    eval(Program, [], Value),
    print(Value:Type), nl.
