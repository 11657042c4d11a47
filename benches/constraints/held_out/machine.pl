% Orders of jobs on one machine in which each ends in time.
:- use_module(library(clpfd)).

jobs([], [], 0).
jobs([Length-Due|Jobs], [Start|Starts], max(Start + Length, End)) :-
    Latest is Due - Length, [Start] ins 0..Latest,
    jobs(Jobs, Starts, End), alone(Jobs, Starts, Start, Length).
alone([], [], _, _).
alone([Other-_|Jobs], [Begin|Starts], Start, Length) :-
    Start + Length #=< Begin #\/ Begin + Other #=< Start, alone(Jobs, Starts, Start, Length).

main :-
    jobs([5-18, 4-24, 4-28, 3-14, 3-28, 2-20, 3-28, 2-28], Starts, End), End #=< 27,
    findall(x, labeling([ff], Starts), All), length(All, Count), write(Count), nl.
