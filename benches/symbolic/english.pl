% A grammar with agreement, gaps and meanings, whose rules have many arguments and often fail late.
sentence(statement(M)) --> clause(M, none, none).
sentence(question(M)) --> helper(Number), noun_phrase(Number, X, Scope, M, none, none), verb_phrase(base, X, Scope, none, none).
sentence(which(X, and(Kind, M))) -->
    [which], noun(_, X, Kind), helper(Number),
    noun_phrase(Number, Y, Scope, M, none, none), verb_phrase(base, Y, Scope, gap(X), none).

clause(M, G0, G) --> noun_phrase(Number, X, Scope, M, G0, G1), verb_phrase(Number, X, Scope, G1, G).

noun_phrase(Number, X, Scope, M, G, G) -->
    determiner(Number, X, Kind, Scope, M), described(Number, X, Plain), modifiers(Number, X, Plain, Kind).
noun_phrase(one, Name, Scope, Scope, G, G) --> [Name], { word(Name, name) }.
noun_phrase(_, X, Scope, Scope, gap(X), none) --> [].

described(Number, X, and(is(Word, X), Kind)) --> [Word], { word(Word, adjective) }, described(Number, X, Kind).
described(Number, X, Kind) --> noun(Number, X, Kind).

modifiers(_, _, Kind, Kind) --> [].
modifiers(Number, X, Plain, Kind) --> place(X, M), modifiers(Number, X, and(Plain, M), Kind).
modifiers(Number, X, Plain, and(Plain, M)) --> [that], verb_phrase(Number, X, M, none, none).
modifiers(_, X, Plain, and(Plain, M)) --> [that], clause(M, gap(X), none).

place(X, M) --> [Word], { word(Word, preposition) }, noun_phrase(_, Y, at(Word, X, Y), M, none, none).

verb_phrase(Form, X, M, G0, G) -->
    verb(Form, transitive, Root), noun_phrase(_, Y, does(Root, X, Y), Core, G0, G), adverbials(X, Core, M).
verb_phrase(Form, X, M, G, G) --> verb(Form, intransitive, Root), adverbials(X, does(Root, X), M).
verb_phrase(Form, X, does(Root, X, M), G0, G) --> verb(Form, reporting, Root), [that], clause(M, G0, G).

adverbials(_, M, M) --> [].
adverbials(X, Core, M) --> place(X, Place), adverbials(X, and(Core, Place), M).

determiner(one, X, Kind, Scope, every(X, Kind, Scope)) --> [every].
determiner(one, X, Kind, Scope, some(X, Kind, Scope)) --> [a].
determiner(_, X, Kind, Scope, the(X, Kind, Scope)) --> [the].
determiner(many, X, Kind, Scope, some(X, Kind, Scope)) --> [].
helper(one) --> [does].
helper(many) --> [do].
noun(Number, X, is(Root, X)) --> [Word], { word(Word, noun(Number, Root)) }.
verb(base, Kind, Root) --> !, verb(many, Kind, Root).
verb(Number, Kind, Root) --> [Word], { word(Word, verb(Number, Kind, Root)) }.

word(asia, name).
word(europe, name).
word(large, adjective).
word(old, adjective).
word(in, preposition).
word(near, preposition).
word(with, preposition).
word(river, noun(one, river)).
word(rivers, noun(many, river)).
word(city, noun(one, city)).
word(cities, noun(many, city)).
word(map, noun(one, map)).
word(border, noun(one, border)).
word(border, verb(many, transitive, border)).
word(borders, noun(many, border)).
word(borders, verb(one, transitive, border)).
word(cross, verb(many, transitive, cross)).
word(crosses, verb(one, transitive, cross)).
word(flow, verb(many, intransitive, flow)).
word(flows, verb(one, intransitive, flow)).
word(shows, verb(one, reporting, show)).

text([every, large, river, in, asia, crosses, a, city, that, borders, old, cities, near, the, border]).
text([which, cities, does, the, old, river, that, flows, near, europe, cross, with, a, map, in, asia]).
text([the, map, shows, that, rivers, that, the, city, borders, flow, near, large, cities, with, borders]).
text([do, the, borders, that, cross, rivers, in, europe, border, a, city, near, a, river, in, asia]).

main :-
    (   between(1, 2500, _), text(Words), sentence(_, Words, []), fail
    ;   findall(x, ( text(Words), sentence(_, Words, []) ), All), length(All, Count), write(Count), nl
    ).
