% Work whose cost should grow in proportion to its size. `benches/scaling` runs it.

:- use_module(library(clpfd)).
:- dynamic fact/2.

% Prints the processor time of the work alone.
measure(Work, Size) :-
    statistics(cputime, Start),
    call(Work, Size),
    statistics(cputime, End),
    Seconds is End - Start,
    format("~4f~n", [Seconds]).

write_program(Work, Size) :-
    setup_call_cleanup(
        open('program.pl', write, Out),
        forall(( clause_text(Work, Text), between(1, Size, N) ), format(Out, Text, [N, N, N])),
        close(Out)).

clause_text(loading, "item(k~d, [~d, X]) :- X > ~d.~n").
clause_text(warning, "item(k~d, [~d, Singleton]) :- ~d > 0.~n").

loading(_) :-
    consult('./program.pl'),
    item(k1, [1, 2]).

% Loading, with a message for each clause.
warning(Size) :-
    loading(Size).

asserting(Size) :-
    forall(between(1, Size, N), assertz(fact(N, f(N)))),
    fact(Size, _).

sorting(Size) :-
    findall(Key, ( between(1, Size, N), Key is N * 2654435761 mod 4294967296 ), Keys),
    msort(Keys, Sorted),
    length(Sorted, Size).

collecting(Size) :-
    findall(f(N, [a]), between(1, Size, N), All),
    length(All, Size).

posting(Size) :-
    length([First|Rest], Size),
    [First|Rest] ins 1..100,
    foldl(differs, Rest, First, _).

differs(Next, Last, Next) :-
    Next + Last #\= 50.
