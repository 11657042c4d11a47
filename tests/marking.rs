//! `--check`, `--record` and `--sandbox`.

use crate::common::{folder_with, run_among, run_in};

const FAMILY: &str = "parent(tom, bob). parent(tom, liz). parent(bob, ann).\n";

/// Checks one program, and gives its marks as `passed,total`.
fn marks(handout: &str, program: &str, options: &[&str]) -> String {
    let arguments = [&["--check", "h.txt", "a.pl", "--format", "csv"], options].concat();
    let ran = run_among(&[("h.txt", handout), ("a.pl", program)], &arguments, "");
    let marks = ran.stdout.strip_prefix("file,passed,total\na.pl,").expect(&ran.stderr).trim();
    let is_full = marks.split_once(',').is_some_and(|(passed, total)| passed == total);
    assert_eq!(ran.status, Some(i32::from(!is_full)));
    marks.to_owned()
}

#[test]
fn a_handout_is_read_as_it_was_pasted() {
    let handout = "Exercise 1. Don't forget the base case (see \"notes\".\r
  ?- parent( tom,X ).   % who?\r
  X=bob ;   % the elder\r
  X  =  'liz' ; \r
  false.  % that's all\r
         % there is\r
Here X = ann, and that isn't an answer.\r
12 ?- parent(A, B),
|    parent(B, C).
C = ann, A = tom,
B = bob.

[debug]  ?- parent(tom, _).
true .
| ?- parent(ann, X). false.
?- member(X, [1, 2, 3]).
X = 1 ; X = 2 ;
member(X, [_|T]) :- member(X, T).
?- X = 1.
X = 1.
X = Y means that they unify.
?- X = 2.
X = 2.

member(X, [X|_]).
?- X = \"50% ; done. \".
X = \"50% ; done. \"
?- halt.
?- ";
    assert_eq!(marks(handout, FAMILY, &[]), "8,8");
    assert_eq!(marks(handout, "parent(tom, bob).", &[]), "6,8");
}

#[test]
fn answers_are_compared_as_terms() {
    let program = ":- use_module(library(clpfd)). :- op(700, xfx, likes).";
    let right = [
        "X = f(Y, _, Z), Y = Z.\nX = f(Y, _G12, Y), Z = Y.",
        "length(L, 2).\nL = [_123, _456].",
        "X = 1, Y = 1.\nX = 1,\nY = 1.",
        "X = likes(a, b).\nX = (a likes b).",
        "X = [a|[b]].\nX = [a,b] ;\nfalse.",
        "numlist(1, 20, L).\nL = [1, 2, 3, 4, 5, 6, 7, 8, 9|...].",
        "X = [f(g(1), 2), [a, b]].\nX = [f(..., ...), [...|...]].",
        "X #> 1, X #< 5, dif(Y, a).\ndif(Y, a),\nX in 2..4.",
        "X mod 3 #= Y.\nX mod 3#=Y,\nY in 0..2.",
        "term_to_atom(f(X, Y, X), A).\nA = 'f(_4362,_4364,_4362)'.",
        "X = f(X).\nX = f(X).",
        "_Hidden = 1, X = 2.\nX = 2.",
        "repeat.\ntrue ;\ntrue .",
        "X is Y + 1.\nERROR: Arguments are not sufficiently instantiated\nERROR: In: ...",
        "write('It''s (1'), nl, X = 1.\nIt's  (1   % output\nX = 1.",
        "write('X = 2.'), X = 1.\nX = 2.\nX = 1.",
        "member(X, [a, b]), write(X).\na\nX = a ;\nb\nX = b.",
        "write(debugging), X = 1.\nX = 1.",
    ];
    let wrong = [
        "length(L, 2).\nL = [_1, _1].",
        "L = [A, A].\nL = [_1, _2].",
        "X = 1.\nX = 1.0.",
        "X = a_1.\nX = a_2.",
        "X = \"a\".\nX = a.",
        "X = 1, Y = 2.\nX = 1.",
        "X = 1.\ntrue.",
        "member(X, [1, 1]).\nX = 1.",
        "member(X, [1]).\nX = 1 ;\nX = 2.",
        "member(X, [1, 2]).\nX = 2 ;\nX = 1.",
        "member(X, [1, 2]).\nX = 2 .",
        "between(1, inf, X).\nX = 1.",
        "true.\nfalse.",
        "fail.\ntrue .",
        "numlist(2, 20, L).\nL = [1, 2|...].",
        "X #> 1.\nX in 1..sup.",
        "dif(X, a).\ntrue.",
        "nothing(1).\nfalse.",
        "nothing(1).\nERROR: Type error",
        "(X = 1 ; throw(oops)).\nX = 1.",
        "write(bye).\nhello\ntrue.",
        "true.\nhello\ntrue.",
        "write('X = 1.'), nl, var(X).\nX = 1.",
    ];
    let handout =
        |cases: &[&str]| cases.iter().map(|case| format!("?- {case}\n\n")).collect::<String>();
    for (cases, passed) in [(&right[..], right.len()), (&wrong[..], 0)] {
        assert_eq!(marks(&handout(cases), program, &[]), format!("{passed},{}", cases.len()));
    }
}

#[test]
fn any_order_still_counts_the_answers() {
    let handout = "?- p(X).\nX = 1 ;\nX = 2.\n?- p(X).\nX = 1 .\n";
    assert_eq!(marks(handout, "p(2). p(1).", &[]), "0,2");
    assert_eq!(marks(handout, "p(2). p(1).", &["--any-order"]), "2,2");
    assert_eq!(marks(handout, "p(2). p(1). p(1).", &["--any-order"]), "1,2");
    assert_eq!(marks(handout, "p(2). p(2).", &["--any-order"]), "0,2");
}

#[test]
fn exact_compares_text_and_choice_points() {
    let exact = |handout| marks(handout, "", &["--exact"]);
    assert_eq!(exact("?- write(f(_, _)).\nf(_G1,_G2)  \ntrue ;\nfalse.\n%% a note\n"), "1,1");
    assert_eq!(exact("?- write(f(_, _)).\nf(_12,_12)\ntrue.\n"), "0,1");
    assert_eq!(exact("?- X = 1 ; fail.\nX = 1.\n"), "0,1");
    assert_eq!(exact("?- X = [a, b].\nX = [a,b].\n"), "0,1");
    assert_eq!(exact("?- write(a).\ntrue.\n"), "0,1");
    let swapped = "?- X = 1, Y = 2.\nY = 2,\nX = 1.\n";
    assert_eq!(exact(&format!("{swapped}%% any-order\n{swapped}")), "1,2");
}

#[test]
fn a_runaway_costs_only_its_own_mark() {
    let handout = "?- assertz(kept).\ntrue.\n?- p.\ntrue.\n?- kept, fine.\ntrue.\n";
    let runaways = [
        ("p :- p.", "did not end within 1 s"),
        ("p :- catch(q, _, true). q :- q.", "did not end"),
        ("p :- setup_call_cleanup(true, q, q). q :- q.", "did not end"),
        ("p :- p, fine.", "limit"),
        ("p :- halt.", "it called halt"),
        ("p :- tell(user), with_output_to(string(_), halt(3)).", "it called halt"),
        ("p :- format('~*c', [100000, 0'x]), p.", "stopped"),
        ("p :- read(X), X == stop.", "false."),
        ("p :- (.", "a.pl:2:"),
        (":- repeat, fail.", "loading   it did not end"),
        (":- initialization(halt).", "loading   it called halt"),
    ];
    for (program, says) in runaways {
        let files = [("h.txt", handout), ("a.pl", &format!("fine.\n{program}\n"))];
        let arguments = ["--check", "h.txt", "a.pl", "--time-limit=1", "--stack-limit=1m"];
        let shown = run_among(&files, &arguments, "").stdout;
        assert!(shown.contains("│ a.pl ┆      2 ┆     3 │"), "{program}\n{shown}");
        assert!(shown.contains(says) && shown.len() < 5000, "{program}\n{shown}");
    }
}

#[test]
fn a_program_that_fills_memory_is_started_again() {
    let handout = "?- assertz(kept).\ntrue.\n?- p.\ntrue.\n?- kept.\ntrue.\n";
    let program = "p :- numlist(1, 10000, L), repeat, assertz(big(L)), fail.";
    assert_eq!(marks(handout, program, &["--stack-limit=8m", "--time-limit=100"]), "2,3");
}

#[test]
fn the_report_has_a_row_and_a_first_difference_for_each_file() {
    let files = [
        ("h.txt", "?- parent(tom, X).\nX = bob ;\nX = liz.\n\n?- parent(bob, ann).\ntrue.\n"),
        ("good.pl", FAMILY),
        ("=1+1,x.txt", "parent(tom, ann) :- write('\\e[2J')."),
    ];
    let names = ["--check", "h.txt", "good.pl", "=1+1,x.txt"];
    let table = "\
┌────────────┬────────┬───────┐
│ file       ┆ passed ┆ total │
╞════════════╪════════╪═══════╡
│ good.pl    ┆      2 ┆     2 │
│ =1+1,x.txt ┆      0 ┆     2 │
└────────────┴────────┴───────┘

=1+1,x.txt differs at h.txt:1 (and at 5)
  query     parent(tom, X).
  expected  X = bob ;
            X = liz.
  got       ?[2J
            X = ann.
";
    assert_eq!(run_among(&files, &names, "").stdout, table);
    let csv = run_among(&files, &[&names[..], &["--format=csv"]].concat(), "");
    assert_eq!(csv.stdout, "file,passed,total\ngood.pl,2,2\n\"'=1+1,x.txt\",0,2\n");
    assert_eq!((csv.stderr.as_str(), csv.status), ("", Some(1)));
}

#[test]
fn a_bad_handout_or_option_is_named() {
    for (handout, option, says, status) in [
        ("Prose.\n?- p(X).\n\nMore prose.", "-q", "h.txt:2: no answer", 2),
        ("?- p(X)\n?- q.\ntrue.", "-q", "h.txt:1: this query has no full stop", 2),
        ("p(1).", "-q", "h.txt has no line that starts with `?- `", 2),
        ("", "--format=prolog", "--format csv", 1),
        ("", "--time-limit=0", "seconds", 1),
        ("", "--query=p", "--query", 1),
        ("", "missing.pl", "missing.pl does not exist", 1),
    ] {
        let ran = run_among(&[("h.txt", handout)], &["--check", "h.txt", option], "");
        assert!(ran.stderr.contains(says), "{}", ran.stderr);
        assert_eq!((ran.stdout.as_str(), ran.status), ("", Some(status)));
    }
    assert!(run_among(&[], &["--any-order"], "").stderr.contains("--check"));
}

#[test]
fn record_fills_in_answers_and_keeps_the_rest() {
    let before = "Try these.\n?- parent(tom, X).\nThen:\n?- parent(bob, X).\nX=ann. % kept\n\
        ?- parent(X, _).\nX = old .\nProse.\n?- between(1, inf, X).\n?- halt(1).\n\
        ?- X is 1/0.\n?- write(hi), fail.";
    let folder = folder_with(&[("h.txt", before), ("model.pl", FAMILY)]);
    let ran = run_in(&folder, &["--check", "h.txt", "model.pl", "--record", "--limit=3"]);
    assert_eq!(ran.stderr, "h.txt:10: not recorded: it called halt\n");
    assert_eq!((ran.stdout.as_str(), ran.status), ("h.txt: recorded 5 of 7 queries\n", Some(1)));
    let after = std::fs::read_to_string(folder.path().join("h.txt")).unwrap();
    let (start, end) = after.split_once("ERROR: ").unwrap();
    assert_eq!(
        start,
        "Try these.\n?- parent(tom, X).\nX = bob ;\nX = liz.\nThen:\n?- parent(bob, X).\n\
        X=ann. % kept\n?- parent(X, _).\nX = tom .\nProse.\n?- between(1, inf, X).\nX = 1 ;\n\
        X = 2 ;\nX = 3 .\n?- halt(1).\n?- X is 1/0.\n"
    );
    assert!(end.ends_with("\n?- write(hi), fail.\nhi\nfalse.\n"), "{end}");
    assert_eq!(marks(&after.replace("?- halt(1).\n", ""), FAMILY, &[]), "6,6");

    let folder = folder_with(&[("h.txt", "?- X = 1 ; fail.\nold\n\n%% note\n?- true.\n")]);
    assert_eq!(run_in(&folder, &["--record", "--exact", "h.txt"]).status, Some(0));
    let after = std::fs::read_to_string(folder.path().join("h.txt")).unwrap();
    assert_eq!(after, "?- X = 1 ; fail.\nX = 1 ;\nfalse.\n\n%% note\n?- true.\ntrue.\n");
}

#[test]
fn the_sandbox_allows_only_reading_beside_the_program() {
    let files = [
        ("ann/a.pl", ":- ensure_loaded(lib/helper).\n"),
        ("ann/lib/helper.pl", "helped.\n"),
        ("ann/data.txt", "datum.\n"),
        ("anna/secret.pl", "secret.\n"),
    ];
    let folder = folder_with(&files);
    let mut refused = vec![
        "open('new.txt', write, _)",
        "open('data.txt', append, _)",
        "open('data.txt', update, _)",
        "tell('new.txt')",
        "delete_file('data.txt')",
        "rename_file('data.txt', 'new.txt')",
        "make_directory(new)",
        "delete_directory(lib)",
        "copy_file('data.txt', 'new.txt')",
        "tmp_file(a, _)",
        "see('../anna/secret.pl')",
        "open('lib/../../anna/secret.pl', read, _)",
        "open('../anna/missing.pl', read, _)",
        "consult('../anna/secret')",
        "size_file('../anna/secret.pl', _)",
        "time_file('../anna/secret.pl', _)",
        "directory_files('..', _)",
        "working_directory(_, '..')",
        "shell('echo > new.txt')",
        "getenv('PATH', _)",
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../anna", folder.path().join("ann/link")).unwrap();
    if cfg!(unix) {
        refused.extend(["see('link/secret.pl')", "see('link/../anna/secret.pl')", "[link/secret]"]);
    }
    let allowed = [
        "helped",
        "see('lib/../data.txt'), read(datum), seen",
        "use_module(library(clpfd))",
        "catch((see('missing.txt'), fail), error(existence_error(_, _), _), true)",
        "\\+ exists_file('../anna/secret.pl'), \\+ exists_directory('../anna')",
        "\\+ access_file('data.txt', write), \\+ access_file('../anna/secret.pl', read)",
    ];
    let refusal =
        |goal| format!("catch(({goal}, fail), error(permission_error(_, _, _), _), true)");
    let goals: Vec<String> = refused.iter().map(refusal).chain(allowed.map(String::from)).collect();

    let handout: String = goals.iter().map(|goal| format!("?- {goal}.\ntrue.\n")).collect();
    std::fs::write(folder.path().join("h.txt"), handout).unwrap();
    let ran = run_in(&folder, &["--check", "h.txt", "ann/a.pl"]);
    assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
    let arguments = goals.iter().flat_map(|goal| ["-g", goal]);
    let arguments: Vec<&str> = ["--sandbox", "a.pl"].into_iter().chain(arguments).collect();
    let ran = run_in(folder.path().join("ann"), &arguments);
    assert_eq!((ran.stderr.as_str(), ran.status), ("", Some(0)));

    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    assert!(!folder.path().join("ann/new.txt").exists());
    assert_eq!(marks("?- tell(out), told.\ntrue.", "", &["--no-sandbox"]), "1,1");
}
