% Scripts: their entry point, and their command-line options.

:- module(prolog_main, [main/0, argv_options/3, argv_options/4, argv_usage/1]).

:- meta_predicate
    argv_options(:, -, -),
    argv_options(:, -, -, +),
    argv_usage(:).

%!  main
%   Calls the program's main/1 with the list of its command-line arguments.
main :-
    current_prolog_flag(argv, Arguments),
    (   \+ current_predicate(user:main/1),
        module_property(Module, file(_)),
        current_predicate(Module:main/1)
    ->  Module:main(Arguments)
    ;   user:main(Arguments)
    ).

%!  argv_options(:Arguments, -Positional, -Options)
%!  argv_options(:Arguments, -Positional, -Options, +Settings)
%   Turns --name=value into name(value), and --no-name into name(false). Facts
%   opt_type(Flag, Name, Type) add short flags, checks and --help. After a mistake
%   it halts, or throws with the setting on_error(error).
argv_options(Arguments, Positional, Options) :-
    argv_options(Arguments, Positional, Options, []).

argv_options(Module:Arguments, Positional, Options, Settings) :-
    (   current_predicate(Module:opt_type/3)
    ->  catch(split(Arguments, typed(Module), Positional, Options),
              error(opt_error(Mistake), _),
              refuse(Mistake, Settings))
    ;   split(Arguments, untyped, Positional, Options)
    ).

split([], _, [], []).
split([Argument|Arguments], Reader, Positional, Options) :-
    (   Argument == (--)
    ->  Positional = Arguments,
        Options = []
    ;   call(Reader, Argument, Option, Arguments, Rest)
    ->  Options = [Option|Others],
        split(Rest, Reader, Positional, Others)
    ;   Positional = [Argument|Others],
        split(Arguments, Reader, Others, Options)
    ).

untyped(Argument, Option, Rest, Rest) :-
    long(Argument, Flag, Given),
    (   Given = [Text]
    ->  Name = Flag,
        ( atom_number(Text, Number) -> Value = Number ; Value = Text )
    ;   atom_concat(no_, Name, Flag)
    ->  Value = false
    ;   Name = Flag,
        Value = true
    ),
    Option =.. [Name, Value].

% Given is [Text] after an equals sign, or else [].
long(Argument, Flag, Given) :-
    atom_concat(--, Whole, Argument),
    (   sub_atom(Whole, Before, _, After, =)
    ->  sub_atom(Whole, 0, Before, _, Dashed),
        sub_atom(Whole, _, After, 0, Text),
        Given = [Text]
    ;   Dashed = Whole,
        Given = []
    ),
    atomic_list_concat(Words, -, Dashed),
    atomic_list_concat(Words, '_', Flag).

typed(Module, Argument, Option, Arguments, Rest) :-
    (   long(Argument, Flag, Given)
    ->  Next = Arguments
    ;   atom_chars(Argument, [-, Flag|More]),
        atom_chars(Joined, More),
        (   More == []
        ->  Given-Next = []-Arguments
        ;   Module:opt_type(Flag, _, Type), is_switch(Type, _)
        ->  atom_concat(-, Joined, Flags),
            Given-Next = []-[Flags|Arguments]
        ;   Given-Next = [Joined]-Arguments
        )
    ),
    (   Module:opt_type(Flag, Name, Type)
    ->  flag_value(Flag, Type, Given, Value, Next, Rest)
    ;   ( atom_concat(no_, Switch, Flag) ; atom_concat(no, Switch, Flag) ),
        Module:opt_type(Switch, Name, Kind),
        is_switch(Kind, On)
    ->  ( On == true -> Value = false ; Value = true ),
        Rest = Next
    ;   memberchk(Flag, [h, ?, help])
    ->  argv_usage(Module:information),
        halt(0)
    ;   mistake(unknown_option(Module:Flag))
    ),
    Option =.. [Name, Value].

is_switch(boolean, true).
is_switch(boolean(On), On).

flag_value(Flag, Type, Given, Value, Arguments, Rest) :-
    (   Given == [],
        is_switch(Type, On)
    ->  Value = On,
        Rest = Arguments
    ;   append(Given, Arguments, [Text|Rest])
    ->  (   converted(Type, Text, Converted)
        ->  Value = Converted
        ;   mistake(value_type(Flag, Type, Text))
        )
    ;   mistake(missing_value(Flag, Type))
    ).

converted(Type, Text, Value) :-
    (   Type = '|'(Either, Or)
    ->  ( converted(Either, Text, Value) ; converted(Or, Text, Value) )
    ;   is_switch(Type, _)
    ->  downcase_atom(Text, Word),
        memberchk(Word-Value, [true-true, on-true, yes-true, '1'-true,
                               false-false, off-false, no-false, '0'-false])
    ;   memberchk(Type, [atom, file, file(_), directory, directory(_), oneof(_)])
    ->  Value = Text,
        ( Type = oneof(Choices) -> memberchk(Text, Choices) ; true ),
        ( Type = file(Access), Text \== (-) -> access_file(Text, Access) ; true )
    ;   Type == string
    ->  atom_string(Text, Value)
    ;   ( Type == term ; Type = term(_) )
    ->  term_to_atom(Value, Text)
    ;   atom_number(Text, Number),
        (   Type == float
        ->  Value is float(Number)
        ;   Type == natural
        ->  is_of_type(positive_integer, Number),
            Value = Number
        ;   is_of_type(Type, Number),
            Value = Number
        )
    ).

mistake(Mistake) :-
    throw(error(opt_error(Mistake), _)).

refuse(Mistake, Settings) :-
    option(on_error(Action), Settings, halt(1)),
    (   Action = halt(_)
    ->  once(words(Mistake, Message)),
        print_message(error, Message),
        call(Action)
    ;   mistake(Mistake)
    ).

words(unknown_option(_:Flag), format("There is no option ~w. Try --help", [Flag])).
words(missing_value(Flag, Type), format("The option ~w needs a value: ~w", [Flag, Type])).
words(value_type(Flag, Type, Text), format("The option ~w takes ~w, not ~w", [Flag, Type, Text])).

%!  argv_usage(:Kind)
%   Lists the options of opt_type/3 on standard error, with their opt_help/2 and opt_meta/2.
argv_usage(Module:_) :-
    forall(fact(Module:opt_help(help(header), Text)), format(user_error, "~w~n", [Text])),
    ( fact(Module:opt_help(help(usage), Usage)) -> true ; Usage = " [options]" ),
    format(user_error, "Usage:~w~n~nOptions:~n", [Usage]),
    forall(distinct(Name, fact(Module:opt_type(_, Name, Type))),
           (   findall(Text, flag_text(Module, Name, Type, Text), Texts),
               atomic_list_concat(Texts, ', ', Flags),
               ( fact(Module:opt_help(Name, Help)) -> true ; Help = "" ),
               format(user_error, "  ~w ~t~30|~w~n", [Flags, Help])
           )),
    forall(fact(Module:opt_help(help(footer), Text)), format(user_error, "~w~n", [Text])).

flag_text(Module, Name, Type, Text) :-
    Module:opt_type(Flag, Name, _),
    ( atom_length(Flag, 1) -> Dashes = (-) ; Dashes = (--) ),
    (   is_switch(Type, _)
    ->  atom_concat(Dashes, Flag, Text)
    ;   ( fact(Module:opt_meta(Name, Value)) -> true ; Value = Type ),
        format(atom(Text), "~w~w ~w", [Dashes, Flag, Value])
    ).

fact(Goal) :-
    predicate_property(Goal, defined),
    call(Goal).
