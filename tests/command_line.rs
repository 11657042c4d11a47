//! The command's options, its exit statuses, and what it says about bad input.

use std::io::Read;
use std::process::Stdio;

use crate::common::{hornbook, run_among};

const COLOURS: (&str, &str) = ("colours.pl", "colour(red).\ncolour(green).\ncolour(blue).\n");
const ARGV: (&str, &str) = ("argv.pl", "show :- current_prolog_flag(argv, A), print(A), nl.\n");
const FAULTY: (&str, &str) = ("faulty.pl", "good(1).\ngood(a b).\ngood(2).\n");

fn outcome(arguments: &[&str]) -> (String, Option<i32>) {
    let script =
        ("script", "#!/usr/bin/env hornbook\n:- include(argv).\n:- initialization(show, main).\n");
    let ran = run_among(&[COLOURS, ARGV, FAULTY, script], arguments, "");
    (ran.stdout, ran.status)
}

#[test]
fn query_prints_answers_and_tells_by_its_status() {
    let query = |goal, more: &[&str]| outcome(&[&["colours.pl", "--query", goal], more].concat());
    assert_eq!(query("colour(C)", &[]), ("C = red ;\nC = green ;\nC = blue.\n".into(), Some(0)));
    assert_eq!(
        query("colour(C).", &["--limit", "2"]),
        ("C = red ;\nC = green .\n".into(), Some(0))
    );
    assert_eq!(query("colour(pink)", &[]), ("false.\n".into(), Some(1)));
    assert_eq!(query("color(C)", &[]), (String::new(), Some(2)));
    assert_eq!(query("colour(", &[]), (String::new(), Some(2)));
}

#[test]
fn exit_statuses_are_those_of_swipl() {
    for (arguments, status) in [
        (&["-g", "true", "-t", "halt"][..], 0),
        (&["-g", "fail"], 1),
        (&["-g", "throw(x)"], 2),
        (&["-g", "halt(7)"], 7),
        (&["-g", "catch(halt(3), _, true)"], 3),
        (&["-t", "fail"], 1),
        (&["-t", "halt(1)", "-g", "true"], 1),
        (&["faulty.pl", "-g", "halt"], 0),
        (&["faulty.pl", "-g", "halt", "--on-error=status"], 1),
        (&["faulty.pl", "-g", "halt(0)", "--on-error=status"], 0),
        (&["faulty.pl", "-g", "halt(5)", "--on-error=halt"], 1),
        (&["colours", "-q", "-g", "colour(red)"], 0),
    ] {
        assert_eq!(outcome(arguments).1, Some(status), "{arguments:?}");
    }
}

#[test]
fn a_program_gets_its_own_arguments() {
    for (arguments, argv) in [
        (&["argv.pl", "-g", "show", "-t", "halt"][..], "[]"),
        (&["-g", "show", "argv.pl", "colours.pl", "x", "-t", "y.pl"], "[x,'-t','y.pl']"),
        (&["-f", "argv.pl", "-s", "colours.pl", "-g", "show", "--", "--all"], "['--all']"),
        (&["script", "-g", "colours.pl"], "['-g','colours.pl']"),
    ] {
        assert_eq!(outcome(arguments), (format!("{argv}\n"), Some(0)), "{arguments:?}");
    }
    assert_eq!(outcome(&["-l", "script"]), (String::new(), Some(0)));
}

#[test]
fn a_wrong_command_line_gets_one_line() {
    for (arguments, complaint) in [
        (&["nowhere.pl"][..], "nowhere.pl does not exist"),
        (&["."], "is a folder"),
        (&["--frobnicate"], "unknown option --frobnicate"),
        (&["--stack-limit=lots"], "such as 500m"),
        (&["--query", "true", "--limit", "0"], "from 1 up"),
    ] {
        let ran = run_among(&[], arguments, "");
        assert!(
            ran.stderr.contains(complaint) && ran.stderr.lines().count() == 1,
            "{}",
            ran.stderr
        );
        assert_eq!(ran.status, Some(1));
    }
}

#[test]
fn piped_queries_get_every_answer_and_nothing_else() {
    let ran = run_among(
        &[COLOURS],
        &["colours.pl"],
        "colour(C),\n  C \\== green. fail.\nread(X).\nfoo(bar).\nhalt.\ntrue.\n",
    );
    assert_eq!(ran.stdout, "C = red ;\nC = blue.\n\nfalse.\n\n\nX = foo(bar).\n\n");
    assert_eq!((&*ran.stderr, ran.status), ("", Some(0)));
}

#[test]
fn loading_goes_on_after_a_syntax_error_that_names_its_place() {
    let ran = run_among(&[FAULTY], &["faulty.pl"], "good(X).\n");
    assert_eq!(ran.stdout, "X = 1 ;\nX = 2.\n\n");
    assert!(
        ran.stderr.contains("faulty.pl:2:8") && ran.stderr.contains("good(a b)."),
        "{}",
        ran.stderr
    );
}

#[test]
fn errors_show_the_goal_and_leave_the_program_intact() {
    let program = (
        "p.pl",
        "ok.\nhalf(X, Y) :-\n    ok,\n    Y is X / 2.\nloop :- loop, ok.\ntypo :- ok,\n    okk.\n",
    );
    let ran = run_among(
        &[program],
        &["p.pl", "--stack-limit=8m"],
        "half(_, _).\nloop.\ntypo.\nhalf(4, Y).\n",
    );
    for wanted in [
        "p.pl:4:5",
        "Y is X / 2",
        "not sufficiently instantiated",
        "Stack limit exceeded",
        "p.pl:5:9",
        "okk/0",
        "p.pl:7:5",
    ] {
        assert!(ran.stderr.contains(wanted), "no {wanted} in {}", ran.stderr);
    }
    assert_eq!(ran.stdout.trim(), "Y = 2.");
}

#[test]
fn a_message_survives_a_very_long_line_and_hides_control_characters() {
    let text = format!("long([{}a b]).\nbell('\u{1b}[2J' x).", "é, ".repeat(40_000));
    let ran = run_among(&[("long.pl", &text)], &["long.pl"], "");
    assert!(ran.stderr.contains("long.pl:1:120009") && ran.stderr.len() < 3000, "{}", ran.stderr);
    assert!(ran.stderr.contains("long.pl:2:") && !ran.stderr.contains('\u{1b}'));
}

#[test]
fn what_is_out_of_scope_says_so() {
    let ran = run_among(
        &[],
        &[],
        "thread_create(true, _, []).\nuse_module(library(http/json)).\nX = _{a:1}.\n",
    );
    for wanted in ["does not have threads", "networking", "dicts"] {
        assert!(ran.stderr.contains(wanted), "no {wanted} in {}", ran.stderr);
    }
}

#[test]
fn output_into_a_closed_pipe_ends_quietly() {
    let mut command = hornbook();
    command.args(["-g", "repeat, catch(writeln(again), _, true), fail"]).stdin(Stdio::null());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 6]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}

#[test]
fn a_goal_whose_answer_is_not_shown_does_not_ask_for_its_pending_goals() {
    let program = ("p.pl", "m:attribute_goals(_, Goals, Goals) :- write(asked).\n");
    let shown = |option| run_among(&[program], &["p.pl", option, "put_attr(X, m, 1)"], "").stdout;
    assert_eq!([shown("-g"), shown("--query")], ["", "asked\ntrue.\n"]);
}

#[test]
fn the_options_of_autograders_are_taken() {
    for options in [
        "--no-signals --no-tty --no-packs --no-debug --quiet=true -F none --table-space=64m",
        "--nosignals --tty=false --nopacks --no_debug_on_interrupt --table_space 1g --threads=no",
    ] {
        let arguments: Vec<_> =
            options.split(' ').chain(["-g", "write(ok)", "-t", "halt"]).collect();
        let ran = run_among(&[], &arguments, "");
        assert_eq!((&*ran.stdout, &*ran.stderr, ran.status), ("ok", "", Some(0)), "{options}");
    }
    let idle = run_among(&[], &["--threads", "--on-warning=status", "-g", "halt"], "");
    assert_eq!((&*idle.stderr, idle.status), ("% --threads has no effect in Hornbook\n", Some(0)));
    let query = "use_module(here(colours)), once(colour(C))";
    assert_eq!(outcome(&["-p", "here=.", "--query", query]), ("C = red.\n".into(), Some(0)));
}

#[test]
fn tests_that_are_named_on_the_command_line_are_run() {
    let tests = ":- begin_tests(c).\ntest(a) :- colour(pink).\n:- end_tests(c).\n";
    let run = |arguments: &[&str]| run_among(&[COLOURS, ("colours.plt", tests)], arguments, "");
    let ran = run(&["colours.pl", "colours.plt", "-g", "run_tests", "-t", "halt"]);
    assert!(ran.stderr.contains("Test a failed") && ran.status == Some(1), "{}", ran.stderr);
    let ran = run(&["-g", "run_tests", "-t", "halt", "colours.pl", "lost.plt"]);
    assert!(ran.stderr.contains("lost.plt") && ran.status == Some(2), "{}", ran.stderr);
}

#[test]
fn only_a_goal_that_loads_keeps_back_the_warnings_of_undefined_predicates() {
    let files = [("p.pl", "upload.\np :- colour(_).\n"), COLOURS];
    let warns =
        |query| run_among(&files, &["p.pl", "--query", query], "").stderr.contains("colour/1");
    let queries = ["upload", "X = [assert]", "true, [colours]", "once(consult(colours))"];
    assert_eq!(queries.map(warns), [true, true, false, false]);
}

#[test]
fn the_commands_of_course_notes_work() {
    let files = [("p.pl", "p :- q.\n"), COLOURS];
    let said =
        run_among(&files, &["-q"], "make_directory(in). ls. cd(in). pwd. cd('..'). [p]. check.");
    assert!(said.stderr.starts_with("% colours.pl  in/         p.pl\n% "), "{}", said.stderr);
    assert!(said.stderr.contains("/in/\n"), "{}", said.stderr);
    assert_eq!(said.stderr.matches("q/0 is called, but not defined").count(), 2);
    let lost = run_among(&[], &["-q"], "cd(nowhere).");
    assert!(lost.stderr.contains("nowhere does not exist"), "{}", lost.stderr);
}

#[test]
#[cfg(unix)]
fn edit_runs_the_editor_and_loads_the_change() {
    let name = "a $(touch b) 'c'.pl";
    let queries = "setenv('VISUAL', 'echo \"p(2).\" >>'), edit, edit(p/1), findall(X, p(X), L).";
    let ran = run_among(&[(name, "p(1).\n")], &[name], &format!("{queries} exists_file(b)."));
    assert_eq!(ran.stdout, "L = [1, 2, 2].\n\nfalse.\n\n");
}

#[test]
fn goals_run_at_halt() {
    let files = [("h.pl", ":- at_halt(write(1)).\n:- at_halt(write(2)).\n")];
    let ran = run_among(&files, &["h.pl", "-g", "at_halt(write(0)), halt(4)"], "");
    assert_eq!((&*ran.stdout, ran.status), ("012", Some(4)));
    assert_eq!(run_among(&files, &["h.pl"], "").stdout, "12");
}
