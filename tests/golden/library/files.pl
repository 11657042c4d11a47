save(File, Text) :-
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).
