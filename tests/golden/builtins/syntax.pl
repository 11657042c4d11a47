reread(Text) :-
    catch(term_string(Term, Text), error(syntax_error(_), _), fail),
    format("~q is ~k~n", [Term, Term]).
