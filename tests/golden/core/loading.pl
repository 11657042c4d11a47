:- assertz(pet(cat)).
pet(dog).
:- dynamic kept/1.
:- assertz(kept(1)).
kept(2).
[first(1), (second(X) :- first(X))].
:- use_module([not_there, library(clpfd)]).
double(X, Y) :- Y #= 2 * X.
forget :- retract(best(_)).
has_best :- ( best(_) ; fail ).
lamp(on) => true.
lamp(N), even(N) => true.
goal_expansion(even(N), N mod 2 =:= 0).
goal_expansion(just(Goal), (Goal -> true)).
term_expansion(doubles(N, M), (test(doubles) :- M =:= 2 * N)).
parity(N, P), even(N) => P = even.
parity(_, P) => P = odd.
drink(D) :- ( just(member(D, [tea, cocoa])) ; D = water ).
adult(Age) :- Age >= 18.
:- begin_tests(sums).
doubles(2, 5).
:- end_tests(sums).
save(File, Text) :- tell(File), write(Text), told.
