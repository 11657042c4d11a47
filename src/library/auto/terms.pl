% Whole terms: mapping and folding over their parts, and comparing their shapes.

:- module(terms,
          [ mapargs/3, mapsubterms/3, mapsubterms_var/3,
            foldsubterms/4, foldsubterms/5,
            same_functor/2, same_functor/3, same_functor/4,
            variant/2, subsumes/2, subsumes_chk/2, term_subsumer/3,
            term_factorized/3
          ]).

:- meta_predicate
    mapargs(2, ?, ?),
    mapsubterms(2, ?, ?),
    mapsubterms_var(2, ?, ?),
    foldsubterms(3, +, +, -),
    foldsubterms(4, +, ?, +, -).

%!  mapargs(:Goal, ?Term1, ?Term2)
%   The terms have the same functor, and Goal holds for each pair of arguments.
mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    (   compound(Term1)
    ->  compound_name_arguments(Term1, _, Arguments1),
        compound_name_arguments(Term2, _, Arguments2),
        maplist(Goal, Arguments1, Arguments2)
    ;   true
    ).

%!  mapsubterms(:Goal, +Term, -Mapped)
%!  mapsubterms_var(:Goal, +Term, -Mapped)
%   Replaces each outermost part of Term for which call(Goal, Part, New) holds.
%   Only mapsubterms_var/3 tries Goal on variables.
mapsubterms(Goal, Term, Mapped) :-
    mapsubterms_var(unless_variable(Goal), Term, Mapped).

mapsubterms_var(Goal, Term, Mapped) :-
    (   call(Goal, Term, New)
    ->  Mapped = New
    ;   compound(Term)
    ->  mapargs(mapsubterms_var(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

unless_variable(Goal, Term, New) :-
    nonvar(Term),
    call(Goal, Term, New).

%!  foldsubterms(:Goal, +Term, +Start, -End)
%!  foldsubterms(:Goal, +Term, -Mapped, +Start, -End)
%   Like foldl, over the outermost parts of Term for which Goal succeeds.
%   With Mapped, Goal also gives a replacement for each of those parts.
foldsubterms(Goal, Term, Start, End) :-
    foldsubterms(keeping_term(Goal), Term, _, Start, End).

foldsubterms(Goal, Term, Mapped, Start, End) :-
    (   nonvar(Term),
        call(Goal, Term, New, Start, Next)
    ->  Mapped = New,
        End = Next
    ;   compound(Term)
    ->  same_functor(Term, Mapped),
        compound_name_arguments(Term, _, Arguments),
        compound_name_arguments(Mapped, _, NewArguments),
        foldl(foldsubterms(Goal), Arguments, NewArguments, Start, End)
    ;   Mapped = Term,
        End = Start
    ).

keeping_term(Goal, Term, Term, Start, End) :-
    call(Goal, Term, Start, End).

%!  same_functor(?Term1, ?Term2)
%!  same_functor(?Term1, ?Term2, ?Arity)
%!  same_functor(?Term1, ?Term2, ?Name, ?Arity)
%   The two terms have the same name and arity.
same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

same_functor(Term1, Term2, Name, Arity) :-
    (   compound(Term1)
    ->  \+ atomic(Term2),
        compound_name_arity(Term1, Name, Arity),
        compound_name_arity(Term2, Name, Arity)
    ;   var(Term1),
        nonvar(Term2)
    ->  same_functor(Term2, Term1, Name, Arity)
    ;   functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  variant(@Term1, @Term2)
%   Another name for =@=.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  subsumes(?General, @Specific)
%!  subsumes_chk(@General, @Specific)
%   Specific is an instance of General. Only subsumes/2 unifies them.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  term_subsumer(+Term1, +Term2, -General)
%   General is the most specific term of which both terms are instances.
term_subsumer(Term1, Term2, General) :-
    empty_assoc(Seen),
    generalise(Term1, Term2, General, Seen, _).

% Seen maps each pair of differing parts to the variable that stands for it.
generalise(X, Y, General, Seen0, Seen) :-
    (   X == Y
    ->  General = X,
        Seen = Seen0
    ;   compound(X),
        compound(Y),
        same_functor(X, Y)
    ->  compound_name_arguments(X, Name, Xs),
        compound_name_arguments(Y, Name, Ys),
        foldl(generalise, Xs, Ys, Arguments, Seen0, Seen),
        compound_name_arguments(General, Name, Arguments)
    ;   get_assoc(X-Y, Seen0, Var)
    ->  General = Var,
        Seen = Seen0
    ;   put_assoc(X-Y, Seen0, General, Seen)
    ).

%!  term_factorized(+Term, -Skeleton, -Bindings)
%   Skeleton is Term with a variable for each compound part that is repeated.
%   Bindings lists Var=Part for those parts.
term_factorized(Term, Skeleton, Bindings) :-
    empty_assoc(Empty),
    note_parts(Term, Empty, Parts),
    factored(Parts, Term, Skeleton),
    assoc_to_list(Parts, Pairs),
    convlist(binding(Parts), Pairs, Bindings).

note_parts(Term, Parts0, Parts) :-
    (   \+ compound(Term)
    ->  Parts = Parts0
    ;   get_assoc(Term, Parts0, _)
    ->  put_assoc(Term, Parts0, repeated(_), Parts)
    ;   put_assoc(Term, Parts0, single, Parts1),
        compound_name_arguments(Term, _, Arguments),
        foldl(note_parts, Arguments, Parts1, Parts)
    ).

factored(Parts, Term, Skeleton) :-
    (   \+ compound(Term)
    ->  Skeleton = Term
    ;   get_assoc(Term, Parts, repeated(Var))
    ->  Skeleton = Var
    ;   mapargs(factored(Parts), Term, Skeleton)
    ).

binding(Parts, Part-repeated(Var), Var=Skeleton) :-
    mapargs(factored(Parts), Part, Skeleton).
