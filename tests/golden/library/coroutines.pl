% An attribute that allows a variable only some values.
allowed(Variable, Values) :- put_attr(Fresh, allowed, Values), Variable = Fresh.

allowed:attr_unify_hook(Values, Other) :-
    (   get_attr(Other, allowed, More)
    ->  intersection(Values, More, Both), Both \== [], put_attr(Other, allowed, Both)
    ;   var(Other)
    ->  put_attr(Other, allowed, Values)
    ;   memberchk(Other, Values)
    ).

allowed:attribute_goals(Variable, [allowed(Variable, Values)|Rest], Rest) :-
    get_attr(Variable, allowed, Values).

% Clauses whose head, cut or test comes between a binding and the next call.
first(1, one) :- !.
first(2, two) :- !.
first(_, other).

last_only(1) :- !.

tested(1, Y, big) :- Y > 10.
tested(1, Y, small) :- Y =< 10.

chosen(X, Y, R) :- ( X = 1, Y > 10 -> R = big(Y) ; R = other ).

framed(X, R) :- succ(1, Two), member(K, [a, b]), ( X = Two -> R = K-Two ; R = K-none ).

typed(1, Y, R) :- ( var(Y) -> R = unbound ; R = Y ).

collected(1, Y, R) :- T = f(Y, [a, b]), Y > 0, !, R = T.
collected(_, _, none).
