:- ensure_loaded(round_trips).
:- use_module(library(list)).
