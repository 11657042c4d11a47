:- use_module(library(dcg/high_order)).
