digit(1).
digit(2).

:- begin_tests(good, [setup(writeln(open)), cleanup(writeln(close))]).
helper(here).
test(order, [condition(writeln(if)), setup(writeln(before)), cleanup(writeln(after))]) :- writeln(body).
test(helper, X == here) :- helper(X).
test(check, true((X > 0, X < 2))) :- once(digit(X)).
test(all, all(X == [1, 2])) :- digit(X).
test(set, set(X == [2, 1])) :- digit(X) ; digit(X).
test(fail, fail) :- digit(3).
test(throws, throws(ball(_))) :- throw(ball(1)).
test(error, error(type_error(_, _))) :- atom_length(f(x), _).
test(nondet, nondet) :- digit(_).
test(forall, [forall(digit(X)), setup(writeln(X))]) :- assertion(X > 0).
test(blocked, blocked(later)) :- fail.
test(skipped, condition(fail)) :- fail.
test(fixme, fixme(known)) :- fail.
:- end_tests(good).

:- begin_tests(bad).
test(fails) :- fail.
test(value, X == 2) :- X = 1.
test(all, all(X == [2, 1])) :- digit(X).
test(set, set(X == [1])) :- digit(X).
test(succeeds, fail) :- true.
test(no_ball, throws(_)) :- true.
test(other_ball, throws(a)) :- throw(b).
test(raises) :- throw(b).
test(assertion) :- assertion(fail).
test(one_of, forall(digit(X))) :- X < 2.
:- end_tests(bad).
