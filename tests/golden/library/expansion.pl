goal_expansion(old(X), new(X)).

term_expansion(end_of_file, [last_words(bye), end_of_file]) :-
    prolog_load_context(source, File),
    file_base_name(File, 'expansion.pl').

new(1).

:- meta_predicate twice(0).
twice(Goal) :- Goal, Goal.

guarded(X) :- setup_call_cleanup(true, old(X), true).
qualified(X) :- user:old(X).
handed(X) :- twice(old(X)).
collected(L) :- setof(X, Y^(old(X), old(Y)), L).
nested(X) :- ( \+ old(2) *-> forall(old(Y), old(Y)), once(old(X)) ; true ).
rule(X) => old(X).
