% The calls whose argument is a small language: formats, terms to write, grammar rules and dif/2.

text_call(format(Format, [Argument])) :-
    member(Format, ['~a', '~c', '~3c', '~d', '~2d', '~D', '~2D', '~e', '~2e', '~f', '~0f', '~2f', '~g',
                    '~i', '~I', '~k', '~p', '~q', '~8r', '~r', '~16R', '~s', '~w', '~*c', '~*n',
                    '~h', '~z', '~', '~2', '~:d', '~2n~w', '~2~~w']),
    (   wrong(Argument)
    ;   member(Argument, [1234567, -1234567, 2.5, 1r3, 1+2, 'A b', `ab`, 100000000000000000000])
    ).
text_call(format(Format, [First, Second])) :-
    member(Start, ['', 'ab', 'a~n']),
    member(Left, ['~w', '~w~t', '\t~w', '~`at~`bt~w~`ct~`dt', '~`at~`bt~w~`ct~`dt~`et', '~t~w', '~t~w~t', '~`-t~w~`*t~t']),
    member(Stop, ['~|', '~6|', '~7+', '~+']),
    member(Right, ['~w~t~12|.', '~t~w~5+.', '~t~w~t~t~|.', '~w~t.', '~n~t~w~4+.']),
    member(First-Second, [x-y, watermelon-y]),
    atomic_list_concat([Start, Left, Stop, Right], Format).
text_call(writef(Format, [ab])) :-
    member(Format, ['%w', '%d', '%p', '%q', '%t', '%s', '%n', '%r', '%f%w', '%5l|', '%5r|', '%5c|', '%5L|',
                    '%5R|', '%5C|', '%w%w', '%z', '%', '\\n\\l\\r\\t\\\\\\%', '\\65\\z', '%1l|']).
text_call(dedent_lines(Text, _, Options)) :-
    member(Text, ["", "  ", "  a\n   b\n", "\ta\n    b\n \n", "\n  a\n \tb", "  a\n \n    \n  b", "--a\n-b"]),
    member(Options, [[], [tab(4)], [tab(8)], [chars("-")]]).
text_call(list_to_rbtree(Pairs, _)) :-
    between(0, 17, Count),
    findall(Key-v, between(1, Count, Key), Pairs).
text_call(split_string(Text, Separators, Padding, _)) :-
    member(Text, ["", " ", "a, b", " a  b ", ",a,,b,", ", ,", "/a//b/ ", "a ,  b", "a, , b", "a,/ /,b"]),
    member(Separators, ["", ",", ", ", " ", "/"]),
    member(Padding, ["", " ", ", ", "/ "]).
text_call(Goal) :-
    member(Text, ["", " 1", "1 ", "+1", "- 1", "--1", "1.", "1.e3", "1e3", "0x1F", "0'a", "1_000", "1r3",
                  "inf", "1.0Inf", "1a", "\n1", "/**/1", ".5", "0b2", "1e400"]),
    atom_string(Atom, Text),
    string_codes(Text, Codes),
    member(Goal, [number_codes(_, Codes), atom_number(Atom, _), number_string(_, Text), name(_, Codes)]).
text_call(write_term(Term, Options)) :-
    written(Term),
    member(Options, [ [quoted(true)], [quoted(true), spacing(next_argument)], [ignore_ops(true)],
                      [max_depth(3)], [portray(true), numbervars(true)], [priority(699)],
                      [fullstop(true)], [fullstop(true), nl(true)], [dotlists(true)], [no_lists(true)],
                      [brace_terms(true), ignore_ops(true)], [partial(true), priority(0)]
                    ]).
text_call(Goal) :-
    written(Term),
    member(Goal, [print(Term), write_canonical(Term), portray_clause(Term)]).
text_call(write_term(f('A', "b\n", [1, 2]), [Option])) :-
    member(Name, [quoted, ignore_ops, max_depth, numbervars, portray, priority, spacing, cycles, nl,
                  fullstop, variable_names, character_escapes, attributes, back_quotes, module, unknown]),
    (   Option = Name
    ;   member(Value, [_, true, false, a, 1, -1, 1300, [a], ['X'=_]]),
        ( Option =.. [Name, Value] ; Value == true, Option = (Name=Value) )
    ).
text_call(dcg_translate_rule((Head --> Body), _)) :-
    (   Head = a,
        body(Body)
    ;   Body = b,
        (   body(Head)
        ;   body(Pushed),
            Head = (a, Pushed)
        )
    ).
text_call(phrase(Body, [x, y], _)) :-
    body(Body).
text_call((dif(Left, Right), Then)) :-
    member(Left-Right, [X-Y, X-a, a-X, f(X, Y)-f(a, b), f(X, Y)-f(Y, X), f(X, X)-f(Y, Z), [X|Y]-[Z],
                        f(X, Y, Z)-f(Y, Z, a), X-f(X), f(X, Y)-f(g(Z), Z)]),
    member(Then, [true, X = a, X = c, X = Y, Y = b, (X = a, Y = b), X = g(_), dif(Left, Right), dif(X, Z),
                  frozen(X, _), (X = c, term_attvars(Left-Right, _))]).

written(Term) :-
    member(Term,
           [ @@, -, (:-), [-], f(-), f(:-), -(-), -(a), -(1), -(-(1)), -(-1), - - a, \+a, \+ (a, b), 1 - -1,
             1-(2-3), (1-2)-3, 2**(-1), -(2)^2, -(2^2), a= @@, @@ = a, a= \+, (a:-b, c;d->e), f((a, b)),
             f((a:-b)), [(a, b)|c], {a, b}, {}, '{}'(a, b), [], '[]', '[]'(a), a:b:c, a mod b,
             (a, b) mod c, -(a mod b), -[1], -({a}), -(f(a)), dynamic(a), (dynamic a, b), 'A b'(c),
             "a\nb", 'a\\b', '', 'é', 'É', ',', '|', ;, f(;), f(',', '|'), (a;b), '|'(a, b), 1.0e10, 1r3,
             '$VAR'(1), '$VAR'(27), '$VAR'('A'), '$VAR'(-1), [1, 2, 3, 4, 5], f(g(h(i(j)))),
             [[1, 2, 3], [4]], 1+2+3+4+5, f(), a=b, a-b, a*(b+c), a is b, (a->b), a@<b, '.', '/*', \ a
           ]).

body(Body) :-
    member(Body,
           [ _, [], [x], [x, y], [x|_], [x|y], "xy", "", item(_), 1, !, {}, {true}, {_}, {1}, {!}, \+ [y],
             \+ _, ([x], [y]), ([x] ; [y]), ([x] | [y]), ([x] -> [y]), ([x] -> [y] ; []), ([x] *-> [y] ; []),
             ([] ; []), ({true} ; !), ([x], !, [y]), ([x], 1), call(item, _), call(_), user:item(_), _:item(_),
             lists:[x], (item(_), {true}), ({true}, item(_)), ([], []), (_, _)
           ]).
