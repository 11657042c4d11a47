% Messages that can be switched on by topic, and assertions.

:- module(prolog_debug,
          [ debug/1, nodebug/1, debug/3, debugging/1, debugging/2,
            list_debug_topics/0, assertion/1
          ]).

:- meta_predicate
    debug(+, +, :),
    assertion(0).

% topic(Topic, Streams): a topic is on when it has somewhere to write.
:- dynamic topic/2.

%!  debug(+Topic)
%   Switches on the messages of Topic. Topic>Where sends them to a stream or file.
debug(Spec) :-
    (   subsumes_term(_>_, Spec)
    ->  Spec = (Topic>Where),
        destination(Where, Stream)
    ;   Topic = Spec,
        Stream = user_error
    ),
    change_topics(Topic, union([Stream])).

destination(Where, Stream) :-
    (   is_stream(Where)
    ->  Stream = Where
    ;   open(Where, append, Stream)
    ).

%!  nodebug(+Topic)
%   Switches off the messages of Topic, or with Topic>Stream just those to Stream.
nodebug(Spec) :-
    (   subsumes_term(_>_, Spec)
    ->  Spec = (Topic>Stream),
        change_topics(Topic, exclude(==(Stream)))
    ;   change_topics(Spec, intersection([]))
    ).

change_topics(Pattern, Change) :-
    (   topic(Known, _),
        Known =@= Pattern
    ->  true
    ;   assertz(topic(Pattern, []))
    ),
    forall(( clause(topic(Topic, Streams), true, Ref),
             subsumes_term(Pattern, Topic)
           ),
           ( erase(Ref),
             call(Change, Streams, Changed),
             assertz(topic(Topic, Changed))
           )).

%!  debugging(?Topic)
%!  debugging(?Topic, ?IsOn)
%   The messages of Topic are on, or IsOn says whether they are.
debugging(Topic) :-
    debugging(Topic, true).

debugging(Topic, IsOn) :-
    findall(Topic-Streams, topic(Topic, Streams), Topics),
    member(Topic-Streams, Topics),
    (   Streams == []
    ->  IsOn = false
    ;   IsOn = true
    ).

%!  debug(+Topic, +Format, :Arguments)
%   Prints a line as format/2 would, if Topic is switched on.
debug(Topic, Format, Arguments) :-
    (   topic(Topic, [First|Others])
    ->  strip_module(Arguments, Module, Plain),
        forall(member(Stream, [First|Others]),
               ( format(Stream, "~N% ", []),
                 Module:format(Stream, Format, Plain),
                 nl(Stream),
                 flush_output(Stream)
               ))
    ;   true
    ).

%!  list_debug_topics
%   Prints each topic that has been switched on or off, with its state.
list_debug_topics :-
    forall(debugging(Topic, IsOn), format("~q~t~35|~w~n", [Topic, IsOn])).

%!  assertion(:Goal)
%   Throws an error unless Goal succeeds. It binds nothing.
assertion(Goal) :-
    (   \+ \+ catch(Goal, Ball, assertion_error(Ball, Goal))
    ->  true
    ;   assertion_error(fail, Goal)
    ).

% A time limit or an abort is no fault of the goal, so it passes through.
assertion_error(Reason, Goal) :-
    (   memberchk(Reason, [time_limit_exceeded, time_limit_exceeded(_), '$aborted', unwind(_)])
    ->  throw(Reason)
    ;   throw(error(assertion_error(Reason, Goal), _))
    ).
