% Predicates of Edinburgh Prolog that older books use.

:- module(edinburgh, [display/1, display/2, reconsult/1, unknown/2]).

:- meta_predicate reconsult(:).

%!  display(+Term)
%!  display(+Stream, +Term)
%   Writes the structure of Term, without operators or list notation.
display(Term) :-
    current_output(Stream),
    display(Stream, Term).

display(Stream, Term) :-
    write_term(Stream, Term, [quoted(true), ignore_ops(true), no_lists(true)]).

%!  reconsult(:Files)
%   Another name for consult/1.
reconsult(Files) :-
    consult(Files).

%!  unknown(-Old, +New)
%   Reads and sets what a call to an undefined predicate does: trace or fail.
unknown(Old, New) :-
    current_prolog_flag(unknown, Before),
    (   Before == error
    ->  Old = trace
    ;   Old = Before
    ),
    (   New == trace
    ->  set_prolog_flag(unknown, error)
    ;   set_prolog_flag(unknown, New)
    ).
