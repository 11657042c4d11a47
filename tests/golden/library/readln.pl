save(File, Text) :-
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

typed(Text, Goal) :-
    save('typed.txt', Text),
    setup_call_cleanup(see('typed.txt'), Goal, seen).
