% As much of library(clpfd) as the benchmarks use, for GNU Prolog.
:- op(760, yfx, #<==>).
:- op(700, xfx, ins).
:- op(450, xfx, ..).

Variables ins Low..High :- fd_domain(Variables, Low, High).
Left #<==> Right :- Left #<=> Right.
all_different(Variables) :- fd_all_different(Variables).
label(Variables) :- fd_labeling(Variables).
labeling([ff], Variables) :- fd_labeling(Variables, [variable_method(ff)]).
