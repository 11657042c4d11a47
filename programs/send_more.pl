% SEND + MORE = MONEY. Each letter is a different digit, and no number starts
% with 0. Three ways to the one answer show what the order of goals is worth.
%
%     ?- send_more(merged, Digits).
%     ?- compare_methods.
%     ?- cryptarithm('TWO + TWO = FOUR', Numbers).

:- use_module(library(clpfd)).

% send_more(+Method, -Digits): Digits is [S,E,N,D,M,O,R,Y].
send_more(Method, Digits) :-
    must_be(oneof([naive, merged, constraints]), Method),
    by_method(Method, Digits).

% Generates all 100,000,000 candidates, and tests each only when it is whole.
by_method(naive, [S,E,N,D,M,O,R,Y]) :-
    digit(S), digit(E), digit(N), digit(D), digit(M), digit(O), digit(R), digit(Y),
    1000*S + 100*E + 10*N + D + 1000*M + 100*O + 10*R + E
        =:= 10000*M + 1000*O + 100*N + 10*E + Y,
    S =\= 0,
    M =\= 0,
    is_set([S,E,N,D,M,O,R,Y]).

% Takes each digit from those that are left, and checks each column of the sum
% as soon as its digits are known.
by_method(merged, [S,E,N,D,M,O,R,Y]) :-
    numlist(0, 9, Free0),
    select(D, Free0, Free1), select(E, Free1, Free2),
    column(D + E, Y, Carry1), select(Y, Free2, Free3),
    select(N, Free3, Free4), select(R, Free4, Free5),
    column(N + R + Carry1, E, Carry2),
    select(O, Free5, Free6),
    column(E + O + Carry2, N, Carry3),
    select(M, Free6, Free7), M =\= 0,
    member(S, Free7), S =\= 0,
    column(S + M + Carry3, O, M).

% States the rules first. The solver rules out most digits before it tries any.
by_method(constraints, [S,E,N,D,M,O,R,Y]) :-
    Digits = [S,E,N,D,M,O,R,Y],
    Digits ins 0..9,
    all_different(Digits),
    1000*S + 100*E + 10*N + D + 1000*M + 100*O + 10*R + E
        #= 10000*M + 1000*O + 100*N + 10*E + Y,
    S #\= 0,
    M #\= 0,
    label(Digits).

digit(0). digit(1). digit(2). digit(3). digit(4).
digit(5). digit(6). digit(7). digit(8). digit(9).

column(Sum, Digit, Carry) :-
    Digit is Sum mod 10,
    Carry is Sum // 10.

% compare_methods: runs each method to its end, and prints how long it took.
compare_methods :-
    format("Method~t~w~24|  Answers~n", ['Seconds']),
    forall(member(Method, [constraints, merged, naive]),
           ( statistics(cputime, Start),
             findall(Digits, send_more(Method, Digits), Answers),
             statistics(cputime, End),
             Seconds is End - Start,
             format("~w~t~4f~24|  ~w~n", [Method, Seconds, Answers])
           )).

% cryptarithm(+Text, -Numbers): solves any sum of words. Numbers has the value
% of each word, from left to right.
cryptarithm(Text, Numbers) :-
    sum_words(Text, Left, Right),
    append(Left, Right, Words),
    append(Words, AllLetters),
    sort(AllLetters, Letters),
    pairs_keys_values(Key, Letters, Digits),
    Digits ins 0..9,
    all_different(Digits),
    maplist(word_value(Key), Left, LeftValues),
    maplist(word_value(Key), Right, RightValues),
    foldl(added, LeftValues, 0, LeftSum),
    foldl(added, RightValues, 0, RightSum),
    LeftSum #= RightSum,
    labeling([ff], Digits),
    append(LeftValues, RightValues, Values),
    maplist(is, Numbers, Values).

% Value is an expression such as (0*10 + T)*10 + O.
word_value(Key, [First|Rest], Value) :-
    memberchk(First-Leading, Key),
    ( Rest == [] -> true ; Leading #\= 0 ),
    foldl(with_letter(Key), [First|Rest], 0, Value).

with_letter(Key, Letter, Before, Before*10 + Digit) :-
    memberchk(Letter-Digit, Key).

added(Value, Before, Before + Value).

% The words on each side of the = sign, as lists of capital letters.
sum_words(Text, Left, Right) :-
    must_be(nonvar, Text),
    (   is_of_type(text, Text),
        text_to_string(Text, String),
        string_upper(String, Capitals),
        split_string(Capitals, "=", "", Sides),
        maplist(side_words, Sides, [Left, Right])
    ->  true
    ;   throw(error(domain_error(sum_of_words, Text),
                    context(cryptarithm/2, 'write it like SEND + MORE = MONEY')))
    ).

side_words(Side, Words) :-
    split_string(Side, "+", " \t\n", Parts),
    maplist(string_chars, Parts, Words),
    forall(member(Word, Words),
           ( Word \== [], forall(member(Letter, Word), char_type(Letter, upper)) )).
