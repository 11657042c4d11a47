% One good call or more of each predicate. The sweep changes their arguments one at a time.

good([ atom_length(abc, _), atom_chars(abc, _), atom_chars(_, [a, b]), atom_codes(abc, _),
       atom_codes(_, `ab`), char_code(a, _), char_code(_, 97), number_chars(12, _),
       number_chars(_, ['1']), number_codes(12, _), number_codes(_, `12`), atom_number('12', _),
       atom_number(_, 12), name(abc, _), name(_, `12`), atom_concat(a, b, _), atom_concat(_, b, ab),
       atom_concat(_, _, ab), sub_atom(abc, _, 1, _, _), sub_atom(abc, _, _, _, b),
       sub_atom_icasechk(abc, _, 'B'), atomic_concat(a, b, _), atomic_list_concat([a, b], _),
       atomic_list_concat([a, b], -, _), atomic_list_concat(_, -, 'a-b'), upcase_atom(a, _),
       downcase_atom('A', _), atom_prefix(abc, a), atom_to_term('f(X)', _, _),
       term_to_atom(f(y), _), term_to_atom(_, 'f(X)'), term_string(f(y), _), term_string(_, "f(X)"),
       term_string(f(y), _, []), read_term_from_atom('f(X)', _, []), char_type(a, alpha),
       char_type(_, to_lower(a)), char_type(a, upper(_)), code_type(0'1, digit(_)),
       wildcard_match("a*", abc)
     ]).
good([ string_length("abc", _), string_chars("ab", _), string_chars(_, [a]), string_codes("ab", _),
       string_codes(_, `ab`), atom_string(ab, _), atom_string(_, "ab"), number_string(12, _),
       number_string(_, " 12 "), text_to_string(ab, _), string_code(1, "ab", _),
       get_string_code(1, "ab", _), string_concat("a", "b", _), string_concat(_, "b", "ab"),
       string_concat(_, _, "ab"), sub_string("abc", _, 1, _, _), sub_string("abc", _, _, _, "b"),
       split_string("a, b", ",", " ", _), atomics_to_string([a, b], _),
       atomics_to_string([a, b], -, _), string_upper("a", _), string_lower("A", _),
       normalize_space(atom(_), " a  b "), string_lines("a\nb", _), string_lines(_, ["a", "b"]),
       indent_lines("  ", "a\nb", _), indent_lines(any, "  ", "a\nb", _),
       dedent_lines("  a\n  b", _, [])
     ]).
good([ format("a"), format("~w", [a]), format(atom(_), "~w", [a]), with_output_to(atom(_), true),
       write_term(a, []), write_length(abc, _, []), tab(1), put_char(a), put_code(97), put(97),
       print(a), writeq(a), write_canonical(a), writef('a\n'), writef('%w', [a]), swritef(_, a),
       swritef(_, '%w', [a]), portray_clause(f(a)), ansi_format([], "~w", [a]),
       format_to_chars("~w", [a], _), format_to_codes("~w", [a], _), write_to_chars(a, _),
       write_to_codes(a, _), write_term_to_codes(a, _, []), atom_to_chars(a, _),
       number_to_chars(1, _), with_output_to_chars(true, _), with_output_to_codes(true, _),
       read_from_chars(`a.`, _), read_from_codes(`a.`, _), read_term_from_chars(`a.`, _, []),
       read_term_from_codes(`a.`, _, []), sformat(_, "~w", [a]), concat_atom([a, b], _),
       concat_atom([a, b], -, _), string_to_atom("a", _), string_to_list("a", _),
       substring("abc", 1, 2, _), concat(a, b, _), is_alpha(97), is_digit(49), is_digit(49, 10, _),
       is_space(32), is_upper(65), to_lower(65, _), to_upper(97, _), upper_lower(65, _)
     ]).
good([ functor(f(a), _, _), functor(_, f, 1), functor(_, f, 1, _), arg(1, f(a), _), f(a) =.. _,
       _ =.. [f, a], compound_name_arguments(f(a), _, _), compound_name_arguments(_, f, [a]),
       compound_name_arity(f(a), _, _), compound_name_arity(_, f, 1), setarg(1, f(a), b),
       term_variables(f(_), _), numbervars(f(_), 0, _), numbervars(f(_), 0, _, []),
       compare(_, a, b), unifiable(f(_), f(a), _), unify_with_occurs_check(X, f(X)),
       copy_term([Y], f(Y), _, _), length([a], _), length(_, 1), msort([b, a], _), sort([b, a], _),
       sort(0, @>=, [a, b], _), sort(1, @<, [f(b), f(a)], _), keysort([b-1, a-2], _),
       predsort(compare, [b, a], _), locale_sort([b, a], _), memberchk(a, [b, a]), between(1, 2, _),
       succ(1, _), succ(_, 2), plus(1, 2, _), plus(_, 2, 3), divmod(7, 2, _, _),
       nth_integer_root_and_remainder(2, 10, _, _), findall(a, true, _), findall(a, true, _, _),
       findnsols(1, a, true, _), bagof(a, true, _), setof(a, true, _), apply(any, [a]),
       dif(a, b), dif(_, f(_)), freeze(_, true), frozen(_, _), when(nonvar(_), true),
       put_attr(_, colour, red), get_attr(_, colour, _), del_attr(_, colour), term_attvars(a, _),
       current_op(_, xfx, =), current_predicate(item/3), current_predicate(item, _)
     ]).
good([ member(_, [a, b]), append([a], [b], _), append([[a], [b]], _), prefix(_, [a]),
       nextto(_, _, [a, b]), last([a, b], _), select(a, [a, b], _), select(a, [a], b, _),
       selectchk(a, [a, b], _), selectchk(a, [a], b, _), delete([a, b], a, _), nth0(1, [a, b], _),
       nth1(1, [a, b], _), nth0(1, [a, b], _, _), nth1(1, [a, b], _, _), same_length([a], _),
       proper_length([a], _), reverse([a, b], _), permutation([a, b], _), flatten([a, [b]], _),
       clumped([a, a, b], _), max_member(_, [a, b]), min_member(_, [a, b]),
       max_member(@=<, _, [a, b]), min_member(@=<, _, [a, b]), sum_list([1, 2], _),
       max_list([1, 2], _), min_list([1, 2], _), numlist(1, 2, _), is_set([a]), sumlist([1], _),
       list_to_set([a, a], _), intersection([a, b], [b], _), union([a], [b], _), subset([a], [a, b]),
       subtract([a, b], [b], _), merge([a], [b], _), merge_set([a], [b], _),
       maplist(any, [a]), maplist(any, [a], _), maplist(any, [a], [b], _), convlist(any, [a], _),
       include(any, [a], _), exclude(any, [a], _), partition(any, [a], _, _),
       partition(compare(a), [a, b], _, _, _), foldl(any, [a], b, _), foldl(any, [a], [b], c, _),
       scanl(any, [a], b, _), pairs_keys_values([a-1], _, _), pairs_keys_values(_, [a], [1]),
       pairs_keys([a-1], _), pairs_values([a-1], _), group_pairs_by_key([a-1, a-2], _),
       transpose_pairs([a-1], _), map_list_to_pairs(any, [a], _)
     ]).
good([ is_ordset([a, b]), ord_empty(_), list_to_ord_set([b, a], _), ord_seteq([a], [a]),
       ord_memberchk(a, [a, b]), ord_add_element([a], b, _), ord_del_element([a, b], a, _),
       ord_selectchk(a, [a, b], _), ord_subset([a], [a, b]), ord_disjoint([a], [b]),
       ord_intersect([a], [a]), ord_intersect([a], [a], _), ord_intersection([[a], [a]], _),
       ord_intersection([a, b], [b], _), ord_intersection([a, b], [b], _, _),
       ord_subtract([a, b], [b], _), ord_symdiff([a], [b], _), ord_union([[a], [b]], _),
       ord_union([a], [b], _), ord_union([a], [b], _, _)
     ]).
good([ empty_assoc(_), is_assoc(A), get_assoc(a, A, _), get_assoc(a, A, _, _, 3), gen_assoc(_, A, _),
       put_assoc(c, A, 3, _), del_assoc(a, A, _, _), del_min_assoc(A, _, _, _),
       del_max_assoc(A, _, _, _), min_assoc(A, _, _), max_assoc(A, _, _), list_to_assoc([a-1], _),
       ord_list_to_assoc([a-1], _), assoc_to_list(A, _), assoc_to_keys(A, _), assoc_to_values(A, _),
       map_assoc(any, A), map_assoc(any, A, _)
     ]) :-
    list_to_assoc([a-1, b-2], A).
good([ rb_new(_), rb_empty(_), is_rbtree(T), rb_size(T, _), rb_lookup(a, _, T), rb_in(_, _, T),
       rb_min(T, _, _), rb_max(T, _, _), rb_next(T, a, _, _), rb_previous(T, b, _, _),
       rb_insert(T, c, 3, _), rb_insert_new(T, c, 3, _), rb_update(T, a, 3, _),
       rb_update(T, a, _, 3, _), rb_apply(T, a, any, _), rb_delete(T, a, _), rb_delete(T, a, _, _),
       rb_del_min(T, _, _, _), rb_del_max(T, _, _, _), list_to_rbtree([a-1], _),
       ord_list_to_rbtree([a-1], _), rb_visit(T, _), rb_keys(T, _), rb_map(T, any),
       rb_map(T, any, _), rb_partial_map(T, [a], any, _), rb_fold(add, T, 0, _), rb_clone(T, _, _)
     ]) :-
    list_to_rbtree([a-1, b-2], T).
good([ empty_heap(_), singleton_heap(_, 1, a), is_heap(H), heap_size(H, _), add_to_heap(H, 3, c, _),
       merge_heaps(H, H, _), get_from_heap(H, _, _, _), delete_from_heap(H, _, b, _),
       min_of_heap(H, _, _), min_of_heap(H, _, _, _, _), list_to_heap([1-a], _), heap_to_list(H, _)
     ]) :-
    list_to_heap([1-a, 2-b], H).
good([ vertices_edges_to_ugraph([c], [a-b], _), vertices(G, _), edges(G, _), add_vertices(G, [c], _),
       del_vertices(G, [a], _), add_edges(G, [b-a], _), del_edges(G, [a-b], _),
       transpose_ugraph(G, _), neighbours(a, G, _), neighbors(a, G, _), reachable(a, G, _),
       top_sort(G, _), transitive_closure(G, _), complement(G, _), compose(G, G, _),
       ugraph_union(G, G, _), connect_ugraph(G, _, _)
     ]) :-
    G = [a-[b], b-[]].
good([ aggregate_all(count, true, _), aggregate_all(sum(1), true, _), aggregate_all(max(1), true, _),
       aggregate_all(count, a, true, _), aggregate(count, true, _), aggregate(count, a, true, _),
       foreach(true, true), limit(1, true), offset(0, true), call_nth(true, _), distinct(a, true),
       order_by([asc(a)], true), group_by(a, b, true, _), option(a(_), [a(1)]),
       option(a(_), [b(1)], 2), select_option(a(_), [a(1)], _), select_option(a(_), [b(1)], _, 2),
       merge_options([a(1)], [b(2)], _), sub_term(_, f(a)), sub_var(a, f(a)), contains_term(a, f(a)),
       free_of_term(b, f(a)), occurrences_of_term(a, f(a), _), occurrences_of_var(a, f(a), _),
       mapargs(any, f(a), _), mapsubterms(any, f(a), _), same_functor(f(a), _), subsumes_chk(_, a),
       term_factorized(f(g(a), g(a)), _, _), varnumbers(f('$VAR'(0)), _),
       max_var_number(f('$VAR'(0)), 0, _), comma_list((a, b), _), comma_list(_, [a, b]),
       semicolon_list(_, [a, b]), mkconj(a, b, _), pi_head(f/1, _), pi_head(_, f(a)),
       head_name_arity(f(a), _, _), most_general_goal(f(a), _), extend_goal(f, [a], _),
       call([X]>>any(X), a), '>>'([Y], any(Y), a), randseq(0, 1, _),
       day_of_the_week(date(2020, 1, 1), _), date_time_value(year, date(2020, 1, 1), _),
       parse_time('2020-01-01T00:00:00Z', _), genarg(_, f(a), _), atom_char(a, _),
       midstring(abc, b, _, _), is_of_type(atom, a), must_be(atom, a)
     ]).
good(Calls) :-
    findall(must_be(Type, a),
            member(Type, [ atom, atomic, boolean, callable, char, chars, code, codes, compound,
                           constant, float, integer, list, list(integer), list_or_partial_list,
                           negative_integer, nonneg, nonvar, number, oneof([a]), pair,
                           positive_integer, proper_list, rational, string, symbol, text, var,
                           between(1, 3), between(1.0, 3.0), ground, acyclic
                         ]),
            Calls).
good([ phrase(item(_), [a]), phrase(item(_), [a], _), call_dcg(item(_), [a], _),
       string(_, `ab`, _), string_without(`b`, _, `ab`, _), blanks(` a`, _), whites(` a`, _),
       nonblanks(_, `a b`, _), digit(_, `1`, _), digits(_, `12`, _), integer(_, `-12`, _),
       integer(12, _, []), number(_, `1.5`, _), number(1.5, _, []), float(_, `1.5`, _),
       xinteger(_, `ff`, _), xinteger(255, _, []), atom(a, _, []), alpha_to_lower(_, `A`, _),
       prolog_var_name(_, `Ab`, _), eos([], _), sequence(item, _, [a], _),
       sequence(item, [-], _, [a, -, b], _), optional(item(_), [], [a], _),
       csv(_, `a,1\n`, []), csv([row(a, 1)], _, []), csv(_, [], `a,1\n`, [])
     ]).
