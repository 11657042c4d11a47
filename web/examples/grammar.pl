% A small grammar of English that builds a tree for each reading of a sentence.
%
%     ?- phrase(sentence(Tree), [the, student, saw, a, robot, with, a, telescope]).
%     ?- length(Words, 5), phrase(sentence(_), Words).

:- use_rendering(svgtree).

sentence(s(Subject, Predicate)) --> noun_phrase(Subject), verb_phrase(Predicate).

noun_phrase(np(Article, Noun)) --> article(Article), noun(Noun).
noun_phrase(np(Article, Noun, Detail)) --> article(Article), noun(Noun), detail(Detail).

verb_phrase(vp(Verb, Object)) --> verb(Verb), noun_phrase(Object).
verb_phrase(vp(Verb, Object, Detail)) --> verb(Verb), noun_phrase(Object), detail(Detail).

detail(pp(with, Thing)) --> [with], noun_phrase(Thing).

article(Word) --> [Word], { member(Word, [the, a]) }.
noun(Word) --> [Word], { member(Word, [student, robot, telescope]) }.
verb(Word) --> [Word], { member(Word, [saw, built]) }.
