% An English grammar with agreement, parsed by Earley's method with the chart in the database, and
% by recursive descent. Both count the readings of some ambiguous sentences.

:- dynamic edge/5.

rule(s, [np(N), vp(N)]).
rule(s, [simple, conj, s]).
rule(simple, [np(N), vp(N)]).
rule(np(N), [det(N), nominal(N)]).
rule(np(N), [det(N), nominal(N), modifiers(N)]).
rule(np(plural), [nominal(plural)]).
rule(np(singular), [name]).
rule(np(N), [pronoun(N)]).
rule(nominal(N), [noun(N)]).
rule(nominal(N), [adjective, nominal(N)]).
rule(modifiers(N), [modifier(N)]).
rule(modifiers(N), [modifier(N), modifiers(N)]).
rule(modifier(_), [pp]).
rule(modifier(N), [relative, vp(N)]).
rule(pp, [preposition, np(_)]).
rule(vp(N), [core(N)]).
rule(vp(N), [core(N), adjuncts]).
rule(core(N), [verb(intransitive, N)]).
rule(core(N), [verb(transitive, N), np(_)]).
rule(core(N), [verb(ditransitive, N), np(_), np(_)]).
rule(core(N), [verb(clausal, N), relative, s]).
rule(adjuncts, [adjunct]).
rule(adjuncts, [adjunct, adjuncts]).
rule(adjunct, [pp]).
rule(adjunct, [adverb]).

word(the, det(_)).
word(a, det(singular)).
word(every, det(singular)).
word(some, det(plural)).
word(man, noun(singular)).
word(men, noun(plural)).
word(dog, noun(singular)).
word(dogs, noun(plural)).
word(park, noun(singular)).
word(hill, noun(singular)).
word(telescope, noun(singular)).
word(saw, noun(singular)).
word(books, noun(plural)).
word(student, noun(singular)).
word(students, noun(plural)).
word(sheep, noun(_)).
word(ann, name).
word(she, pronoun(singular)).
word(they, pronoun(plural)).
word(old, adjective).
word(small, adjective).
word(brown, adjective).
word(saw, verb(transitive, _)).
word(sleeps, verb(intransitive, singular)).
word(sleep, verb(intransitive, plural)).
word(books, verb(transitive, singular)).
word(chases, verb(transitive, singular)).
word(chase, verb(transitive, plural)).
word(gave, verb(ditransitive, _)).
word(thinks, verb(clausal, singular)).
word(with, preposition).
word(in, preposition).
word(on, preposition).
word(near, preposition).
word(that, relative).
word(and, conj).
word(often, adverb).

sentence([the, man, saw, a, dog, with, a, telescope, in, the, park, on, the, hill]).
sentence([ann, thinks, that, the, old, men, chase, small, brown, sheep, near, a, hill, often]).
sentence([she, gave, every, student, that, sleeps, in, the, park, some, books, on, dogs]).
sentence([the, sheep, that, saw, a, saw, sleep, and, they, chase, the, dog, with, the, men]).
sentence([a, dogs, sleeps]).

% Earley's method. edge(End, Start, Head, Found, Wanted) is a rule that has got as far as End.

recognise(Words) :-
    retractall(edge(_, _, _, _, _)),
    add(0, 0, top, [], [s]),
    scan(Words, 0, End),
    edge(End, 0, top, _, []),
    !.

scan([], End, End).
scan([Word|Words], At, End) :-
    Next is At + 1,
    forall(word(Word, Category), add(Next, At, Category, [Word], [])),
    scan(Words, Next, End).

add(End, Start, Head, Found, Wanted) :-
    \+ \+ ( numbervars(Head-Found-Wanted, 0, _), edge(End, Start, Head, Found, Wanted) ),
    !.
add(End, Start, Head, Found, Wanted) :-
    assertz(edge(End, Start, Head, Found, Wanted)),
    follow(Wanted, End, Start, Head).

follow([], End, Start, Head) :-
    (   edge(Start, Origin, Parent, Found, [Head|Rest]),
        add(End, Origin, Parent, [Head|Found], Rest),
        fail
    ;   true
    ).
follow([Next|_], End, _, _) :-
    (   rule(Next, Parts),
        add(End, End, Next, [], Parts),
        fail
    ;   true
    ).

% Recursive descent, which builds each tree.

parse(Category, leaf(Category, Word), [Word|Rest], Rest) :-
    word(Word, Category).
parse(Category, node(Category, Trees), Words, Rest) :-
    rule(Category, Parts),
    parse_all(Parts, Trees, Words, Rest).

parse_all([], [], Words, Words).
parse_all([Part|Parts], [Tree|Trees], Words, Rest) :-
    parse(Part, Tree, Words, Later),
    parse_all(Parts, Trees, Later, Rest).

depth(leaf(_, _), 1).
depth(node(_, Trees), Depth) :-
    maplist(depth, Trees, Depths),
    max_list(Depths, Deepest),
    Depth is Deepest + 1.

readings(Words, Count-Depths) :-
    findall(Depth, ( parse(s, Tree, Words, []), depth(Tree, Depth) ), All),
    length(All, Count),
    sort(All, Depths).

analyse(Words, Verdict-Edges-Readings) :-
    (   recognise(Words)
    ->  Verdict = accepted
    ;   Verdict = rejected
    ),
    aggregate_all(count, edge(_, _, _, _, _), Edges),
    readings(Words, Readings).

analyse_all(Results) :-
    findall(Words, sentence(Words), Sentences),
    maplist(analyse, Sentences, Results).

main :-
    forall(between(1, 40, _), analyse_all(_)),
    analyse_all(Results),
    print(Results), nl.
