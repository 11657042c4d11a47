//! Queries that are run a step at a time: their pauses, their input and their limits.

use std::time::Duration;

use hornbook::{Answers, Error, MemoryHost, Session, Step};

const PROGRAM: &str = "
    :- use_module(library(clpfd)).
    spin :- spin.
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    :- table path/2.
    path(X, Y) :- path(X, Z), edge(Z, Y).
    path(X, Y) :- edge(X, Y).
    edge(X, Y) :- between(1, 60, X), Y is X + 1.
    :- table asked/1.
    asked(X) :- read(X).
    pigeons(N) :- length(Ps, N), M is N - 1, Ps ins 1..M, all_different(Ps), label(Ps).
    creeps(N) :- [X, Y] ins 1..N, X #< Y, Y #< X.
";

/// Each runs for ever, or as good as.
const ENDLESS: [&str; 8] = [
    "spin",
    "repeat, fail",
    "between(1, inf, _), fail",
    "findall(x, spin, _)",
    "catch(spin, _, true)",
    "pigeons(30)",
    "creeps(1000000000000)",
    "setup_call_cleanup(true, spin, spin)",
];

fn session() -> (Session, MemoryHost) {
    let host = MemoryHost::new();
    let mut session = Session::with_host(host.clone());
    session.consult_text("program", PROGRAM).unwrap();
    assert_eq!(host.take_diagnostics(), []);
    (session, host)
}

/// The first step that is no pause, as text, and how many pauses came before it.
fn settle(answers: &mut Answers) -> (String, usize) {
    for pauses in 0.. {
        match answers.step(50).unwrap() {
            Step::Paused => {}
            Step::Answer(answer) => return (answer.to_string(), pauses),
            other => return (format!("{other:?}"), pauses),
        }
    }
    unreachable!()
}

fn first(session: &mut Session, query: &str) -> String {
    settle(&mut session.query(query)).0
}

#[test]
fn a_query_pauses_wherever_it_is() {
    let (mut session, host) = session();
    host.write_file("slow.pl", ":- count(5000), assertz(done).").unwrap();
    for (query, expected) in [
        ("count(5000)", "true"),
        ("findall(x, count(5000), L)", "L = [x]"),
        ("consult(slow), done", "true"),
        ("aggregate_all(count, path(_, _), N)", "N = 1830"),
        ("pigeons(7)", "End"),
        ("creeps(200000)", "End"),
    ] {
        let (shown, pauses) = settle(&mut session.query(query));
        assert_eq!(shown, expected);
        assert!(pauses >= 10, "{query} paused {pauses} times");
    }
}

#[test]
fn sleeping_is_a_pause() {
    let (mut session, _) = session();
    let mut answers = session.query("get_time(_A), sleep(1000)");
    assert_eq!([(); 3].map(|()| answers.step(u64::MAX)), [const { Ok(Step::Paused) }; 3]);
    drop(answers);
    let waits = "\\+ \\+ (get_time(A), sleep(0.02), get_time(B), B - A >= 0.02)";
    assert_eq!(first(&mut session, waits), "true");
}

#[test]
fn a_query_waits_for_input_wherever_it_is() {
    let (mut session, host) = session();
    host.write_file("asks.pl", ":- read(X), assertz(told(X)).").unwrap();
    for (query, lines, expected) in [
        ("read_line_to_string(user_input, S)", &["a b"][..], "S = \"a b\""),
        ("get_char(A), get_char(B)", &["x"], "A = x,\nB = '\\n'"),
        ("read(X)", &["f(a,", "", "b)."], "X = f(a, b)"),
        ("findall(_X, (between(1, 2, _), read(_X)), L)", &["a.", "b."], "L = [a, b]"),
        ("consult(asks), told(X)", &["it."], "X = it"),
        ("asked(X)", &["it."], "X = it"),
        ("freeze(X, read(Y)), read(X)", &["a.", "b."], "X = a,\nY = b"),
    ] {
        let mut answers = session.query(query);
        for line in lines {
            assert_eq!(settle(&mut answers).0, "NeedsInput", "{query}");
            assert_eq!(settle(&mut answers).0, "NeedsInput", "{query}");
            host.give_input(line);
        }
        assert_eq!(settle(&mut answers).0, expected);
    }
}

#[test]
fn the_tracer_waits_for_each_key_and_shows_each_port_once() {
    let (mut session, host) = session();
    let mut answers = session.query("trace, count(1)");
    while settle(&mut answers).0 == "NeedsInput" {
        host.give_input("c");
    }
    let shown = host.take_output();
    let ports: Vec<_> = shown.lines().map(|line| &line.trim()[..4]).collect();
    assert_eq!(ports, ["Call", "Call", "Exit", "Call", "Exit", "Exit"], "{shown}");
}

#[test]
fn dropping_a_paused_query_runs_its_cleanup_handlers() {
    let (mut session, host) = session();
    for goal in ["spin", "read(_)", "pigeons(30)", "creeps(1000000000000)", "sleep(99)", "asked(_)"]
    {
        let inner = format!("setup_call_cleanup(true, {goal}, write(inner))");
        let mut answers =
            session.query(&format!("setup_call_cleanup(true, {inner}, write(outer))"));
        for _ in 0..50 {
            assert!(matches!(answers.step(100), Ok(Step::Paused | Step::NeedsInput)));
        }
        drop(answers);
        assert_eq!(host.take_output(), "innerouter", "{goal}");
        assert_eq!(first(&mut session, "X #> 1, X #< 3, path(X, 4)"), "X = 2");
    }
}

#[test]
fn a_load_that_is_given_up_leaves_the_session_usable() {
    let (mut session, host) = session();
    host.write_file("stuck.pl", ":- module(stuck, []). :- spin.").unwrap();
    assert_eq!(session.query("consult(stuck)").step(100_000), Ok(Step::Paused));
    session.consult_text("more", "more.").unwrap();
    assert_eq!(first(&mut session, "more, \\+ prolog_load_context(file, _)"), "true");
}

#[test]
fn limits_end_any_query_and_cannot_be_caught() {
    let (mut session, _) = session();
    for query in ENDLESS {
        session.limit_inferences(Some(20_000));
        assert_eq!(session.query(query).next(), Some(Err(Error::OutOfInferences)), "{query}");
        session.limit_inferences(None);
        session.limit_time(Some(Duration::from_millis(30)));
        assert_eq!(session.query(query).next(), Some(Err(Error::OutOfTime)), "{query}");
        session.limit_time(None);
        assert_eq!(first(&mut session, "count(30000)"), "true");
    }
}

#[test]
fn time_limits_need_no_thread() {
    fn now() -> f64 {
        std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
    }
    let mut session = Session::with_host(MemoryHost::timed_by(now));
    session.consult_text("program", PROGRAM).unwrap();
    for goal in ["spin", "pigeons(30)", "creeps(1000000000000)", "sleep(99)"] {
        let query = format!("catch(call_with_time_limit(0.03, {goal}), E, true)");
        assert_eq!(first(&mut session, &query), "E = time_limit_exceeded");
    }
}

#[test]
fn another_thread_can_stop_any_query() {
    let (mut session, _) = session();
    for query in &ENDLESS[..7] {
        let stopper = session.stopper();
        let mut answers = session.query(query);
        let stopping = std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            stopper.stop();
        });
        assert_eq!(answers.next(), Some(Err(Error::Interrupted)), "{query}");
        stopping.join().unwrap();
    }
    session.stopper().stop();
    assert_eq!(first(&mut session, "count(30000)"), "true");
}
