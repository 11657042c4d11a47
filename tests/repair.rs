//! `--fix`, the hints of `--check --why`, `should/1`, and `why.` after an answer.

use hornbook::{MemoryHost, Session, Step};

use crate::common::{Ran, hornbook, run_among};

const TOTAL: &str =
    "?- total([4, 5], S).\nS = 9.\n\n?- total([], S).\nS = 0.\n\n?- total([7], 8).\nfalse.\n";
const SOUND: &str = "% Adds a list up.
total([], 0).
total([X|Xs], Sum) :-
    total(Xs, Rest),    % the others
    Sum is X + Rest.
";

fn fix(handout: &str, program: &str) -> Ran {
    run_among(&[("h.txt", handout), ("p.pl", program)], &["--fix", "h.txt", "p.pl"], "")
}

/// The program after a unified diff, each of whose old lines must be there.
fn patched(program: &str, diff: &str) -> String {
    let (old, mut new, mut at) = (Vec::from_iter(program.lines()), Vec::new(), 0);
    for line in diff.lines().skip(2) {
        if let Some(range) = line.strip_prefix("@@ -") {
            let start = range.split(',').next().unwrap().parse::<usize>().unwrap() - 1;
            new.extend(&old[std::mem::replace(&mut at, start)..start]);
            continue;
        }
        if !line.starts_with('+') {
            assert_eq!(old[at], &line[1..]);
            at += 1;
        }
        new.extend((!line.starts_with('-')).then_some(&line[1..]));
    }
    new.extend(&old[at..]);
    new.join("\n") + "\n"
}

#[test]
fn a_slip_is_undone_and_the_layout_stays() {
    let slips = [
        ("Sum is", "Sum =", "p.pl:5: `=` is the wrong operation"),
        ("[X|Xs]", "[X,Xs]", "p.pl:3: `[X,Xs]` has a comma"),
        ("[], 0", "[], 1", "p.pl:2: `1` is off by one"),
        ("total(Xs, Rest)", "total(Rest, Xs)", "p.pl:4: two parts"),
        ("total(Xs, Rest)", "totl(Xs, Rest)", "p.pl:4: "),
        ("Rest),", "Rest).", "p.pl:4: this full stop"),
        ("Sum) :-", "Sum :-", "p.pl:3: syntax error"),
        ("total([], 0).\n", "", "p.pl:2: the predicate"),
    ];
    for (right, wrong, reason) in slips {
        let program = SOUND.replace(right, wrong);
        let ran = fix(TOTAL, &program);
        assert!(ran.stderr.starts_with(reason), "{wrong}: {}", ran.stderr);
        assert_eq!((patched(&program, &ran.stdout), ran.status), (SOUND.into(), Some(0)));
    }
}

#[test]
fn two_slips_are_undone_together() {
    let handout = "?- double(4, Y).\nY = 8.\n\n?- small(3).\nfalse.\n\n?- small(2).\ntrue.\n";
    let program = "double(X, Y) :- Y = 2 * X.\nsmall(X) :- X =< 3.\n";
    let mended = "double(X, Y) :- Y is 2 * X.\nsmall(X) :- X < 3.\n";
    assert_eq!(patched(program, &fix(handout, program).stdout), mended);
}

#[test]
fn of_two_repairs_the_more_orderly_wins_and_the_other_is_named() {
    let program = "tree(L, R, minus(R, L)).\nvalue(minus(A, B), V) :- V is A - B.\n\
                   gap(X, Y, V) :- tree(X, Y, T), value(T, V).\n";
    let said = fix("?- gap(9, 4, V).\nV = 5.\n", program).stderr;
    assert!(
        said.starts_with("p.pl:1: two parts") && said.contains("though a change at p.pl:"),
        "{said}"
    );
}

#[test]
fn a_clause_is_not_kept_from_another_that_it_cannot_overlap() {
    let program = "code([2, 3], shed).\ncode([5, N], vault) :- N > 7.\ncode([3, 4], attic).\n\
                   uses(Keys, Door) :- code(All, Door), subset(Keys, All).\n";
    let handout = "?- uses([3], D).\nD = shed ;\nD = attic.\n\n?- code([5, 9], D).\nD = vault.\n";
    let said = fix(handout, program).stderr;
    assert!(said.starts_with("p.pl:2: `N > 7` is asked about a variable"), "{said}");
}

#[test]
fn a_hint_does_not_wait_for_a_query_that_would_never_end() {
    let files = [
        ("h.txt", "?- near(a, c).\nfalse.\n"),
        ("p.pl", "near(a, b).\nnear(X, Y) :- near(Y, X).\n"),
    ];
    let said =
        run_among(&files, &["--check", "h.txt", "p.pl", "--why", "--time-limit", "600"], "").stdout;
    assert!(said.contains("it would never end") && said.contains("hint      p.pl:2:"), "{said}");
}

#[test]
fn a_sound_program_gets_no_patch() {
    let ran = fix(TOTAL, SOUND);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("passes already"), "{}", ran.stderr);
    assert_eq!(ran.status, Some(0));
}

#[test]
fn an_example_is_not_learnt_by_heart() {
    let handout = "?- capital(peru, C).\nC = lima.\n\n?- capital(chile, C).\nC = santiago.\n";
    let ran = fix(handout, "capital(chile, santiago).\ncapital(peru, cusco).\n");
    assert_eq!((&*ran.stdout, ran.status), ("", Some(1)));
    assert!(ran.stderr.contains("p.pl:2: ") && !ran.stderr.contains("p.pl:1"), "{}", ran.stderr);
}

#[test]
fn a_patch_has_the_bytes_of_the_file_which_stays_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let program = b"% r\xe9sum\xe9\r\ndouble(X, Y) :- Y = 2 * X. % caf\xe9\r\nlast.";
    std::fs::write(folder.path().join("p.pl"), program).unwrap();
    std::fs::write(folder.path().join("h.txt"), "?- double(4, Y).\nY = 8.\n").unwrap();
    let ran = hornbook().current_dir(&folder).args(["--fix", "h.txt", "p.pl"]).output().unwrap();
    let diff = b"--- p.pl\n+++ p.pl\n@@ -1,3 +1,3 @@\n % r\xe9sum\xe9\r\n\
        -double(X, Y) :- Y = 2 * X. % caf\xe9\r\n+double(X, Y) :- Y is 2 * X. % caf\xe9\r\n \
        last.\n\\ No newline at end of file\n";
    assert_eq!(ran.stdout.escape_ascii().to_string(), diff.escape_ascii().to_string());
    assert_eq!(std::fs::read(folder.path().join("p.pl")).unwrap(), program);
}

#[test]
fn a_repair_obeys_the_lines_of_a_handout() {
    let handout = "%% handout: 2\n%% given: g.pl\n\n?- double(Y).\nY = 8.\n";
    let files =
        [("h.txt", handout), ("g.pl", "n(4).\n"), ("p.pl", "double(Y) :- n(X), Y = 2 * X.\n")];
    let ran = run_among(&files, &["--fix", "h.txt", "p.pl"], "");
    assert!(ran.stdout.contains("+double(Y) :- n(X), Y is 2 * X."), "{}", ran.stderr);
    let ran = run_among(&files, &["--check", "h.txt", "p.pl", "--why"], "");
    assert!(ran.stdout.contains("p.pl:1: `=` is the wrong operation"), "{}", ran.stdout);
}

#[test]
fn a_hint_has_the_line_and_the_kind_but_not_the_change() {
    let program = SOUND.replace("Sum is", "Sum =");
    let files = [("h.txt", TOTAL), ("p.pl", &program)];
    let hinted = run_among(&files, &["--check", "h.txt", "p.pl", "--why"], "").stdout;
    assert!(
        hinted.contains("hint      p.pl:5: `=` is the wrong") && !hinted.contains("Sum is"),
        "{hinted}"
    );
    assert!(!run_among(&files, &["--check", "h.txt", "p.pl"], "").stdout.contains("hint"));
}

fn with_program(program: &str) -> (Session, MemoryHost) {
    let host = MemoryHost::new();
    let mut session = Session::with_host(host.clone());
    session.consult_text("p", program).unwrap();
    (session, host)
}

const PEERS: &str = "boss(al, bo).\nboss(al, cy).\npeer(A, B) :- boss(M, A), boss(M, B).\n";

#[test]
fn an_unmet_expectation_gets_a_change_that_meets_them_all() {
    let (mut session, host) = with_program(PEERS);
    assert_eq!(session.query("should(peer(bo, cy)), should(peer(cy, bo))").count(), 1);
    let mut answers = session.query("should_not(peer(bo, bo))");
    let pauses = std::iter::from_fn(|| (answers.step(20_000) == Ok(Step::Paused)).then_some(()));
    assert!(pauses.count() > 2);
    drop(answers);
    let [said] = &host.take_diagnostics()[..] else { panic!("one message is due") };
    assert_eq!(said.location().map(|(_, line, _)| line), Some(3));
    let edits = Vec::from_iter(said.fixes()[0].edits().map(|(_, text)| text));
    assert!(edits[0].contains("A \\= B") && said.help().unwrap().contains("all 3"), "{said:?}");
}

#[test]
fn an_expectation_changes_nothing_and_a_programs_own_should_wins() {
    let (mut session, _) = with_program(":- dynamic seen/1.\nsee(X) :- assertz(seen(X)).\n");
    assert_eq!(session.query("should(see(a)), \\+ seen(_)").flatten().count(), 1);
    let (mut session, _) = with_program("should(study).\n");
    assert_eq!(session.query("should(X), X == study").flatten().count(), 1);
}

#[test]
fn why_shows_a_proof_or_where_two_part() {
    let program = "in(X, [X|_]).\nin(X, [_|T]) :- in(X, T).\nok(L) :- in(a, L).\n";
    let said = |arguments: &[&str], input| run_among(&[("p.pl", program)], arguments, input).stderr;
    let proof = said(&["p.pl"], "ok([b, a]).\nwhy.\n");
    assert!(
        proof.contains("ok([b, a]) holds") && proof.contains("· · in(a, [a])  [p.pl:1]"),
        "{proof}"
    );
    for twice in [said(&["p.pl"], "ok([a, a]).\nwhy.\n"), said(&["p.pl", "--why"], "ok([a, a]).\n")]
    {
        assert!(twice.contains("p.pl:1: this clause proves in(a, [a, a])"), "{twice}");
        assert!(twice.contains("p.pl:2: this clause also proves"), "{twice}");
    }
    assert_eq!(said(&["p.pl", "--why"], "in(X, [a, b]).\n"), "");
}
