typed:opt_type(v, verbose, boolean).
typed:opt_type(verbose, verbose, boolean).
typed:opt_type(n, count, integer).
typed:opt_type(max_len, most, nonneg).
typed:opt_type(mode, mode, oneof([fast, slow])).

main(Arguments) :- print(Arguments), nl.
