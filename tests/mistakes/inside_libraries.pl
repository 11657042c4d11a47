% ?- total([1], S).
% ?- firsts(L).
% ?- digits(X, Y).
% ?- X #> 0, small(X).
% ?- format("~d", [2.5]).
% ?- foldl(small, [1, 2], 0, S).
% ?- consult('C:\temp\new.pl').
% ?- consult('C:\Users\me.pl').
:- use_module(library(clpfd)).
:- table small/1.
small(1).
small(X, Sum, Next) :- X < 2, Next is Sum + X.
add(X, Y) :- Y is X + 1.
total(List, Sum) :- foldl(add, List, 0, Sum).
firsts(Xs) :- findall(X, Y^add(X, Y), Xs).
digits(X, Y) :- [X, Y] in 0..9.
