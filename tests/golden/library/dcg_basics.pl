:- use_module(library(dcg/basics)).
