% In 100 MB: rules that are asserted, run and erased, and streams that are closed, are reclaimed.

:- dynamic step/2.

main :-
    long_atom(5000, Text),
    forall(between(1, 40000, N),
           ( assertz(( step(X, Y) :- Y is X + N, atom_length(Text, _) ), Reference),
             step(1, Next),
             Next =:= N + 1,
             erase(Reference),
             open_string(Text, Stream),
             close(Stream)
           )).
