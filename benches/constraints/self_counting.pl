% The series of 46 numbers in which the one at place I, from 0, says how often I occurs.
:- use_module(library(clpfd)).

tally([], _, Count, Count).
tally([X|Xs], Value, Before, Count) :- X #= Value #<==> Is, tally(Xs, Value, Before + Is, Count).

describe([], _, _).
describe([Count|Counts], Value, Series) :-
    tally(Series, Value, 0, Sum), Count #= Sum,
    Next is Value + 1,
    describe(Counts, Next, Series).

main :-
    length(Series, 46), Series ins 0..45, describe(Series, 0, Series),
    findall(Series, label(Series), All), write(All), nl.
