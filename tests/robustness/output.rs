//! What reaches the user is short enough to read and safe to show, and is never lost in silence.

use crate::common::{hornbook, run_among, run_with_input};

const TERMS: &str = "
    deep(0, a) :- !.
    deep(N, f(T, b)) :- M is N - 1, deep(M, T).
    wide(0, a) :- !.
    wide(N, T) :- M is N - 1, wide(M, Part), length(L, 100), maplist(=(Part), L), T =.. [f|L].
    huge(T) :- deep(1000000, T) ; wide(9, T) ; format(atom(T), '~*c', [1000000, 0'a]).
    huge(T) :- numlist(1, 1000000, L), append(L, T, T).";

#[test]
fn huge_answers_are_cropped() {
    for style in ["prolog", "table"] {
        let ran =
            run_among(&[("t.pl", TERMS)], &["t.pl", "--format", style, "--query", "huge(T)"], "");
        assert_eq!((ran.stdout.matches("...").count(), ran.status), (4, Some(0)), "{}", ran.stderr);
        assert!(ran.stdout.chars().count() < 100_000);
    }
}

#[test]
fn scripts_get_the_whole_answer() {
    let ran = run_among(&[], &["--format", "json", "--query", "numlist(1, 10000, L)"], "");
    assert!(ran.stdout.ends_with(",9999,10000]}\n"));
    let ran = run_among(&[], &["--query", "X is 10 ** 20000"], "");
    assert_eq!(ran.stdout, format!("X = 1{}.\n", "0".repeat(20000)));
}

#[test]
fn huge_culprits_are_cropped() {
    let goal = "forall(huge(T), (print_message(error, T), \
                print_message(error, error(type_error(a, T), context(T, T)))))";
    let ran = run_among(&[("t.pl", TERMS)], &["t.pl", "-g", goal, "-t", "halt(0)"], "");
    assert_eq!((ran.stderr.matches("Error: ").count(), ran.status), (8, Some(0)));
    assert!(ran.stderr.len() < 10_000, "{}", ran.stderr.len());
}

#[test]
fn no_message_carries_a_control_character() {
    let program = "a('\x1b[2J', X).\n\x1b]0;title\x07 b.\n:- throw('\u{9b}31m').\n% \u{202e}\n\
                   :- print_message(error, format('\x1b[1m', [])). % \u{202e}\n\
                   :- '\x1b'(1).\n:- consult('\x1b').\n:- format('~\x1b').\n";
    let ran = run_among(&[("t.pl", program)], &["t.pl", "-g", "halt"], "");
    let missing = run_among(&[], &["\x1b[2J.pl"], "");
    assert!(ran.stderr.matches("Error").count() >= 6, "{}", ran.stderr);
    let is_unsafe = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
    assert!(!(ran.stderr + &missing.stderr).contains(is_unsafe));
}

#[test]
fn halt_flushes_open_files() {
    let folder = tempfile::tempdir().unwrap();
    let goal = "open(a, write, S), write(S, one), tell(b), write(two), halt(3)";
    let ran = run_with_input(hornbook().current_dir(&folder).args(["-g", goal]), "");
    let text = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!((ran.status, &*text("a"), &*text("b")), (Some(3), "one", "two"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for rest in ["close(S)", "flush_output(S)", "halt", "tab(S, 100000)"] {
        let goal = format!("open('/dev/full', write, S), write(S, a), {rest}");
        let ran = run_among(&[], &["-g", &goal, "-t", "halt"], "");
        assert_eq!(ran.status, Some(2), "{rest}");
        assert!(ran.stderr.contains("Cannot write"), "{}", ran.stderr);
        assert!(ran.stderr.contains("/dev/full: No space left"), "{}", ran.stderr);
    }
    for drawing in ["proof(true", "search_tree(true", "use_module(library(plot)), bar_plot([a-1]"] {
        let ran = run_among(&[], &["--query", &format!("{drawing}, [file('/dev/full')])")], "");
        assert!(ran.stderr.contains("Cannot write '/dev/full' (No space left"), "{}", ran.stderr);
    }
    let lint = ["--lint", "programs/queens.pl", "--format", "json"];
    let writers =
        [&["--query", "X = 1"][..], &["-g", "write(a)", "-t", "halt"], &["--help"], &lint];
    for arguments in writers {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = run_with_input(hornbook().args(arguments).stdout(full), "");
        assert_eq!(ran.status, Some(2), "{arguments:?}");
        assert!(ran.stderr.contains("No space left"), "{}", ran.stderr);
    }
}
