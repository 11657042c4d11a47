% Draws a search, or the proof of an answer. The trees are built in src/explain.

:- module(trees, [search_tree/1, search_tree/2, sld_tree/1, sld_tree/2, proof/1, proof/2]).

:- meta_predicate
    search_tree(0),
    search_tree(0, +),
    sld_tree(0),
    sld_tree(0, +),
    proof(0),
    proof(0, +).

%!  search_tree(:Goal)
%!  search_tree(:Goal, +Options)
%   Runs Goal for all its answers, and draws each branch that is tried or pruned.
%   The option max_nodes(Count) stops it early, and is 100 unless given.
%   file(Name) saves the tree as .svg, .dot or .tex, and does not write it.
search_tree(Goal) :-
    search_tree(Goal, []).

search_tree(Goal, Options) :-
    must_be_goal(Goal),
    setup_call_cleanup('$begin_picture'(Options),
                       \+ \+ record_search(Goal, Options),
                       '$end_picture').

record_search(Goal, Options) :-
    '$begin_tree'(Goal, Options),
    catch(\+ ( '$observe'(Goal, 0), '$tree_answer', fail ), Ball, true),
    '$draw_tree'(Options),
    (   ( var(Ball) ; Ball == '$tree_is_full' )
    ->  true
    ;   '$rethrow'(Ball)
    ).

%!  sld_tree(:Goal)
%!  sld_tree(:Goal, +Options)
%   Draws the search as a textbook does: all the goals that are left at each node,
%   and the clause and the unifier on each edge. It takes the options of search_tree/2.
sld_tree(Goal) :-
    sld_tree(Goal, []).

sld_tree(Goal, Options) :-
    must_be_goal(Goal),
    \+ \+ '$sld_tree'(Goal, Options).

%!  proof(:Goal)
%!  proof(:Goal, +Options)
%   Goal holds, and for each answer the goals that it rests on are drawn.
%   It takes the options of search_tree/2.
proof(Goal) :-
    proof(Goal, []).

proof(Goal, Options) :-
    must_be_goal(Goal),
    setup_call_cleanup('$begin_picture'(Options),
                       ( '$begin_proof', '$observe'(Goal, 0), '$draw_proof'(Goal, Options) ),
                       '$end_picture').

must_be_goal(Qualified) :-
    strip_module(Qualified, _, Goal),
    must_be(callable, Goal).
