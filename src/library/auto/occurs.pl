% Finding and counting the parts of a term. Predicates with "term" in their
% names match by unification, and those with "var" by identity.

:- module(occurs,
          [ sub_term/2, sub_var/2, contains_term/2, contains_var/2,
            free_of_term/2, free_of_var/2, occurrences_of_term/3,
            occurrences_of_var/3, sub_term_shared_variables/3
          ]).

%!  sub_term(?Part, +Term)
%   Part unifies with Term or with a term inside it, outermost first.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term),
    arg(_, Term, Argument),
    sub_term(Part, Argument).

%!  sub_var(@Part, +Term)
%   Succeeds for each part of Term that is identical to Part.
sub_var(Part, Term) :-
    sub_term(Found, Term),
    Found == Part.

%!  contains_term(?Part, +Term)
%!  contains_var(@Part, +Term)
%   Part occurs in Term. They succeed at most once.
contains_term(Part, Term) :- once(sub_term(Part, Term)).
contains_var(Part, Term) :- once(sub_var(Part, Term)).

%!  free_of_term(@Part, +Term)
%!  free_of_var(@Part, +Term)
%   Part does not occur in Term.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%!  occurrences_of_term(@Part, +Term, -Count)
%!  occurrences_of_var(@Part, +Term, -Count)
%   Part occurs Count times in Term.
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).
occurrences_of_var(Part, Term, Count) :- aggregate_all(count, sub_var(Part, Term), Count).

%!  sub_term_shared_variables(+Part, +Term, -Variables)
%   Variables is those of Part, a part of Term, that also occur outside it.
sub_term_shared_variables(Part, Term, Variables) :-
    term_variables(Part, Own),
    include(occurs_outside(Part, Term), Own, Shared),
    sort(Shared, Variables).

occurs_outside(Part, Term, Var) :-
    occurrences_of_var(Var, Part, Inside),
    occurrences_of_var(Var, Term, Everywhere),
    Everywhere > Inside.
