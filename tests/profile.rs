//! `profile/1`: its counts, and the tests that it would move.

use crate::common::{Ran, run_among};

const PAIRS: &str = "digit(1). digit(2). digit(3).
pair(X, Y) :-
    digit(X),
    digit(Y),
    X > 2,
    \\+ X = Y.
all(Pairs) :- findall(X-Y, pair(X, Y), Pairs).
";

fn profiled(program: &str, goal: &str) -> Ran {
    run_among(&[("p.pl", program)], &["p.pl"], &format!("{goal}.\n"))
}

fn is_advised(clause: &str) -> bool {
    let program =
        format!("d(1). d(2). d(3).\nodd(X) :- X mod 2 =:= 1.\nsay(X) :- write(X).\n{clause}");
    let ran = profiled(&program, "profile(forall(p(_, _), true))");
    assert!(ran.stdout.contains("calls  exits"), "{}", ran.stderr);
    ran.stderr.contains("could be tested earlier")
}

#[test]
fn each_goal_is_counted_by_its_line() {
    let ran = profiled(PAIRS, "profile(all(Pairs))");
    let expected = "\
calls  exits  fails  goal
    1      3      0  p.pl:3: digit(X)
    3      9      0  p.pl:4: digit(Y)
    9      3      6  p.pl:5: X > 2
    3      2      1  p.pl:6: \\+ X = Y
    3      1      2  p.pl:6: X = Y
    1      1      0  p.pl:7: findall(X-Y, pair(X, Y), Pairs)
    1      2      0  p.pl:7: pair(X, Y)
Pairs = [3-1, 3-2].";
    assert_eq!(ran.stdout.trim(), expected);
    assert!(ran.stderr.contains("X > 2 could be tested earlier"), "{}", ran.stderr);
    assert!(ran.stderr.contains("in front of digit(Y)"), "{}", ran.stderr);
    assert_eq!(ran.stderr.matches("could be").count(), 1);
}

#[test]
fn a_test_is_moved_only_where_that_keeps_the_answers() {
    assert!(is_advised("p(X, Y) :- d(X), d(Y), odd(X)."));
    assert!(is_advised("p(X, Y) :- d(X), d(Y), \\+ member(X-_, [1-a])."));
    assert!(!is_advised("p(X, Y) :- d(X), odd(X), d(Y)."));
    assert!(!is_advised("p(X, Y) :- d(X), d(Y), X > 0."));
    assert!(!is_advised("p(X, Y) :- L = [X, Y], maplist(d, L), odd(X)."));
    assert!(!is_advised("p(X, Y) :- d(X), d(Y), say(Y), odd(X)."));
    assert!(!is_advised("p(X, Y) :- X = 2, d(Y), Y > 1, !, odd(X)."));
}

#[test]
fn counts_are_written_however_the_goal_ends() {
    let program =
        "p(X) :- member(X, [1, a]), X > 1.\nq(L) :- bagof(X, Y^member(X-Y, [1-a, 2-b]), L).";
    let failed = profiled(program, "profile(p(1))");
    assert!(failed.stdout.contains("p.pl:1: X > 1\nfalse."), "{}", failed.stdout);
    let raised = profiled(program, "profile(p(_)).\nq(L)");
    assert!(raised.stdout.contains("    2      0      1  p.pl:1: X > 1"), "{}", raised.stdout);
    assert!(raised.stderr.contains("p.pl:1:28"), "{}", raised.stderr);
    let nested = profiled(program, "profile(profile(q(L)), [top(1)])");
    assert!(nested.stdout.contains("left out.\nL = [1, 2]."), "{}", nested.stdout);
}
