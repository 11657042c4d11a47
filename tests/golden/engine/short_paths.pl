% Goals in clauses, where the engine has a short path for their usual case.
univ(Term, List) :- Term =.. List.
binary(Term, Name, A, B) :- Term =.. [Name, A, B].
opened(Term, Name, Arguments) :- Term =.. [Name|Arguments].
order(Order, A, B) :- compare(Order, A, B).
value(Expression, Value) :- Value is Expression.
next_seed(Seed, Next) :- Next is (Seed * 1103515245 + 12345) mod 2147483648.

error_of(Goal, Error) :- catch(Goal, error(Error, _), true).

% Enough garbage to bring on a collection of the young cells alone.
litter :- functor(Garbage, f, 300000), arg(1, Garbage, a), still(Garbage), still(_).
still(_).

:- dynamic link/2.
link(a, b).
link(b, c).

% Enough calls for a dynamic predicate to be compiled.
often(Goal) :- forall(between(1, 1000, _), \+ \+ Goal).

% Only the second branch saves B, and a test then leaves B's value in its register.
saved_once(Result) :- ( true ; between(0, 2, A), between(1, 2, B), A =\= B ), still(_), Result = B.
saved_for_choice(T) :- ( true ; between(0, 2, A), between(1, 2, B), A =\= B ), ( T = f(B) ; T = g ).
