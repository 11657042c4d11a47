//! Snapshots of what Hornbook says about each program in `tests/mistakes`, and of
//! traces, drawings and `--lint`.
//!
//! A program's opening comments, `% ?- Query`, are typed after it is loaded. After changing a
//! message, run the test with `INSTA_UPDATE=always` and read the difference.

use std::path::Path;

use hornbook::host::Clock;
use hornbook::session::Settings;
use hornbook::{MemoryHost, Session, Step};

use crate::common::run_among;

#[test]
fn each_mistake_gets_its_message() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes");
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    let session = |name: &String| {
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        let queries: String = text
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.strip_prefix("% ?- ")?)))
            .collect();
        let ran = crate::common::run_with_input(
            crate::common::hornbook().current_dir(&folder).args([
                "--why",
                "--stack-limit=8m",
                name,
            ]),
            &queries,
        );
        format!("=== {name}\n{}{}", ran.stderr, ran.stdout.replace("\n\n", "\n"))
    };
    insta::assert_snapshot!(names.iter().map(session).collect::<Vec<_>>().join("\n"));
}

#[test]
fn one_oversized_request_is_not_blamed_on_a_recursion() {
    let limits = include_str!("../docs/limits.md");
    let documented =
        limits.split('`').filter(|code| code.contains("**") || code.contains("length(L"));
    let others =
        ["X is 1 << (1 << 50)", "functor(_, f, 100000000000)", "tab(100000000000)", "deep(99)"];
    let program =
        "deep(N) :- ( N =:= 0 -> _ is 7 ** (N + 10 ** 12) ; M is N - 1, deep(M), M > 0 ).";
    for goal in documented.chain(others) {
        let said = run_among(&[("p.pl", program)], &["p.pl", "-g", goal, "-t", "halt"], "").stderr;
        assert!(said.contains("too large to store") && !said.contains("recursion"), "{said}");
    }
}

const FAMILY: &str = r"parent(tom, bob).
parent(tom, liz).
parent(bob, ann).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Z) :- parent(X, Y), ancestor(Y, Z).
larger(X, Y, X) :- X >= Y, !.
larger(_, Y, Y).
childless(X) :- parent(_, X), \+ parent(X, _).
children(X, All) :- findall(Y, parent(X, Y), All).
size(X, Size) :- ( X > 9 -> Size = big ; Size = small ).
risky(X) :- catch(X is 1 / 0, _, X = none).
partly :- parent(tom, _), !, trace, parent(bob, _), notrace, parent(_, liz).
:- dynamic seen/1.
seen(a).
seen(b).
nat(0).
nat(s(N)) :- nat(N).
greeting --> [hi], name.
name --> [ann].
";

/// What these queries write to both streams, each after the query itself.
fn transcript(queries: &[&str]) -> String {
    let run = |query: &&str| {
        let ran = run_among(&[("family.pl", FAMILY)], &["family.pl"], query);
        format!("?- {query}\n{}{}", ran.stderr, ran.stdout.replace("\n\n", "\n"))
    };
    without_numbers(&queries.iter().map(run).collect::<Vec<_>>().join("\n"))
}

/// Turns each `_123` into `_G`, since the number depends on the compiler.
fn without_numbers(text: &str) -> String {
    let mut pieces = text.split('_');
    let mut result = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_variable = rest != piece && !result.ends_with(char::is_alphanumeric);
        result += &if is_variable { format!("_G{rest}") } else { format!("_{piece}") };
    }
    result
}

#[test]
fn the_tracer_shows_each_port() {
    insta::assert_snapshot!(transcript(&[
        "trace, ancestor(bob, Who).",
        "trace. larger(1, 2, M). notrace. larger(1, 2, M).",
        "trace, childless(X), !.",
        "trace, children(tom, All), maplist(seen, [b]).",
        "trace, size(3, Size), risky(X).",
        "trace, phrase(greeting, Words).",
        "partly, \\+ tracing.",
        "visible([-all, +exit]), trace, seen(X).",
        "spy(larger). debugging. seen(a), larger(2, 1, M). nospy(larger/3). larger(2, 1, M).",
        "X is 7 ** 50000, trace, larger(X, 1, _), fail.",
        "spy(largest).",
    ]));
}

#[test]
fn searches_and_proofs_are_drawn() {
    insta::assert_snapshot!(transcript(&[
        "search_tree(ancestor(bob, Who)).",
        "search_tree((seen(X), larger(2, 1, M), !)).",
        "search_tree(childless(X)).",
        "search_tree((children(tom, All), risky(X))).",
        "search_tree(nat(N), [max_nodes(8)]).",
        "search_tree(size(_, Size)).",
        "search_tree(true, [depth(2)]).",
        "proof(ancestor(tom, ann)).",
        "proof((childless(X), seen(a))).",
        "proof(nat(s(s(s(0)))), [max_nodes(2)]).",
        "proof(seen(c)).",
    ]));
}

#[test]
fn a_drawing_is_saved_as_svg() {
    let query = "search_tree((member(X, [1, 2]), 1 < X, larger(X, 0, _)), [file('tree.svg')]), \
                 read_file_to_string('tree.svg', _Text, []), write(_Text), halt";
    insta::assert_snapshot!(run_among(&[("f.pl", FAMILY)], &["f.pl", "-g", query], "").stdout);
}

#[test]
fn a_programs_own_predicates_win_silently() {
    let program = "proof(mine).\nsearch_tree(mine).\nwhy(mine).\n";
    let query = "proof(A), search_tree(A), why(A)";
    let ran = run_among(&[("own.pl", program)], &["own.pl", "--query", query], "");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("A = mine.\n", ""));
}

#[test]
fn why_repeats_no_effect() {
    insta::assert_snapshot!(transcript(&[
        "assertz(seen(c)), fail. why. findall(X, seen(X), All).",
        "seen(X), retract(seen(X)), X == c. why.",
        "parent(ann, X), assertz(seen(X)). why.",
        "why((catch(maplist(assertz, [seen(c)]), _, true), fail)), findall(X, seen(X), All).",
        "why(phrase(([], {assertz(seen(c))}), [a])), findall(X, seen(X), All).",
        "why((between(1, 150000, X), X < 0, assertz(seen(X)))).",
        "read(X), X == yes. no. why. true.",
        "why((write(user_error, twice), fail)), why((halt, fail)).",
        "why((X is random(9), X > 9)), why((why(fail), halt)), why((consult(family), fail)).",
        "nb_setval(k, c(0)), why((nb_getval(k, C), nb_setarg(1, C, 9), fail)), nb_getval(k, Now).",
        "why((aggregate_all(count, parent(_, _), N), N > 3)).",
        "seen(c). why. why. seen(b). why.",
    ]));
}

const RECURSIONS: &str = "\
up(N, N) :- !.
up(I, N) :- J is I + 1, up(J, N).
thrown(Height, _) :- Height < 0, !.
thrown(Height, Speed) :- Next is Height + Speed, Slower is Speed - 1, thrown(Next, Slower).
:- dynamic count/1.
count(0).
tick :- retract(count(N)), M is N + 1, assertz(count(M)), M >= 500, !.
tick :- tick.
roll :- random(500) =:= 0, !.
roll :- roll.
nat(0).
nat(N) :- nat(M), N is M + 1.
:- table link/2.
link(X, Y) :- link(Y, X).
link(a, b).
ones(1).
ones(X) :- ones(X).
left(X) :- left(X), nat(X).
grow(List) :- grow([x|List]).
size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.
spin :- spin.
late :- up(0, 20000), spin.
";

#[test]
fn a_query_that_ends_is_not_stopped() {
    for query in [
        "up(0, 20000)",
        "up(-20000, 0)",
        "N is 10 ** 20, M is N + 20000, up(N, M)",
        "thrown(1, 9000)",
        "tick",
        "roll",
        "nat(N), N > 30",
        "link(b, a)",
        "call_nth(ones(_), 100)",
        "repeat, random(500) =:= 0",
        "catch(left(_), error(resource_error(_), _), true)",
        "catch(grow([]), error(resource_error(_), _), true)",
        "call_with_inference_limit(spin, 1000, inference_limit_exceeded)",
    ] {
        let arguments = ["r.pl", "--why", "--stack-limit=8m", "-g", query, "-t", "halt"];
        let ran = run_among(&[("r.pl", RECURSIONS)], &arguments, "");
        assert_eq!((ran.status, &*ran.stderr), (Some(0), ""), "{query}");
    }
}

#[test]
fn a_loop_is_stopped_however_late_it_starts() {
    let ran = run_among(&[("r.pl", RECURSIONS)], &["r.pl", "--why", "--query", "late"], "");
    assert_eq!(ran.status, Some(2));
    assert!(ran.stderr.contains("spin/0 calls itself here"), "{}", ran.stderr);
}

#[test]
fn an_overflow_says_how_the_arguments_change() {
    let queries = "left(a). grow([]). numlist(1, 300000, List), size(List, _). up(0, 3).";
    let ran = run_among(&[("r.pl", RECURSIONS)], &["r.pl", "--stack-limit=8m"], queries);
    insta::assert_snapshot!(ran.stderr + ran.stdout.trim_start());
}

#[test]
fn observed_code_gives_the_same_answers() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    for name in
        ["core/database", "core/grammar", "core/higher-order", "core/solutions", "engine/compiler"]
    {
        let text = std::fs::read_to_string(golden.join(name).with_extension("txt")).unwrap();
        let queries: String = text
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.strip_prefix("?- ")?)))
            .collect();
        let answers = |first: &str| {
            let mut command = crate::common::hornbook();
            command.arg(golden.join(name)).args(["-g", first]);
            without_numbers(&crate::common::run_with_input(&mut command, &queries).stdout)
        };
        let plain = answers("true");
        assert!(plain.len() > 200, "{name}");
        assert_eq!(answers("visible(-all), trace"), plain, "{name}");
    }
}

const FLAWED: &str = "\
:- op(700, xfx, likes), shell('touch ran').
:- initialization(start).
:- if(halt(7)).
ann likes tea.
:- endif.
stock(3).
sell :- retract(stock(N)), N is N - 1, asertz(stock(N)).
pay(Hours, Pay) :- Pay is hours * Rate, Rate = Hours.
half(X, Y) :- Y is Z / 2, Z = X.
broken(X :- true.
uses_broken :- broken(1).
";

#[test]
fn lint_reports_without_running() {
    let lint = |arguments: &[&str]| run_among(&[("flawed.pl", FLAWED)], arguments, "");
    let (text, json) =
        (lint(&["--lint", "flawed.pl"]), lint(&["--lint", "flawed.pl", "--format", "json"]));
    assert_eq!(
        (text.status, &*text.stdout, json.status, &*json.stderr),
        (Some(1), "", Some(1), "")
    );
    insta::assert_snapshot!(text.stderr + &json.stdout.replace("},{\"code", "},\n{\"code"));
}

#[test]
fn a_predicate_that_may_yet_be_defined_gets_no_warning() {
    for program in [
        "p :- later.",
        "p :- last([a], _), sumlist([], _).",
        ":- dynamic q/0.\np :- q.",
        "p :- assertz(q(1)), q(_).",
        "p(Fact) :- assertz(Fact), q.",
        "p :- consult(more), q.",
        "p :- catch(q, _, true).",
        "p :- current_predicate(q/0), q.",
        "p :- q.\nask(Goal, Body) :- clause(Goal, Body).",
        ":- set_prolog_flag(unknown, fail).\np :- q.",
        "term_expansion(make_q, q).\nmake_q.\np :- q.",
        ":- begin_tests(t).\ntest(a) :- h.\ntest(b, [true]) :- h.\ntest(c) :- h.\nh.\n:- end_tests(t).",
    ] {
        let files = [("first.pl", program), ("second.pl", "later.")];
        for arguments in [["first.pl", "second.pl", "-q"], ["--lint", "first.pl", "second.pl"]] {
            let ran = run_among(&files, &arguments, "");
            assert_eq!((ran.status, &*ran.stderr), (Some(0), ""), "{program} {arguments:?}");
        }
    }
}

#[test]
fn an_sld_tree_shows_resolvents_and_saves_by_its_ending() {
    let save = |name| {
        format!(
            "sld_tree(larger(2, 1, M), [file('{name}')]), read_file_to_string('{name}', _T, []), write(_T), nl, fail.\n"
        )
    };
    let input =
        "sld_tree(ancestor(bob, Who)).\nsld_tree((larger(2, 1, M), ( M > 5 -> fail ; true ))).\n"
            .to_owned()
            + &save("t.dot")
            + &save("t.tex")
            + "proof(parent(tom, bob), [file('t.png')]).\n";
    let ran = run_among(&[("p.pl", FAMILY)], &["p.pl"], &input);
    insta::assert_snapshot!(ran.stdout + &ran.stderr);
}

#[test]
fn lint_follows_a_variable_into_a_call_and_sees_a_free_one() {
    let program = "double(X, Y) :- Y is X * 2.\nn(4, a).\ncost(C) :- double(P, C), n(P, _).\n\
        fine(C) :- n(P, _), double(P, C).\nall(L) :- setof(X, n(X, _), L).\n";
    insta::assert_snapshot!(run_among(&[("p.pl", program)], &["--lint", "p.pl"], "").stderr);
}

#[test]
fn lint_follows_each_way_of_loading_a_file() {
    for load in ["consult", "reconsult", "ensure_loaded", "include"] {
        let main = format!(":- {load}(part).\nb :- a.\n");
        let ran = run_among(&[("main.pl", &main), ("part.pl", "a.\n")], &["--lint", "main.pl"], "");
        assert_eq!((ran.status, &*ran.stderr), (Some(0), ""), "{load}");
    }
}

#[test]
fn a_drawing_has_the_names_of_a_scripts_variables() {
    let arguments = ["p.pl", "-g", "sld_tree(parent(bob, Who))", "-t", "halt"];
    let drawn = run_among(&[("p.pl", FAMILY)], &arguments, "").stdout;
    assert!(drawn.starts_with("parent(bob, Who)") && drawn.contains("Who = ann"), "{drawn}");
}

const PARENTS: &str = "parent(a, b).\nparent(a, c).\n";

#[test]
fn lint_names_a_test_that_comes_too_early_and_its_binder() {
    for (clauses, early, binder) in [
        ("p :- \\+ parent(X, a), write(X), parent(_, X).", "3:6", "parent(_, X)"),
        (
            "p :- X \\== b, X > 0 -> true ; true.\nq :- X \\== b, parent(a, X).",
            "4:6",
            "parent(a, X)",
        ),
        ("p :- ( X @< c, parent(a, X) ; true ).", "3:8", "parent(a, X)"),
        ("s(X, Y) :- X \\= Y, parent(_, Y).\np :- s(b, Y), write(Y).", "3:12", "parent(_, Y)"),
        ("d(X, Y) :- X \\= Y.\np :- d(b, Y), parent(a, Y).", "4:6", "parent(a, Y)"),
    ] {
        let program = format!("{PARENTS}{clauses}\n");
        let said = run_among(&[("p.pl", &program)], &["--lint", "p.pl"], "").stderr;
        let (place, later) = (format!("[p.pl:{early}]"), format!("later: `{binder}`"));
        assert!(said.contains(&place) && said.contains(&later), "{clauses}: {said}");
    }
}

#[test]
fn a_sound_use_of_a_test_or_a_bag_gets_no_warning() {
    for clauses in [
        "p(X) :- X \\= b, parent(a, X).",
        "p :- \\+ \\+ parent(X, b), parent(X, c).",
        "p :- ( \\+ parent(X, X) ; parent(X, X) ).",
        "p :- \\+ parent(X, X), findall(X, parent(X, _), _).",
        "p(P, L) :- setof(C, parent(P, C), L).",
        "p(L) :- setof(C, P^parent(P, C), L).",
        "p(L) :- setof(C, (parent(a, C), \\+ parent(C, _)), L).",
        "p(Ls) :- findall(L, setof(C, parent(_, C), L), Ls).",
        "p(L, S) :- foldl([X]>>plus(X), L, 0, S).",
        "p(show) :- seen(_).\np(add) :- assertz(seen(a)).",
        "p :- retractall(seen(_)), \\+ seen(_), assertz(seen(a)).",
    ] {
        let program = format!("{PARENTS}{clauses}\n");
        let ran = run_among(&[("p.pl", &program)], &["--lint", "p.pl"], "");
        assert_eq!((ran.status, &*ran.stderr), (Some(0), ""), "{clauses}");
    }
}

const SILENT: &str = "\
spin :- spin.
row([]).
row([_|Rest]) :- row(Rest), atom_length(a, _).
count(0) :- !.
count(N) :- M is N - 1, count(M).
chatty :- write('.'), chatty.
search :- between(1, inf, X), X < 0.
";

/// What is said of a query while it runs, by a clock that goes on a second each time it is read.
fn notices(query: &str, has_keyboard: bool) -> Vec<String> {
    thread_local!(static NOW: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    let host = MemoryHost::with_clock(Clock::reading(|| NOW.replace(NOW.get() + 1.0)));
    if !has_keyboard {
        host.end_input();
    }
    let mut session = Session::with_host(host.clone());
    session.configure(&Settings { explains_stops: true, ..Settings::default() });
    session.consult_text("p.pl", SILENT).unwrap();
    let mut answers = session.query(query);
    let said = (0..150).find_map(|_| {
        assert_eq!(answers.step(8192), Ok(Step::Paused), "{query}");
        host.take_diagnostics().pop()
    });
    assert_eq!(answers.step(10), Ok(Step::Paused), "{query}");
    said.iter().map(ToString::to_string).collect()
}

#[test]
fn a_silent_loop_says_what_it_is_doing_and_goes_on() {
    for (query, has_keyboard, place, words) in [
        ("spin", false, "p.pl:1:", "will never end"),
        ("row(_), fail", false, "p.pl:3:", "may never end"),
        ("search", true, "p.pl:7:", "still running"),
    ] {
        let said = notices(query, has_keyboard);
        let is_told = |only: &str| only.starts_with(place) && only.contains(words);
        assert!(matches!(&said[..], [only] if is_told(only)), "{query}: {said:?}");
    }
    for (query, has_keyboard) in [("count(1000000000)", false), ("search", false), ("chatty", true)]
    {
        assert_eq!(notices(query, has_keyboard), [""; 0], "{query}");
    }
}
