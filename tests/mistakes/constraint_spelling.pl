:- use_module(clpfd).
:- use_module(library(clpfd)).
small(X) :- X #<= 3.
