% Prints what must_be/2 says of Type for a term of each kind.
verdicts(Type) :-
    forall(member(Term, [_, a, -1, 7, 1.5, "s", [], [a|_], [1], f(_)]),
           ( catch((must_be(Type, Term), Verdict = ok), error(Verdict, _), true),
             numbervars(Verdict, 0, _),
             print(Verdict),
             write(' ')
           )).

:- multifile error:has_type/2.
error:has_type(even, X) :- 0 is X mod 2.
