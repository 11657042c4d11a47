:- use_module(library(clpfd)).

count_down(0).
count_down(N) :- N #> 0, M #= N - 1, count_down(M).

halves(X, Y) :- Y #= X // 2.
ratio(X, Y, Z) :- Z #= X // Y.
raised(X, Y, Z) :- X ^ Y #= Z.
successor(X, Y) :- Y #= X + 1.

queens(N, Rows) :- length(Rows, N), Rows ins 1..N, safe(Rows).
safe([]).
safe([Row|Rows]) :- foldl(clear(Row), Rows, 1, _), safe(Rows).
clear(Row, Other, Gap, Next) :- Row #\= Other, abs(Row - Other) #\= Gap, Next #= Gap + 1.

long_sum(0, Sum, Sum) :- !.
long_sum(N, Sum0, Sum) :- M is N - 1, long_sum(M, Sum0 + 1, Sum).

domain_after(Goal, X, Domain) :- findall(D, (Goal, fd_dom(X, D)), [Domain]).

side(X, Side) :- ( X #> 5, X #< 3 -> Side = neither ; X #> 5 -> Side = high ; Side = low ).
