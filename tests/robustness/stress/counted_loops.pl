% In 100 MB: limits on inferences and depth stop the solver and grammar rules.

:- use_module(library(clpfd)).

main :-
    length(Pigeons, 20),
    Pigeons ins 1..19,
    all_different(Pigeons),
    call_with_inference_limit(label(Pigeons), 10000, inference_limit_exceeded),
    call_with_inference_limit(( X #> Y, Y #> X, X in 0..1000000000000000 ), 10000,
                              inference_limit_exceeded),
    call_with_inference_limit(( Z in 1..3, Z #> 2 ), 10000, !),
    call_with_depth_limit(phrase(endless, []), 1000, depth_limit_exceeded),
    call_with_depth_limit(phrase(word, [a, b], [b]), 1000, Depth),
    integer(Depth).

endless --> endless, [a].
word --> [a].
