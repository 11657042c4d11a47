:- dynamic counter.
