% In 300 MB: a term with 2^80 leaves is copied and compared, and refused where it must unfold.

main :-
    doubled(80, +, X, Term),
    copy_term(Term, Copy),
    Term =@= Copy,
    term_variables(Term, [Y]),
    X == Y,
    findall(Term, true, [Found]),
    Found = Term,
    runs_out(write(Term)),
    runs_out(term_to_atom(Term, _)),
    doubled(80, ',', a/1, Indicators),
    runs_out(dynamic(Indicators)),
    doubled(80, ',', true, Body),
    runs_out(assertz(( rule :- Body ))),
    runs_out(phrase(Body, _)),
    is_stopped(Body),
    X = 1,
    is_stopped(_ is Term).
