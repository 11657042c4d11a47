% ?- phrase(sentence(T), [the, cow, sleeps]).
% ?- phrase(sentence(T), [the, cat, runs]).
% ?- phrase(sentence(T), [the, cat, sleeps, now]).
% ?- phrase(sentence(T), [the, cat, sleeps]).
% ?- why.
% ?- phrase(sentence(T), "the cat sleeps").
% ?- phrase(pair, `a+b`).
sentence(s(Noun)) --> [the], noun(Noun), [sleeps].
noun(cat) --> [cat].
noun(dog) --> [dog].
pair --> letter, "-", letter.
letter --> [Code], { code_type(Code, alpha) }.
known(Noun) --> [Noun], member(Noun, [cat, dog]), nl.
