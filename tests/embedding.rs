//! The public Rust API: terms, parameters, predicates in Rust, messages and hosts.

use std::sync::Barrier;

use hornbook::{Answer, BigInteger, Error, MemoryHost, NativeHost, Sandbox, Session, Term};
use proptest::prelude::*;

fn answer(session: &mut Session, query: &str) -> Answer {
    session.query(query).next().unwrap_or_else(|| panic!("{query} failed")).unwrap()
}

fn holds(session: &mut Session, query: &str) -> bool {
    matches!(session.query(query).next(), Some(Ok(_)))
}

fn variable(name: &str) -> Term {
    Term::Variable(name.into())
}

#[test]
fn answers_come_as_terms() {
    let query = r#"A = 'a b', I is -3, B is 2^70, F is 1/4.0, S = "s", L = [1, []], C = f(V, _)"#;
    let found = answer(&mut Session::new(), query);
    let big: BigInteger = "1180591620717411303424".parse().unwrap();
    let expected = [
        ("A", "a b".into()),
        ("I", (-3).into()),
        ("B", big.into()),
        ("F", 0.25.into()),
        ("S", Term::String("s".into())),
        ("L", vec![Term::from(1), Vec::<Term>::new().into()].into()),
        ("C", Term::compound("f", [variable("V"), variable("_")])),
        ("V", variable("V")),
    ];
    for (name, term) in expected {
        assert_eq!(found.term(name), Some(&term));
    }
    assert_eq!(found.term("Other"), None);
}

#[test]
fn an_answer_has_its_constraints() {
    let found = answer(&mut Session::new(), "dif(X, a)");
    assert_eq!(found.constraints(), [Term::compound("dif", [variable("X"), "a".into()])]);
}

#[test]
fn deep_shared_and_cyclic_terms_come_out_whole() {
    let mut session = Session::new();
    let nest = "nest(0, T, T) :- !. nest(N, T, U) :- M is N - 1, nest(M, s(T), U).";
    session.consult_text("nest", nest).unwrap();
    let deep = answer(&mut session, "nest(300000, z, T)").term("T").unwrap().clone();
    assert_eq!(session.query("nest(300000, z, T)").with("T", deep).count(), 1);
    let cyclic = answer(&mut session, "X = f(X)");
    assert_eq!(cyclic.term("X"), Some(&Term::compound("f", [variable("X")])));
}

fn any_term() -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        any::<String>().prop_map(Term::from),
        any::<String>().prop_map(Term::String),
        any::<i64>().prop_map(Term::from),
        any::<i128>().prop_map(|big| big.to_string().parse::<BigInteger>().unwrap().into()),
        (-1e300..1e300).prop_map(Term::from),
    ];
    leaf.prop_recursive(4, 30, 4, |inner| {
        let parts = prop::collection::vec(inner, 0..4);
        prop_oneof![
            parts.clone().prop_map(Term::from),
            ("[a-z+' ]{0,3}", parts).prop_map(|(name, parts)| Term::compound(&name, parts)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_parameter_comes_back_as_it_went_in(term in any_term()) {
        let mut session = Session::new();
        let found = session.query("copy_term(In, Out)").with("In", term.clone()).next();
        let found = found.unwrap().unwrap();
        prop_assert_eq!(found.term("Out"), Some(&term));
        prop_assert_eq!(found.term("In"), None);
    }
}

#[test]
fn a_parameter_that_the_query_lacks_is_an_error() {
    let error = Session::new().query("true").with("X", 1).next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "The query has no variable X");
}

#[test]
fn a_predicate_in_rust_fails_throws_and_backtracks() {
    let mut session = Session::new();
    let divisors = |[number, _]: [Term; 2]| {
        let whole = number.as_i64().ok_or(Term::compound("not_whole", [number.clone()]))?;
        Ok((2..whole).filter(|it| whole % it == 0).map(|it| [number.clone(), it.into()]).collect())
    };
    session.define("divisor", divisors).unwrap();
    assert_eq!(
        answer(&mut session, "findall(_D, divisor(12, _D), L)").get("L"),
        Some("[2, 3, 4, 6]")
    );
    assert_eq!(session.query("divisor(7, _)").count(), 0);
    assert_eq!(
        answer(&mut session, "catch(divisor(a, _), E, true)").get("E"),
        Some("not_whole(a)")
    );
    assert!(session.define("atom", |[_]| Ok(Vec::new())).is_err());
}

#[test]
fn an_error_can_go_to_another_thread_and_has_a_code_and_a_place() {
    let mut session = Session::capturing();
    session.consult_text("sums", "% é\nsum(X) :- X is é + 1.").unwrap();
    let error = session.query("sum(X)").next().unwrap().unwrap_err();
    let _: Box<dyn std::error::Error + Send + Sync + 'static> = error.clone().into();
    let Error::Exception(diagnostic) = error else { panic!("{error}") };
    let (place, _) = diagnostic.labels().next().unwrap();
    assert_eq!((place.name(), place.start(), place.end()), ("sums", (2, 11), (2, 21)));
    assert_eq!(diagnostic.code(), "type");
}

#[test]
fn a_memory_limit_is_an_error_that_the_session_survives() {
    let mut session = Session::capturing();
    session.limit_memory(4 << 20);
    assert!(!holds(&mut session, "numlist(1, 1000000, L)"));
    assert!(holds(&mut session, "numlist(1, 1000, _)"));
}

#[test]
fn a_memory_host_has_files_of_its_own() {
    let host = MemoryHost::new();
    host.write_file("lab/main.pl", ":- consult(facts).").unwrap();
    host.write_file("lab/facts.pl", "fact(1).").unwrap();
    let mut session = Session::with_host(host.clone());
    session.consult_file("lab/main.pl").unwrap();
    assert!(holds(&mut session, "tell('lab/out'), forall(fact(X), print(X)), told, write(done)"));
    assert_eq!(
        (host.read_file("lab/out").unwrap(), host.take_output()),
        (b"1".into(), "done".into())
    );
    assert!(holds(&mut session, "rename_file(lab, work), exists_file('work/out')"));
    for query in ["exists_file('Cargo.toml')", "shell(true)", "getenv('PATH', _)"] {
        assert!(!holds(&mut session, query), "{query}");
    }
}

#[test]
fn two_sessions_on_two_threads_do_not_affect_each_other() {
    let [free, guarded] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::fs::write(guarded.path().join("own.pl"), "own.").unwrap();
    let (folder, turn) = (std::env::current_dir().unwrap(), Barrier::new(2));
    let enter = |session: &mut Session, folder: &std::path::Path| {
        let entering = session.query("working_directory(_, Folder)");
        assert_eq!(entering.with("Folder", folder.to_str().unwrap()).flatten().count(), 1);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut session = Session::with_host(Sandbox::new(NativeHost::new(), [&guarded]));
            enter(&mut session, guarded.path());
            session.limit_inferences(Some(50_000));
            session.limit_memory(2 << 20);
            turn.wait();
            for _ in 0..20 {
                assert!(holds(&mut session, "consult(own), own, \\+ exists_file(made)"));
                assert!(!holds(&mut session, "tell(made)"));
                assert!(!holds(&mut session, "repeat, fail"));
                session.stopper().stop();
            }
        });
        scope.spawn(|| {
            let mut session = Session::new();
            enter(&mut session, free.path());
            turn.wait();
            for _ in 0..20 {
                assert!(holds(&mut session, "tell(made), told, \\+ exists_file('own.pl')"));
                assert!(holds(&mut session, "setenv(hornbook_own, x), getenv(hornbook_own, x)"));
                assert!(holds(&mut session, "\\+ \\+ (numlist(1, 200000, L), sum_list(L, _))"));
            }
        });
    });
    assert!(free.path().join("made").exists() && !guarded.path().join("made").exists());
    assert_eq!(std::env::current_dir().unwrap(), folder);
    assert!(std::env::var("hornbook_own").is_err());
}

#[test]
fn each_session_reads_its_own_input() {
    let hosts = [MemoryHost::new(), MemoryHost::new()];
    let mut sessions = hosts.clone().map(Session::with_host);
    hosts[0].give_input("first.");
    hosts[1].give_input("second.");
    assert_eq!(answer(&mut sessions[1], "read(X)").get("X"), Some("second"));
    assert_eq!(answer(&mut sessions[0], "read(X)").get("X"), Some("first"));
}
