:- dynamic counter/1, empty/2.
:- multifile shared/1.
:- meta_predicate twice(0).
shared(a).
counter(0).
parent(tom, 'Bob Smith').
parent(_Anyone, "text").
size([], 0).
size([_Head|Tail], Size) :- size(Tail, Rest), Size is Rest + 1.
twice(Goal) :- call(Goal), call(Goal).
sign(X, S) :- ( X > 0 -> S = pos ; X < 0 -> S = neg, ! ; \+ X = 0, S = odd ; S = zero ).
greeting --> [hello], name(_), "x", { true }.
same(X, X, _, __Y, _Z, _Z).
all(List) :- findall(X, (member(X, List), X > 1), Found), forall(member(Y, Found), (write(Y), nl)).
long_goals :-
    X = aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,
    portray_clause((h :- f(x, g(X,X,X), X+X+X, [f(X,X,X), [X,X,X], a-b|_], (a:-b), {X,X,X}))),
    portray_clause((h :- forall(\+ a, (c, d)), maplist((a, b), c), phrase((a, b), c), \+ (a -> b))),
    portray_clause((h :- ((a, b ; c) -> d ; e), (a -> b -> c ; d), (a -> b ; c *-> d ; e))),
    portray_clause((a --> "s", {b}, [X,X,X], !)),
    portray_clause((:- f(X,X,X))),
    portray_clause((a :- -)).
