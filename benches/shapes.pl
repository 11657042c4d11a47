% Small programs of many shapes, over every family of built-ins, for `benches/shapes`.

:- dynamic fact/1, fact/2, fact/3, counter/1, rule/2.
:- discontiguous shape/1.

times(N, Goal) :- ( between(1, N, _), call(Goal), fail ; true ).
each(N, I, Goal) :- ( between(1, N, I), call(Goal), fail ; true ).
scrambled(N, List) :- findall(X, ( between(1, N, I), X is I * 7919 mod 100003 ), List).
words(N, Words) :- scrambled(N, Xs), findall(W, ( member(X, Xs), atom_concat(word, X, W) ), Words).
pairs(N, Pairs) :- scrambled(N, Xs), findall(X-X, member(X, Xs), Pairs).
letters(N, Codes) :- findall(C, ( between(1, N, I), C is 0'a + I mod 26 ), Codes).
tree(0, leaf) :- !.
tree(N, node(L, N, R)) :- M is N - 1, tree(M, L), tree(M, R).
open_tree(0, _) :- !.
open_tree(N, node(L, N, R)) :- M is N - 1, open_tree(M, L), open_tree(M, R).

% Text

shape(atom_codes) :- letters(30, Cs), each(400000, I, ( atom_codes(A, [0'x|Cs]), atom_length(A, I) )).
shape(atom_chars) :- times(400000, ( atom_chars(photosynthesis, Cs), atom_chars(_, Cs) )).
shape(atom_concat) :- each(400000, I, atom_concat(item, I, _)).
shape(atom_concat_split) :- letters(2000, Cs), atom_codes(A, Cs), times(20, atom_concat(_, _, A)).
shape(atom_grown) :- numlist(1, 8000, Ns), foldl([N, A, B]>>atom_concat(A, N, B), Ns, '', _).
shape(list_concat) :- each(300000, I, atomic_list_concat([row, I, of, 2.5], _)).
shape(list_concat_long) :- numlist(1, 1000, Ns), times(2000, atomic_list_concat(Ns, ', ', _)).
shape(list_concat_split) :- times(300000, atomic_list_concat(_, ' ', 'the cat sat on the mat')).
shape(split_string) :- times(200000, split_string("a, bb, ccc, dddd, e", ",", " ", _)).
shape(sub_atom_search) :- letters(50000, Cs), atom_codes(A, Cs), times(200, sub_atom(A, _, _, _, abc)).
shape(sub_atom_all) :- times(1500, sub_atom(antidisestablishmentarianism, _, _, _, _)).
shape(sub_atom_suffix) :- times(1000000, sub_atom(walking, _, 3, 0, ing)).
shape(sub_string_place) :-
    letters(20000, Cs), string_codes(S, Cs), times(20, each(19999, I, sub_string(S, I, 1, _, _))).
shape(string_code) :-
    letters(20000, Cs), string_codes(S, [0'é|Cs]), times(2, each(20000, I, string_code(I, S, _))).
shape(string_length) :- letters(20000, Cs), string_codes(S, Cs), times(500000, string_length(S, _)).
shape(atom_length_accent) :- letters(20000, Cs), atom_codes(A, [0'é|Cs]), times(1000000, atom_length(A, _)).
shape(string_concat) :- each(500000, I, string_concat("item ", I, _)).
shape(upcase) :- times(400000, ( upcase_atom(hello_world, A), downcase_atom(A, _) )).
shape(char_type) :- letters(1000, Cs), times(1000, ( member(C, Cs), code_type(C, alpha) )).
shape(char_type_digit) :- times(1000000, char_type('7', digit(_))).
shape(number_codes) :- each(300000, I, ( number_codes(I, Cs), number_codes(_, Cs) )).
shape(atom_number) :- times(600000, atom_number('3141.5', _)).
shape(term_to_atom_read) :- times(150000, term_to_atom(_, 'foo(X, [1, 2, 3], bar(Y, X), "s")')).
shape(term_to_atom_write) :- each(150000, I, term_to_atom(foo(I, [1, 2, 3], 'A b' + 2), _)).
shape(normalize_space) :- times(200000, normalize_space(atom(_), "  a  b   c ")).

% Input and output

shape(format_atom) :- each(200000, I, format(atom(_), "~w: ~a ~2f~n", [I, item, 1.5])).
shape(format_columns) :- each(100000, I, format(string(_), "~w~t~10|~t~d~8+~n", [item, I])).
shape(with_output_to) :- each(200000, I, with_output_to(string(_), write(f(I)))).
shape(write) :- open_null_stream(S), each(500000, I, ( write(S, f(I, a)), nl(S) )).
shape(write_floats) :- open_null_stream(S), each(200000, I, ( X is I / 7, write(S, X) )).
shape(writeq_large) :- open_null_stream(S), tree(12, T), times(100, writeq(S, T)).
shape(put_char) :- open_null_stream(S), times(2000000, put_char(S, a)).
shape(portray_clause) :- open_null_stream(S), times(5000, portray_clause(S, (a(X) :- b(X, Y), ( c(Y) ; d )))).
shape(get_char) :-
    letters(100000, Cs), string_codes(T, Cs),
    times(15, ( open_string(T, S), repeat, get_char(S, end_of_file), !, close(S) )).
shape(read_term) :-
    with_output_to(string(T), each(20000, I, format("edge(n~d, [a, b], ~d).~n", [I, I]))),
    times(8, ( open_string(T, S), repeat, read(S, end_of_file), !, close(S) )).
shape(read_line) :-
    with_output_to(string(T), each(20000, I, format("line number ~d of the text~n", [I]))),
    times(10, ( open_string(T, S), repeat, read_line_to_string(S, end_of_file), !, close(S) )).

% Numbers

factorial(0, 1) :- !.
factorial(N, F) :- M is N - 1, factorial(M, G), F is N * G.
fibonacci(0, A, _, A) :- !.
fibonacci(N, A, B, F) :- M is N - 1, C is A + B, fibonacci(M, B, C, F).
sum_of(0, 0) :- !.
sum_of(N, E + N * 2) :- M is N - 1, sum_of(M, E).

shape(factorial) :- times(20, factorial(6000, _)).
shape(small_factorial) :- times(20000, factorial(40, _)).
shape(big_fibonacci) :- times(3, fibonacci(60000, 0, 1, _)).
shape(big_digits) :- X is 7 ** 20000, times(200, number_codes(X, _)).
shape(big_divide) :- X is 7 ** 600, each(400000, I, _ is X // I mod 10).
shape(big_gcd) :- X is 7 ** 300 + 1, Y is 5 ** 350, each(30000, I, _ is gcd(X + I, Y)).
shape(big_compare) :- X is 7 ** 3000, each(1000000, I, X > I).
shape(bit_boards) :- each(700000, I, _ is ((1 << 63) \/ I) /\ 0xffffffffffffffff xor (I << 40)).
shape(small_rationals) :- each(300000, I, _ is I rdiv 7 + 1r3).
shape(floats) :- each(700000, I, _ is sin(I) * cos(I) + exp(-1) + log(I) + I ** 0.5).
shape(rounding) :- each(1000000, I, _ is round(I / 3) + floor(I / 7.0) + sign(I) + msb(I)).
shape(built_expression) :- sum_of(20, E), times(200000, _ is E).
shape(deep_expression) :- sum_of(5000, E), times(500, _ is E).
shape(built_with_functions) :- E = cos(0.5) * pi + max(1, 2.5) + 2 ** 0.5, times(700000, _ is E).
shape(succ_plus) :- each(1500000, I, ( succ(I, J), plus(I, J, _) )).
shape(random) :- numlist(1, 50, L), times(150000, ( random_between(1, 6, _), random_member(_, L) )).
shape(random_permutation) :- numlist(1, 200, L), times(3000, random_permutation(L, _)).

% Lists

shape(msort_integers) :- scrambled(100000, L), times(10, msort(L, _)).
shape(sort_atoms) :- words(50000, L), times(10, sort(L, _)).
shape(sort_floats) :- scrambled(50000, L), findall(F, ( member(X, L), F is X / 7.0 ), Fs), times(15, msort(Fs, _)).
shape(sort_strings) :- words(50000, L), maplist(atom_string, L, Ss), times(8, sort(Ss, _)).
shape(sort_lists) :- scrambled(30000, L), findall([a, b, c, X], member(X, L), Ls), times(8, sort(Ls, _)).
shape(sort_small) :- times(600000, sort([c, a, d, b], _)).
shape(sort_on_key) :- pairs(50000, L), times(15, sort(2, @>=, L, _)).
shape(predsort) :- scrambled(20000, L), times(3, predsort(compare, L, _)).
shape(memberchk_pairs) :- pairs(500, L), last(L, K-_), times(20000, memberchk(K-_, L)).
shape(memberchk_atoms) :- words(500, L), times(20000, memberchk(none, L)).
shape(length) :- numlist(1, 1000, L), times(100000, length(L, _)).
shape(nth) :- numlist(1, 300, L), times(600, each(300, I, nth1(I, L, _))).
shape(set_operations) :- scrambled(400, A), numlist(1, 400, B), times(30, ( subtract(A, B, _), union(A, B, _) )).
shape(ordered_sets) :- scrambled(2000, L), sort(L, A), numlist(1, 2000, B), times(400, ord_union(A, B, _)).
shape(list_to_set) :- scrambled(20000, L), times(15, list_to_set(L, _)).
shape(flatten) :- findall([X, [X, [X]]], between(1, 1000, X), L), times(200, flatten(L, _)).
shape(sum_and_max) :- scrambled(1000, L), times(1000, ( sum_list(L, _), max_list(L, _), max_member(_, L) )).
shape(lambda) :- numlist(1, 1000, L), times(100, maplist([X, Y]>>(Y is X + 1), L, _)).
shape(assoc) :- pairs(30000, L), empty_assoc(E), times(2, foldl([K-V, A, B]>>put_assoc(K, A, V, B), L, E, _)).
shape(pairs) :- pairs(20000, L), times(15, ( transpose_pairs(L, T), group_pairs_by_key(T, _) )).

% Terms

rewrite(T, U) :- compound(T), !, functor(T, F, N), functor(U, F, N), rewrite(N, T, U).
rewrite(T, T).
rewrite(0, _, _) :- !.
rewrite(N, T, U) :- arg(N, T, A), arg(N, U, B), rewrite(A, B), M is N - 1, rewrite(M, T, U).

shape(copy_small) :- times(1000000, copy_term(f(X, g(Y, X), [Y, a]), _)).
shape(copy_large) :- open_tree(12, T), times(600, copy_term(T, _)).
shape(copy_ground) :- tree(12, T), times(1000, copy_term(T-_, _)).
shape(unify_large) :- tree(12, A), open_tree(12, B), times(2000, A = B).
shape(compare_large) :- tree(12, A), tree(12, B), times(2000, A == B).
shape(variant) :- open_tree(6, A), open_tree(6, B), times(60000, A =@= B).
shape(subsumes) :- tree(4, A), open_tree(4, B), times(200000, subsumes_term(B, A)).
shape(ground) :- tree(10, T), times(10000, ground(T)).
shape(term_variables) :- open_tree(8, T), times(20000, term_variables(T, _)).
shape(numbervars) :- open_tree(6, T), times(60000, numbervars(T, 0, _)).
shape(term_hash) :- tree(5, T), times(100000, term_hash(T, _)).
shape(occurs_check) :- tree(8, T), times(20000, unify_with_occurs_check(f(X, Y), f(T, g(X, X)))), Y = Y.
shape(rewrite) :- tree(12, T), times(40, rewrite(T, _)).
shape(univ_wide) :- numlist(1, 30, L), times(300000, ( T =.. [f|L], T =.. _ )).
shape(arg_search) :- numlist(1, 100, L), T =.. [f|L], times(50000, arg(_, T, 77)).
shape(setarg) :- functor(T, f, 1000), times(1500, each(1000, I, setarg(I, T, I))).
shape(nb_setarg) :- T = f(0), each(1000000, I, nb_setarg(1, T, g(I))).
shape(cyclic_copy) :- numlist(1, 500000, L), X = f(X, _), times(300000, copy_term(X, _)), length(L, _).
shape(cyclic_tests) :-
    numlist(1, 500000, L), X = [a, b|X], Y = [a, b, a, b|Y],
    times(200000, ( X = Y, ground(X), cyclic_term(X) )), length(L, _).
shape(shared_parts) :-
    numlist(1, 500000, L), numlist(1, 30, Ns), foldl([_, A, f(A, A)]>>true, Ns, x, T),
    times(100000, ( ground(T), acyclic_term(T) )), length(L, _).
shape(cyclic_graph) :-
    functor(G, g, 300000), numlist(1, 300000, Ns), maplist(link(G), Ns),
    times(3, ( ground(G), copy_term(G, H), G == H )).

link(G, I) :- J is I * 31 mod 300000 + 1, K is I mod 300000 + 1, arg(J, G, A), arg(K, G, B), arg(I, G, n(I, A, B)).

% The database and global variables

shape(assert_facts) :- each(400000, I, assertz(fact(I, a))).
shape(counter) :- assertz(counter(0)), times(300000, ( retract(counter(N)), M is N + 1, assertz(counter(M)) )).
shape(queue) :- each(1000, I, assertz(fact(I))), times(300000, ( once(retract(fact(X))), assertz(fact(X)) )).
shape(stack) :- each(200000, I, asserta(fact(I))), times(200000, once(retract(fact(_)))).
shape(retractall) :- each(200000, I, ( retractall(fact(key, _)), assertz(fact(key, I)) )).
shape(second_argument) :- each(5000, I, assertz(fact(a, I))), times(200, each(5000, I, fact(_, I))).
shape(two_arguments) :-
    each(100, I, each(100, J, assertz(fact(I, J, x)))), times(60, each(100, I, each(100, J, fact(I, J, _)))).
shape(string_keys) :-
    words(5000, Ws), maplist(atom_string, Ws, Ss), forall(member(S, Ss), assertz(fact(S))),
    times(150, ( member(S, Ss), fact(S) )).
shape(scan_facts) :- each(1000, I, assertz(fact(I, f(I)))), times(3000, fact(_, _)).
shape(join_facts) :-
    each(5000, I, ( From is I mod 100, To is I * I mod 100, assertz(fact(From, To)) )),
    times(10, ( fact(_, Via), fact(Via, _) )).
shape(large_fact) :- numlist(1, 2000, L), assertz(fact(L, a)), each(5000, I, ( fact(_, a), assertz(fact(I)) )).
shape(assert_rules) :- each(60000, I, ( assertz((fact(I, X) :- X is I + 1, X > 0)), fact(I, _) )).
shape(change_and_call) :-
    each(100, I, assertz((fact(I, X) :- X = I))),
    each(150000, I, ( assertz(fact(new, I)), fact(50, _), retract(fact(new, I)) )).
shape(clause) :- each(500, I, assertz((rule(I, X) :- fact(X), fact(I)))), times(1500, each(500, I, clause(rule(I, _), _))).
shape(recorded) :- each(150000, I, ( recorda(key, I, R), recorded(key, _), erase(R) )).
shape(flag) :- times(500000, flag(count, N, N + 1)).
shape(globals) :- nb_setval(n, 0), times(1000000, ( nb_getval(n, N), M is N + 1, nb_setval(n, M) )).
shape(backtrackable_globals) :- each(1500000, I, ( b_setval(v, I), b_getval(v, _) )).
shape(gensym) :- times(200000, gensym(g, _)).
shape(current_op) :- times(500000, current_op(_, _, mod)).
shape(current_predicate) :- times(300000, ( current_predicate(tree/2), predicate_property(tree(_, _), dynamic) )).

% Control

deep(0) :- !.
deep(N) :- M is N - 1, deep(M), M >= 0.
catching(0) :- !, throw(bottom).
catching(N) :- M is N - 1, catch(catching(M), other, true).
letters([]) --> [].
letters([L|Ls]) --> [L], letters(Ls).

shape(deep_recursion) :- times(3, deep(1500000)).
shape(catch) :- times(2000000, catch(true, _, true)).
shape(throw) :- times(400000, catch(throw(ball(1)), ball(_), true)).
shape(caught_error) :- times(200000, catch(atom_length(_, _), error(_, _), true)).
shape(throw_deep) :- times(100, catch(catching(5000), bottom, true)).
shape(cleanup) :- times(700000, setup_call_cleanup(true, true, true)).
shape(findall_small) :- times(400000, findall(X, member(X, [a, b]), _)).
shape(findall_large) :- tree(10, T), times(30, findall(T, between(1, 100, _), _)).
shape(bagof_groups) :- pairs(20000, L), times(8, bagof(V, member(_K-V, L), _)).
shape(setof_small) :- times(100000, setof(X, Y^member(X-Y, [b-1, a-2]), _)).
shape(aggregate) :- times(6, ( aggregate_all(max(X), between(1, 100000, X), _), aggregate_all(sum(X), between(1, 100000, X), _) )).
shape(distinct) :- times(3, distinct(X, ( between(1, 30000, I), X is I mod 1000 ))).
shape(limit) :- times(3000, limit(100, repeat)).
shape(call_built) :- each(500000, I, ( G = (I > 0, ( I = 0 -> true ; true )), G )).
shape(phrase) :- times(400000, phrase(letters(_), [a, b])).
shape(inference_limit) :- times(200000, call_with_inference_limit(true, 100, _)).
shape(freeze) :- times(500000, ( freeze(X, true), X = 1 )).
shape(when) :- times(100000, ( when(ground(X-Y), true), X = 1, Y = 2 )).
shape(dif) :- length(L, 7), numlist(1, 7, Ns), apart(L), maplist([X]>>member(X, Ns), L), fail ; true.

apart([]).
apart([X|Xs]) :- maplist(dif(X), Xs), apart(Xs).

% Tables

:- table tabled_fibonacci/2, reaches/2, list_length/2, best(_, _, min), even/1, odd/1, sum//0, joined/2.

tabled_fibonacci(0, 0).
tabled_fibonacci(1, 1).
tabled_fibonacci(N, F) :-
    N > 1, A is N - 1, B is N - 2, tabled_fibonacci(A, G), tabled_fibonacci(B, H), F is (G + H) mod 1000.
reaches(X, Y) :- fact(X, Y).
reaches(X, Y) :- fact(X, Z), reaches(Z, Y).
joined(X, Y) :- fact(X, Y).
joined(X, Y) :- joined(X, Z), joined(Z, Y).
list_length([], 0).
list_length([_|T], N) :- list_length(T, M), N is M + 1.
best(X, Y, 1) :- fact(X, Y).
best(X, Y, N) :- best(X, Z, M), fact(Z, Y), N is M + 1.
even(0).
even(N) :- odd(M), M < 60000, N is M + 1.
odd(N) :- even(M), N is M + 1.
sum --> sum, [+], [n].
sum --> [n].
ring(N) :- each(N, I, ( J is I mod N + 1, K is I * 7 mod N + 1, assertz(fact(I, J)), assertz(fact(I, K)) )).

shape(table_memo) :- tabled_fibonacci(40000, _).
shape(table_right_recursion) :- ring(300), times(1, reaches(1, _)).
shape(table_double_recursion) :- ring(60), times(1, joined(_, _)).
shape(table_long_lists) :- numlist(1, 1500, L), list_length(L, _).
shape(table_shortest) :- ring(250), times(1, best(_, _, _)).
shape(table_mutual) :- times(1, even(_)).
shape(table_grammar) :- findall(T, ( between(1, 700, _), member(T, [+, n]) ), L), phrase(sum, [n|L]).

% Prints the processor seconds of one shape.
measure(Name) :-
    statistics(cputime, Start),
    shape(Name),
    statistics(cputime, End),
    Seconds is End - Start,
    format("~4f~n", [Seconds]).

names :- forall(clause(shape(Name), _), writeln(Name)).
