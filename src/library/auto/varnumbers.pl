% Turning the '$VAR'(N) terms of numbervars/3 back into variables.

:- module(varnumbers,
          [varnumbers/2, varnumbers/3, varnumbers_names/3, max_var_number/3]).

%!  varnumbers(+Term, -Copy)
%!  varnumbers(+Term, +Start, -Copy)
%   Copy is Term with a variable for each '$VAR'(N), where N is at least Start.
varnumbers(Term, Copy) :-
    varnumbers(Term, 0, Copy).

varnumbers(Term, Start, Copy) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    foldsubterms(numbered_variable(Start), Term, Copy, None, _).

numbered_variable(Start, '$VAR'(N), Var, Seen0, Seen) :-
    integer(N),
    N >= Start,
    named_variable('$VAR'(N), Var, Seen0, Seen).

%!  varnumbers_names(+Term, -Copy, -Bindings)
%   Like varnumbers/2 for any '$VAR'(Name). Bindings lists each Name=Var.
varnumbers_names(Term, Copy, Bindings) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    foldsubterms(named_variable, Term, Copy, None, Seen),
    assoc_to_list(Seen, Pairs),
    maplist(binding, Pairs, Bindings).

named_variable('$VAR'(Name), Var, Seen0, Seen) :-
    (   get_assoc(Name, Seen0, Var)
    ->  Seen = Seen0
    ;   put_assoc(Name, Seen0, Var, Seen)
    ).

binding(Name-Var, Name=Var).

%!  max_var_number(+Term, +Least, -Max)
%   Max is the largest of Least and every N in a '$VAR'(N) of Term.
max_var_number(Term, Least, Max) :-
    must_be(acyclic, Term),
    foldsubterms(larger_number, Term, Least, Max).

larger_number('$VAR'(N), SoFar, Max) :-
    integer(N),
    Max is max(SoFar, N).
