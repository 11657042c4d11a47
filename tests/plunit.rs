//! What an autograder sees of plunit: its messages and the exit status.

use crate::common::{Ran, run_among};

fn grade(tests: &str) -> Ran {
    let tests = format!(":- begin_tests(double).\n{tests}\n:- end_tests(double).\n");
    let files = [("double.pl", "double(X, Y) :- Y is 2 * X.\n"), ("double_tests.plt", &tests)];
    let command =
        "-f double.pl -s double_tests.plt -g run_tests,halt -t halt(1) --on-error=status -- --all";
    run_among(&files, &command.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn passing_tests_give_the_summary_and_status_0() {
    let ran = grade(
        "test(two, X == 4) :- double(2, X).
         test(argv, condition(current_prolog_flag(argv, ['--all']))) :- true.
         test(each, forall(member(X, [1, 2]))) :- double(X, _).
         test(skipped, condition(fail)) :- fail.",
    );
    assert_eq!(
        (ran.status, &*ran.stdout, ran.stderr.trim()),
        (Some(0), "", "% All 4 tests passed")
    );
}

#[test]
fn a_failure_shows_the_source_and_both_values() {
    let ran = grade("test(two, X == 5) :- double(2, X).\ntest(fine) :- double(1, 2).");
    assert_eq!(ran.status, Some(1));
    let parts =
        ["double_tests.plt:2", "test(two, X == 5) :- double(2, X).", "Expected: 5", "Got:      4"];
    for part in parts.into_iter().chain(["1 test failed", "1 tests passed"]) {
        assert!(ran.stderr.contains(part), "{part} is not in {}", ran.stderr);
    }
}

#[test]
fn a_choice_point_or_a_blocked_test_is_no_failure() {
    let ran = grade("test(open) :- member(_, [a, b]).\ntest(later, blocked(why)) :- fail.");
    assert_eq!(ran.status, Some(0));
    assert!(ran.stderr.contains("choice point") && ran.stderr.contains("blocked: why"));
}

#[test]
fn a_wrong_option_or_a_failed_setup_gives_status_1() {
    assert_eq!(grade("test(a, no_such_option) :- true.").status, Some(1));
    assert_eq!(grade("test(a, setup(fail)) :- true.").status, Some(1));
}
