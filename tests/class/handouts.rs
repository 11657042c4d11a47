//! The `%%` lines, typed input, and `.plt` files.

use super::{assert_has, files, marked, scores, students};
use crate::common::run_among;

#[track_caller]
fn assert_scores(handout: &str, given: &[(&str, &str)], programs: &[(&str, &str)]) {
    for (program, wanted) in programs {
        let student = marked(handout, program, given);
        assert_eq!(scores(&student), *wanted, "{program}\n{student:#}");
    }
}

#[test]
fn points_are_shared_and_settings_hold_for_their_question() {
    let handout = "%% tolerance: 0.01\n?- f(X).\nX = 3.14.
%% question: fine\n?- f(X).\nX = 3.14.\n%% tolerance: 1.0e-9\n%% points: 2
?- f(X), Y is X * 1.0e20.\nX = 3.1415926535, Y = 3.1415926536e20.\n?- f(3).\nfalse.
%% question: coarse\n?- f(X).\nX = 3.15.\n?- f(X).\nX = 3.16.\n?- f(X).\nX = 3.\n";
    assert_scores(handout, &[], &[("f(3.14159265351).", "1 1.3333 1"), ("f(3.14).", "1 1.3333 1")]);
    assert_scores("%% points: 5\n?- p.\ntrue.\n?- q.\ntrue.\n", &[], &[("p.", "2.5")]);
}

#[test]
fn a_library_predicate_in_a_query_is_the_librarys() {
    let handout = "%% defines: rev/2\n%% given: checks
?- rev([1, 2], R), last(R, X).\nR = [2, 1], X = 1.
?- rev([1, 2], _R), maplist([L, X]>>call(last, L, X), [_R], Xs), msort(_R, S).\nXs = [1], S = [1, 2].
?- rev([1, 2], _R), ends_in(_R, 1).\ntrue.
?- last([a], X), assertz(seen(X)), was_seen(Y).\nX = Y, Y = a.
?- G = last([a, b], X), G, retract(seen(a)), current_predicate(rev/2).\nG = last([a, b], b), X = b.\n";
    let given = [("checks.pl", "ends_in(L, X) :- last(L, X).\nwas_seen(X) :- seen(X).")];
    let own = "last([X|_], X). msort(_, no). maplist(_, _, _) :- fail. rev([A, B], [B, C]) :- last([A, B], C).";
    let wrong = "last(_, 1). rev(L, L). ends_in(_, _). goal_expansion(ends_in(_, _), true).";
    assert_scores(handout, &given, &[(own, "1 1 1 1 1"), (wrong, "0 0 0 1 1")]);
    assert_scores("?- last([1, 2], X).\nX = 1.\n", &[], &[("last([X|_], X).", "1")]);
    let imported = ":- use_module(library(clpfd)). transpose(_, no). label(_). p.";
    assert_scores(
        "%% defines: p/0\n?- transpose([[1]], X), Y in 1..2, label([Y]), !.\nX = [[1]], Y = 1.\n",
        &[],
        &[(imported, "1")],
    );
}

#[test]
fn a_missing_predicate_is_not_taken_from_the_library() {
    let handout =
        "%% defines: last/2, final/2\n?- last([1, 2], X).\nX = 2.\n?- final([1], X).\nX = 1.\n";
    let student = marked(handout, "lats([X], X). other. final(L, X) :- last(L, X).", &[]);
    assert_eq!(scores(&student), "0 1");
    assert_eq!(student["note"], "last/2 is not defined (the nearest name is lats/2)");
    let module =
        ":- module(hw, [last/2, final/2]). last(L, X) :- append(_, [X], L). final([X], X).";
    assert_scores(handout, &[], &[(module, "1 1"), (":- use_module(library(lists)).", "0 0")]);
}

#[test]
fn given_files_replace_the_students_predicates() {
    let handout = "%% given: data/map.pl, words.txt
%% question: small\n?- next(a, X).\nX = b.\n?- findall(x, loaded, L).\nL = [x].
?- see('words.txt'), read(X), seen.\nX = word.
%% question: large\n%% given: large.pl\n?- next(a, X).\nX = c.
%% question: small again\n?- next(a, X).\nX = b.\n";
    let given = [
        ("data/map.pl", ":- op(700, xfx, to).\n:- assertz(loaded).\na to b.\n"),
        ("large.pl", "a to c.\n"),
        ("words.txt", "word.\n"),
    ];
    let programs = [
        "next(X, Y) :- X to Y.",
        ":- consult(map).\nnext(X, Y) :- X to Y.",
        ":- ['data/map.pl'].\na to z.\nnext(X, Y) :- X to Y.",
        ":- dynamic (to)/2, n/0.\n:- abolish((to)/2).\n:- assertz(a to z).\nnext(X, Y) :- \\+ n, X to Y.",
        ":- module(hw, [next/2]).\na to z.\nnext(X, Y) :- X to Y.",
    ];
    assert_scores(handout, &given, &programs.map(|program| (program, "3 1 1")));
    assert_has(
        marked(handout, programs[2], &given)["note"].as_str().unwrap(),
        "data/map.pl won over hw.pl for to/2",
    );

    let module = ":- module(hw, [p/1]).\n:- dynamic n/1.\nn(9).\np(X) :- retract(n(X)).";
    assert_scores(
        "%% given: n.pl\n?- p(X).\nX = 0.\n",
        &[("n.pl", ":- dynamic n/1.\nn(0).")],
        &[(module, "1")],
    );

    let extended = [
        ("h.txt", "%% handout: 2\n%% given: map.pl\n?- next(X).\nX = 1.\n"),
        ("map.pl", "at(1)."),
        ("class/ann/map.pl", "at(2). next(X) :- at(X)."),
    ];
    assert_eq!(students(&files(&extended), &["h.txt", "--class=class"])[0]["score"], 1);
}

#[test]
fn a_forbidden_call_fails_its_question_however_it_is_made() {
    let handout = "%% question: own\n%% forbid: sort/2, append/3, findall/3, !/0
?- order([], L).\nL = [].\n?- order([2, 1], L), sort(L, L), is_sorted(L).\nL = [1, 2].
%% given: checks.pl
%% question: free\n?- unique([1, 1], L).\nL = [1].\n";
    let right =
        ["msort(L, S)", "setof(X, member(X, L), S)", "_ = sort(a, b), predsort(compare, L, S)"];
    let wrong = [
        "sort(L, S)",
        "call(sort, L, S)",
        "G =.. [sort, L, S], G",
        "atom_concat(so, rt, Name), maplist(Name, [L], [S])",
        "G = (sort(L, S), true), catch(G, _, msort(L, S))",
        "system:sort(L, S)",
        "M = lists, M:append(L, [], K), msort(K, S)",
        "G = findall(X, member(X, L), K), call(G), msort(K, S)",
        "unique(L, S)",
        "msort(L, S), !",
        "( L == never -> sort(L, S) ; msort(L, S) )",
    ];
    let program = |body| {
        format!(
            "order([], []).\norder([H|T], S) :- L = [H|T], {body}.\nunique(L, S) :- sort(L, S).\n"
        )
    };
    let given = [("checks.pl", "is_sorted(L) :- sort(L, L).")];
    right.iter().for_each(|body| assert_scores(handout, &given, &[(&program(body), "2 1")]));
    wrong.iter().for_each(|body| assert_scores(handout, &given, &[(&program(body), "0 1")]));
    let own = program(&"append(L, [], K), msort(K, S)") + "append(L, [], L).";
    assert_scores(handout, &given, &[(&own, "2 1")]);
    assert_eq!(
        marked(handout, &program(&wrong[2]), &given)["note"],
        "own: it calls sort/2, which is forbidden"
    );
}

#[test]
fn typed_lines_are_the_input_of_their_own_query() {
    let handout = "?- greet.\nName?\n|: ann.\nHello, ann\ntrue.
?- greet.\n|: bo.\n|: never read.\nName? Hello, bo\ntrue.
?- read_line_to_string(user_input, L), read(X).\n|: a line\nL = \"a line\",\nX = end_of_file.\n";
    let greet = "greet :- write('Name? '), read(N), format('Hello, ~w~n', [N]).";
    assert_scores(
        handout,
        &[],
        &[(greet, "1 1 1"), ("greet :- read(_), writeln('Hello, ann').", "0 0 1")],
    );
}

#[test]
fn the_new_lines_count_only_in_version_2() {
    let handout = "%% points: 5\n%% forbid: sort/2\n?- p.\ntrue.\n";
    let all = [("h.txt", handout), ("a.pl", "p :- sort([], _).")];
    let ran = run_among(&all, &["--check", "h.txt", "a.pl", "--format=csv"], "");
    assert_eq!(ran.stdout, "file,passed,total\na.pl,1,1\n");
    assert_has(&ran.stderr, "h.txt:1: warning: lines such as `%% points: 5` count only if");
}

#[test]
fn a_slip_in_a_line_is_named() {
    for (line, says, status) in [
        (
            "%% ponts: 3",
            "h.txt:2: warning: `%% ponts: 3` has no effect; did you mean `%% points: ...`?",
            0,
        ),
        ("%% points 3", "did you mean `%% points: ...`?", 0),
        ("% hidden", "did you mean `%% hidden`?", 0),
        ("%% forbidden: sort/2", "did you mean `%% forbid: ...`?", 0),
        ("%% forbid: srot/2", "srot is forbidden here, but no library has that name", 0),
        ("%% Hints: none", "", 0),
        ("%% Given a list, find its last element.", "", 0),
        (" %%Points :\u{a0}2.5 % why not", "", 0),
        ("%% forbid: (is)/2, '='/2 foldl/4, \\+/1.", "", 0),
        ("%% points: 2,5", "h.txt:2: `points:` takes a number such as 3 or 2.5", 2),
        ("%% defines: last", "h.txt:2: `defines:` takes a list", 2),
        ("%% given: gone.pl", "h.txt gives gone.pl: ", 2),
        ("%% question: a\n%% question: b", "h.txt:2: the question a has no queries", 2),
        ("%% question: a\n%% question: a", "h.txt:3: line 2 has a question called a too", 2),
    ] {
        let handout = format!("%% handout: 2\n{line}\n?- true.\ntrue.\n");
        let ran = run_among(&[("h.txt", &handout)], &["--check", "h.txt"], "");
        assert_has(&ran.stderr, says);
        assert_eq!(
            (ran.status, ran.stderr.is_empty()),
            (Some(status), says.is_empty()),
            "{line}: {}",
            ran.stderr
        );
    }
}

#[test]
fn the_student_copy_has_nothing_of_a_hidden_question() {
    let (first, last) =
        ("%% handout: 2\nProse.\n%% question: a\n?- p.\ntrue.\n", "%% question: c\n?- r.\ntrue.\n");
    let hidden = "%% question: b\n%% given: secret.pl\n?- q.\ntrue.\n%% hidden\n";
    let copy = |text: &str| run_among(&[("h.txt", text)], &["--student-copy", "h.txt"], "");
    let handout = [first, hidden, last].concat();
    assert_eq!(copy(&handout).stdout, [first, last].concat());
    for slip in [handout.replace("hidden", "hiden"), handout.replace("%% handout: 2", "")] {
        let ran = copy(&slip);
        assert_has(&ran.stderr, "could give a hidden question away");
        assert_eq!((&*ran.stdout, ran.status), ("", Some(2)));
    }
}

const TESTS: &str = ":- consult(hw).
:- begin_tests(sums, [setup(assertz(user:is_ready))]).
example([1, 2], 3).
test(empty, true(X == 0)) :- is_ready, total([], X).
test(each, [forall(example(L, N)), X == N]) :- total(L, X).
test(later, blocked(unwritten)) :- fail.
test(none, fail) :- total(a, _).
test(all, all(X == [1])) :- total([1], X), last([0, X], X).
:- end_tests(sums).
:- run_tests, halt.
";

#[test]
fn a_plt_file_gives_a_point_for_each_test() {
    let right = "total([], 0). total([H|T], N) :- total(T, M), N is H + M.";
    let class = [
        ("class/ann/hw.pl", right),
        ("class/ben/other.pl", "total(L, 0) :- is_list(L)."),
        ("class/cyd/hw.pl", &format!("{right} last([X|_], X).")),
        ("class/dee/hw.pl", "total(_, _) :- \\+ current_test(_, _, _, _, _), throw(unseen)."),
    ];
    let all = |tests: &str| {
        students(&files(&[&class[..], &[("h.plt", tests)]].concat()), &["h.plt", "--class=class"])
    };
    let rows = all(TESTS);
    assert_eq!(
        Vec::from_iter(rows.iter().map(scores)),
        ["1 1 1 1", "1 0 1 0", "1 1 1 0", "0 0 0 0"]
    );
    assert_eq!(
        (&rows[1]["note"], &rows[1]["questions"][1]["name"]),
        (&"".into(), &"sums:each".into())
    );
    assert_eq!(rows[1]["questions"][1]["queries"][0]["got"], "0\nin place of 3");
    assert_has(rows[3]["questions"][0]["queries"][0]["got"].as_str().unwrap(), "unseen");

    let tests =
        TESTS.replace("test(none", "%% question: secret\n%% hidden\n%% points: 4\ntest(none");
    let tests = format!("%% handout: 2\n%% defines: total/2\n{tests}");
    assert_eq!(
        Vec::from_iter(all(&tests).iter().map(scores)),
        ["1 1 4", "1 0 2", "1 1 4", "0 0 0"]
    );
    let copy = run_among(&[("h.plt", &tests)], &["--student-copy", "h.plt"], "").stdout;
    assert!(copy.ends_with(":- fail.\n:- end_tests(sums).\n"), "{copy}");
}
