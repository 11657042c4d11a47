% In 250 MB: recursion through handlers, captured output, woken goals and hooks runs out.

main :-
    runs_out(guarded),
    runs_out(captured),
    runs_out(( waking(X), X = 1 )),
    runs_out(collecting),
    runs_out(print(a)),
    current_output(Stream),
    stream_property(Stream, alias(user_output)).

guarded :- setup_call_cleanup(true, guarded, true).
captured :- with_output_to(string(_), captured).
waking(X) :- freeze(X, ( waking(Y), Y = 1, nonvar(Y) )).
collecting :- aggregate_all(count, collecting, _).
portray(X) :- print(X).
