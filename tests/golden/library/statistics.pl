:- use_module(library(statistics), [call_time/2, time/1]).
