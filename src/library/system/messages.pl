% Messages from a program to its user, and measuring a goal.

:- module('$messages',
          [ print_message/2, print_message_lines/3, message_to_codes/3, message_to_string/2,
            time/1, statistics/0
          ]).

:- meta_predicate time(0).

%!  print_message(+Kind, +Message)
%   Shows an error term, or format(Format, Arguments), on standard error.
%   Kind is error, warning, informational or silent. A program can put other
%   terms into words with clauses for prolog:message//1.
print_message(Kind, Message) :-
    (   own_words(Message, Text)
    ->  '$report_text'(Kind, Text)
    ;   '$report_term'(Kind, Message)
    ).

%!  message_to_codes(+Kind, +Message, -Codes)
%!  message_to_string(+Message, -String)
%   The text that print_message/2 would show.
message_to_codes(_, Message, Codes) :-
    message_to_string(Message, Text),
    string_codes(Text, Codes).

message_to_string(Message, String) :-
    (   own_words(Message, Text)
    ->  String = Text
    ;   '$message_text'(Message, String)
    ).

%!  print_message_lines(+Stream, +Prefix, +Lines)
%   Writes what a prolog:message//1 rule gave, with Prefix before each line.
print_message_lines(Stream, Prefix, Lines) :-
    with_output_to(string(Text), forall(member(Line, Lines), write_line(Line))),
    split_string(Text, "\n", "", Parts),
    forall(member(Part, Parts),
           (   ( atom(Prefix) -> format(Stream, Prefix, []) ; true ),
               format(Stream, "~w~n", [Part])
           )).

own_words(Message, Text) :-
    nonvar(Message),
    (   Message = format(Format, Arguments)
    ->  Lines = [Format-Arguments]
    ;   current_predicate(prolog:message/3),
        phrase(prolog:message(Message), Lines)
    ),
    with_output_to(string(Text), forall(member(Line, Lines), write_line(Line))).

write_line(Line) :-
    (   Line == nl
    ->  nl
    ;   ( Line = Format-Arguments ; Line = ansi(_, Format, Arguments) )
    ->  format(Format, Arguments)
    ;   format(Line)
    ).

%!  time(:Goal)
%   Runs Goal, and reports the inferences and the time that each answer took.
time(Goal) :-
    measure(Start),
    Since = since(Start),
    (   catch(call_cleanup(Goal, Finished = true), Error, true),
        report_time(Since),
        (   nonvar(Error)
        ->  '$rethrow'(Error)
        ;   Finished == true
        ->  !
        ;   restart_on_redo(Since)
        )
    ;   report_time(Since),
        fail
    ).

% The wait between two answers is not the goal's time.
restart_on_redo(_).
restart_on_redo(Since) :-
    measure(Start),
    nb_setarg(1, Since, Start),
    fail.

measure(measures(Inferences, Processor, Clock)) :-
    get_time(Clock),
    statistics(cputime, Processor),
    statistics(inferences, Inferences).

report_time(since(measures(Inferences0, Processor0, Clock0))) :-
    measure(measures(Inferences1, Processor1, Clock1)),
    Inferences is Inferences1 - Inferences0,
    Processor is Processor1 - Processor0,
    Clock is Clock1 - Clock0,
    Share is min(100, round(100 * Processor / max(Clock, 1.0e-6))),
    Lips is round(Inferences / max(Processor, 1.0e-6)),
    print_message(information,
                  format("~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~d Lips)",
                         [Inferences, Processor, Clock, Share, Lips])).

%!  statistics
%   Reports the time and the memory that the session has used.
statistics :-
    statistics(cputime, Seconds),
    statistics(inferences, Inferences),
    statistics(stack, Bytes),
    statistics(collections, Collections),
    print_message(information,
                  format("~3f seconds CPU for ~D inferences, ~D bytes of stack, ~D collections",
                         [Seconds, Inferences, Bytes, Collections])).
