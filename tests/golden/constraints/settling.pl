:- use_module(library(clpfd)).

len([], 0).
len([_|T], N) :- N #> 0, N #= M + 1, len(T, M).

% Enough finished work for the solver to drop it.
churn(N) :- ( N =:= 0 -> true ; X in 1..10, Y #= X + 1, X = 3, Y == 4, M is N - 1, churn(M) ).
churn :- churn(10000).
