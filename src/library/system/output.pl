% The parts of input and output that call goals, which a built-in cannot do.

:- module('$output',
          [with_output_to/2, stream_position_data/3, '$write_portrayed'/3, '$portrayed_answer'/3]).

:- meta_predicate
    with_output_to(?, 0).

%!  with_output_to(+Output, :Goal)
%   Runs Goal once and gives what it writes to Output, which is atom(A),
%   string(S), codes(Codes), chars(Chars) or a stream.
with_output_to(Output, Goal) :-
    current_output(Old),
    setup_call_cleanup('$open_capture'(Output, Capture),
                       captured(Goal, Capture, Output),
                       '$close_capture'(Capture, Old)).

captured(Goal, Capture, Output) :-
    once(Goal),
    '$deliver_capture'(Capture, Output).

%!  stream_position_data(?Field, +Position, -Count)
%   Count is the char_count, line_count, line_position or byte_count of a
%   Position that stream_property/2 gave.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Count, _, _), Count).
stream_position_data(line_position, '$stream_position'(_, _, Count, _), Count).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

% Each part that portray/1 writes gives way to a variable, which the writer
% then calls by that text.
'$write_portrayed'(Stream, Term, Options) :-
    (   acyclic_term(Term)
    ->  portrayed(Term, Shown, Texts, [])
    ;   Shown = Term,
        Texts = []
    ),
    write_term(Stream, Shown, ['$portrayed'(Texts)|Options]).

% An answer keeps its values, and lists as Text=Part the parts that portray/1 writes.
'$portrayed_answer'(Values, Shown, Goals-Texts) :-
    copy_term(Values, Shown, Goals),
    (   acyclic_term(Shown),
        catch(portrayed_parts(Shown, Outline, Texts, []), error(_, _), fail)
    ->  Outline = Shown
    ;   Texts = []
    ).

portray_hook(Term) :-
    member(Module, [user, portray_text]),
    current_predicate(Module:portray/1),
    Module:portray(Term).

portrayed(Term, Shown, Texts, Rest) :-
    (   nonvar(Term),
        with_output_to(string(Text), \+ \+ portray_hook(Term))
    ->  Texts = [Text=Shown|Rest]
    ;   portrayed_parts(Term, Shown, Texts, Rest)
    ).

% The tails of a list are not offered to portray/1, only its elements.
portrayed_parts(Term, Shown, Texts, Rest) :-
    (   \+ compound(Term)
    ->  Shown = Term,
        Texts = Rest
    ;   Term = [Head|Tail]
    ->  Shown = [ShownHead|ShownTail],
        portrayed(Head, ShownHead, Texts, Later),
        portrayed_parts(Tail, ShownTail, Later, Rest)
    ;   compound_name_arguments(Term, Name, Arguments),
        portrayed_parts(Arguments, ShownArguments, Texts, Rest),
        compound_name_arguments(Shown, Name, ShownArguments)
    ).
