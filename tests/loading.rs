//! Consulting, through the public interface: warnings, reloading and the keyboard.

use crate::common::run_among;
use hornbook::{Error, Session, Severity};

fn values(session: &mut Session, query: &str) -> Vec<String> {
    session.query(query).map(|answer| answer.unwrap().get("X").unwrap().to_owned()).collect()
}

fn messages(session: &mut Session) -> Vec<(Severity, usize, String)> {
    let summary = |message: hornbook::Diagnostic| {
        (message.severity(), message.location().unwrap().1, message.message().to_owned())
    };
    session.take_diagnostics().into_iter().map(summary).collect()
}

#[test]
fn warnings_name_their_lines() {
    let mut session = Session::capturing();
    session.consult_text("a", "p(1).\nq(X, _Y, Z, Z).\np(2).\n:- fail.\nlength(_, _).\n:- discontiguous r/0.\nr.\ns.\nr.").unwrap();
    session.consult_text("b", "\n\np(3).").unwrap();
    assert_eq!(
        messages(&mut session),
        [
            (Severity::Warning, 2, "Singleton variable: X".into()),
            (Severity::Warning, 3, "The clauses of p/1 are not together".into()),
            (Severity::Warning, 4, "This directive failed".into()),
            (Severity::Error, 5, "No permission to modify static procedure length/2".into()),
            (Severity::Warning, 3, "This replaces the definition of p/1 at a:1".into()),
        ]
    );
    assert_eq!(values(&mut session, "p(X)"), ["3"]);
}

#[test]
fn consulting_again_replaces_the_clauses() {
    let mut session = Session::capturing();
    session.consult_text("a", "p(1). p(2). gone. q(X) :- p(X).").unwrap();
    assert_eq!(values(&mut session, "q(X)"), ["1", "2"]);
    session.consult_text("a", "p(3). q(X) :- p(X).").unwrap();
    assert_eq!(values(&mut session, "q(X)"), ["3"]);
    assert!(matches!(session.query("gone").next(), Some(Err(Error::Exception(_)))));
    assert_eq!(messages(&mut session), []);
}

#[test]
fn a_later_definition_wins_over_a_built_in_that_was_already_used() {
    let mut session = Session::capturing();
    session.consult_text("a", "next(X) :- succ(1, X).\nlast_of(X) :- last([a, b], X).").unwrap();
    assert_eq!(values(&mut session, "next(X) ; last_of(X)"), ["2", "b"]);
    session.consult_text("b", "succ(_, mine). last(_, mine).").unwrap();
    assert_eq!(values(&mut session, "next(X) ; last_of(X)"), ["mine", "mine"]);
}

#[test]
fn make_reloads_what_changed_also_through_an_include() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    write("main.pl", ":- initialization(write(loaded)).\n:- include(part).\n");
    write("part.pl", "p(old).");
    let mut session = Session::capturing();
    session.consult_file(folder.path().join("main.pl")).unwrap();
    assert_eq!(values(&mut session, "make, p(X)"), ["old"]);
    write("part.pl", "p(new).");
    assert_eq!(values(&mut session, "make, p(X)"), ["new"]);
    assert_eq!(session.take_output(), "loadedloaded");
}

#[test]
fn a_clause_may_reload_its_own_file_while_it_runs() {
    let program = ("p.pl", "n(1). n(2).\ngo(X) :- n(X), consult(p), garbage_collect, n(X).\n");
    assert_eq!(run_among(&[program], &["p.pl"], "go(X).\n").stdout, "X = 1 ;\nX = 2.\n\n");
}

#[test]
fn a_file_that_loads_itself_comes_to_an_end() {
    let ran = run_among(
        &[("a.pl", ":- consult(a).\na."), ("b.pl", ":- include(b).\n")],
        &["a.pl", "b.pl"],
        "a.\n",
    );
    assert_eq!(ran.stdout, "true.\n\n");
    assert!(ran.stderr.contains("includes itself"), "{}", ran.stderr);
}

#[test]
fn clauses_can_be_typed() {
    let ran = run_among(&[], &[], "[user].\np(1).\np(X) :-\n    X = 2.\nend_of_file.\np(X).\n");
    assert_eq!(ran.stdout, "true.\n\nX = 1 ;\nX = 2.\n\n");
}

#[test]
fn conditional_compilation_skips_even_what_cannot_be_read() {
    let mut session = Session::capturing();
    let text = ":- if(fail).\np(a) p.\n:- if(true).\np(b).\n:- endif.\n:- elif(true).\np(c).\n:- else.\np(d).\n:- endif.\np(e).";
    session.consult_text("a", text).unwrap();
    assert_eq!(values(&mut session, "p(X)"), ["c", "e"]);
    assert_eq!(messages(&mut session), []);
}

#[test]
fn dropping_a_query_runs_its_cleanup_and_halt_leaves_the_session_usable() {
    let mut session = Session::capturing();
    let first = session
        .query("setup_call_cleanup(true, member(X, [a, b]), write(done))")
        .next()
        .unwrap()
        .unwrap();
    assert_eq!((first.to_string(), first.is_last()), ("X = a".into(), false));
    assert_eq!(session.take_output(), "done");
    assert_eq!(session.consult_text("a", "p(1). :- halt(4). p(2)."), Err(Error::Halted(4)));
    assert_eq!(values(&mut session, "p(X)"), ["1"]);
}

// These two cannot be transcripts. At its prompt SWI-Prolog starts its debugger for the first, and
// for the second it shows its own expansion.

#[test]
fn a_failed_assertion_throws_as_it_does_in_a_script() {
    let query = "member(G, [fail, throw(a)]), catch(assertion(G), error(X, _), true)";
    let expected = ["assertion_error(fail, user:fail)", "assertion_error(a, user:throw(a))"];
    assert_eq!(values(&mut Session::capturing(), query), expected);
}

#[test]
fn a_constraint_is_stored_as_it_was_written() {
    let mut session = Session::capturing();
    session.consult_text("a", ":- use_module(library(clpfd)). next(A, B) :- B #= A + 1.").unwrap();
    assert_eq!(values(&mut session, "clause(next(A, B), X)"), ["(B#=A+1)"]);
}

#[test]
fn what_has_no_effect_says_so_once_and_is_no_warning() {
    let idle = [
        "set_prolog_flag(gc, false)",
        "set_prolog_flag(clpfd_monotonic, true)",
        "set_prolog_flag(traditional, true)",
        "set_test_options([sto(true)])",
        "style_check(+var_branches)",
        "module_transparent(a/0)",
        "volatile(a/0)",
        "public(a/0)",
        "table(b/0 as subsumptive)",
        "dynamic(c/0 as volatile)",
        "initialization(a, restore)",
    ];
    let silent = [
        "set_prolog_flag(gc, false)",
        "set_prolog_flag(autoload, true)",
        "set_prolog_flag(mine, 1)",
    ];
    let directives = idle.iter().chain(&silent).map(|goal| format!(":- {goal}.\n"));
    let text: String = directives.chain(["a.\nb.\n".to_owned()]).collect();
    let ran = run_among(&[("p.pl", &text)], &["--on-warning=status", "p.pl", "-g", "halt"], "");
    assert_eq!((ran.status, ran.stderr.lines().count()), (Some(0), idle.len()), "{}", ran.stderr);
    for (line, note) in (1..).zip(ran.stderr.lines()) {
        assert!(note.contains(&format!("p.pl:{line}: ")) && note.contains("no effect"), "{note}");
    }
    assert_eq!(run_among(&[("p.pl", &text)], &["--lint", "p.pl"], "").status, Some(0));
}
