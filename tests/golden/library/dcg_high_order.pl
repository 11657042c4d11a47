:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
