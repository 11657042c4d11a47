:- use_module(library(record)).
:- record point(x:integer=0, y=1, z:atom, w).
:- record line(from:point), tag(name).
