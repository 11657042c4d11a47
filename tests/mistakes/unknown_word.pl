% ?- phrase(sentence, [the, dog, sleeps]).
% ?- sentence([the, cat, sleeps]).
sentence --> noun_phrase, [sleeps].
noun_phrase --> [the, cat].
