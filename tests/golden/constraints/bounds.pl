:- use_module(library(bounds)).
pair(X, Y) :- [X, Y] in 1..3, X #> Y, label([X, Y]).
