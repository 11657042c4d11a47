% Calls one predicate with every kind of wrong argument, in each position.
% Each call is announced on user_error, so that the last line there names one that crashed.

:- module(wrong_arguments, [try_all/4]).

:- op(450, xfx, ..).
:- op(720, yfx, #/\).

%   try_all(+Name, +Parameters, +Size, +Rounds)
%   Parameters are the texts of the signature's arguments, such as '+List'. Size is the depth of
%   the deep terms. From the second round on, some other arguments are wrong as well.
try_all(Name, Parameters, Size, Rounds) :-
    set_random(seed(1)),
    forall(( sample(Label, Size, Wrong),
             between(1, Rounds, Round),
             nth1(Position, Parameters, _)
           ),
           try(Name, Parameters, Round, Position, Label-Wrong, Size)),
    format(user_error, "~nfinished~n", []).

try(Name, Parameters, Round, Position, Label-Wrong, Size) :-
    maplist(filler(Round), Parameters, Fillers),
    nth1(Position, Fillers, _, Others),
    nth1(Position, Labels, Label, Others),
    nth1(Position, Arguments, Wrong, Others),
    format(user_error, "~ntrying ~q ~q~n", [Name, Labels]),
    Goal =.. [Name|Arguments],
    % Like member/2 on a cyclic list, a goal may have no end, but it must be possible to stop it.
    Seconds is min(Size / 500000, 0.5),
    catch(call_with_time_limit(Seconds, call_with_inference_limit(answers(Goal), Size, _)), Ball, true),
    ( Name == at_halt -> run_halt_goals(Seconds) ; true ),
    % After spy/1, every call keeps its frame, and there is no room to build a deep term.
    nodebug,
    (   ( var(Ball) ; is_thrower(Name) ; has_sentence(Ball) )
    ->  true
    ;   format(user_error, "threw ~W~n", [Ball, [max_depth(5)]]),
        halt(1)
    ).

% A goal that waits for the end runs now, under the same limit. One that is stopped is gone.
run_halt_goals(Seconds) :-
    repeat,
    catch(call_with_time_limit(Seconds, '$run_halt_goals'), time_limit_exceeded, fail),
    !.

% The message for each kind of error is made once, since some look for a misspelt name.
:- dynamic worded/1.

has_sentence(time_limit_exceeded).
has_sentence(error(Formal, Context)) :-
    functor(Formal, Name, Arity),
    ( Arity > 1, arg(1, Formal, Kind), atom(Kind) -> Key = Name/Arity-Kind ; Key = Name/Arity ),
    (   worded(Key)
    ->  true
    ;   message_to_string(error(Formal, Context), Text),
        \+ sub_string(Text, 0, _, _, "Unhandled"),
        assertz(worded(Key))
    ).

is_thrower(throw).
is_thrower(raise_exception).

answers(Goal) :-
    forall(limit(3, user:Goal), true).

filler(Round, Parameter, Filler) :-
    (   Round > 1,
        maybe(0.4)
    ->  findall(Term, small(Term), Terms),
        random_member(Filler, Terms)
    ;   sub_atom(Parameter, 0, 1, _, -)
    ->  true
    ;   likely(Words, Value),
        member(Word, Words),
        sub_atom_icasechk(Parameter, _, Word)
    ->  Filler = Value
    ;   sub_atom(Parameter, 0, 1, _, ?)
    ->  true
    ;   Filler = a
    ).

% Good values, by the words in a parameter's name, so that a call gets past its first checks.
likely([options], []).
likely([format], '~w').
likely([stream, output], user_output).
likely([assoc], t).
likely([graph], [a-[b], b-[]]).
likely([pairs], [a-1, b-2]).
likely([list, set, parts, codes, vars, variables], [1, 2]).
likely([':'], anything).
likely([count, index, position, length, number, low, high, expression, size, limit, arity], 1).

user:anything.
user:anything(_).
user:anything(_, _).
user:anything(_, _, _).
user:anything(_, _, _, _).

sample(Term, _, Term) :-
    small(Term).
sample(attributed, _, Variable) :-
    freeze(Variable, true).
sample(cyclic(Shape), _, Term) :-
    shape(Term, Term, Shape).
sample(deep(Name), Size, Term) :-
    shape(_, _, Name),
    nested(Name, Size, Term).
sample(shared(Name), _, Term) :-
    member(Name-Leaf, [(+)-1, (',')-true, '[|]'-[], (\/)-1, (#/\)-1]),
    numlist(1, 60, Levels),
    foldl(doubled(Name), Levels, Leaf, Term).
sample(in_list(Kind), Size, [Term]) :-
    member(Kind, [cyclic(sum), deep(sum), shared(+)]),
    sample(Kind, Size, Term).

small(Term) :-
    Infinity is inf,
    NotANumber is nan,
    member(Term,
           [ _, a, '', [], 'é\0\€', "text", 0, 1, -1, 0x110000, 0xd800, 1152921504606846975,
             9223372036854775807, -9223372036854775808, 100000000000000000000, 1r3, 1.5, -1.0e300,
             Infinity, NotANumber, f(_), f(), a/1, a/(-1), a/1000000000000, a:b, _:_, a-1, 1..3,
             [a|_], [a|b], [_, _], [1, 2], [-1], [a, "b", 1.5], [[1, 2], [3]], [a-1, b=2], (a :- 1),
             user_input, user_output, atom(_), '$VAR'(-9223372036854775808)
           ]).

shape(Inner, f(Inner, a), structure).
shape(Inner, [1|Inner], list).
shape(Inner, [Inner], head).
shape(Inner, Inner + 1, sum).
shape(Inner, (Inner, true), conjunction).
shape(Inner, (fail ; Inner), disjunction).
shape(Inner, \+ Inner, negation).
shape(Inner, user:Inner, module).
shape(Inner, a^Inner, existential).
shape(Inner, Inner / a, path).
shape(Inner, Inner \/ 1, union).
shape(Inner, Inner #/\ 1, formula).

nested(Name, Size, Term) :-
    (   Size =:= 0
    ->  innermost(Name, Term)
    ;   shape(Inner, Term, Name)
    ->  Smaller is Size - 1,
        nested(Name, Smaller, Inner)
    ).

innermost(Name, Term) :-
    (   memberchk(Name, [list, head])
    ->  Term = []
    ;   memberchk(Name, [sum, union, formula])
    ->  Term = 1
    ;   Term = true
    ).

doubled(Name, _, Half, Whole) :-
    Whole =.. [Name, Half, Half].
