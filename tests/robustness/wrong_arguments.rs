//! Every predicate in the manual, called with every kind of wrong argument, answers, raises a
//! Prolog error that has a sentence, or can be stopped. Each has a process of its own, with a
//! small native stack.

use std::io::{Read, Seek};
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::robustness::{limited, setting};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robustness/wrong_arguments.pl");

pub struct Predicate {
    /// The goal that makes it visible.
    pub import: String,
    pub name: &'static str,
    pub parameters: Vec<&'static str>,
}

pub fn predicates() -> Vec<Predicate> {
    let (mut all, mut import) = (Vec::new(), "true".to_owned());
    let mut has_predicates = false;
    for line in include_str!("../../docs/predicates.md").lines() {
        if let Some(title) = line.strip_prefix("## ") {
            has_predicates = title == "Built in" || title.contains("library(");
        }
        if let Some(library) = line.strip_prefix("## ").filter(|title| title.contains("library(")) {
            import = format!("use_module({library})");
        }
        let row = line
            .strip_prefix("| `")
            .and_then(|row| row.split_once("` |"))
            .filter(|_| has_predicates);
        for signature in row.into_iter().flat_map(|(signatures, _)| signatures.split("`<br>`")) {
            let Some((name, rest)) = signature.split_once('(') else { continue };
            let mut parameters: Vec<_> = rest.trim_end_matches([')', '/']).split(", ").collect();
            if signature.ends_with("//") {
                parameters.extend(["+Codes", "-Rest"]);
            }
            if name != "halt" {
                let name = name.trim_matches('\'');
                all.push(Predicate { import: import.clone(), name, parameters });
            }
        }
    }
    all
}

/// The end of what the process said, unless it got through all the calls.
fn fault(Predicate { import, name, parameters }: &Predicate) -> Option<String> {
    let (size, rounds) = (setting("HORNBOOK_DEPTH", 3000), setting("HORNBOOK_ROUNDS", 1));
    let name = name.replace("\\|", "|");
    let goal = format!(
        "{import}, atom_string(Name, {name:?}), try_all(Name, {parameters:?}, {size}, {rounds})"
    );
    let mut log = tempfile::tempfile().unwrap();
    let mut child = limited(2000)
        .args(["--sandbox", "--stack-limit=256m", "-g", &goal, "-t", "halt", DRIVER])
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log.try_clone().unwrap())
        .spawn()
        .unwrap();
    // No call should take a second. The wait only keeps one that is stuck from hanging the tests.
    let patience = Duration::from_secs(setting("HORNBOOK_PATIENCE", 60));
    let (mut length, mut last_word) = (0, Instant::now());
    while child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
        let now = log.metadata().unwrap().len();
        if std::mem::replace(&mut length, now) != now {
            last_word = Instant::now();
        } else if last_word.elapsed() > patience {
            child.kill().unwrap();
        }
    }
    let mut said = String::new();
    log.rewind().and_then(|()| log.read_to_string(&mut said)).unwrap();
    let last: String = said.rsplit("\ntrying ").next().unwrap().chars().take(400).collect();
    (!said.ends_with("\nfinished\n")).then(|| format!("{}: {last}", child.wait().unwrap()))
}

#[test]
fn every_predicate_survives_wrong_arguments() {
    let all = predicates();
    assert!(all.len() > 900, "only {} predicates were found in the manual", all.len());
    let only = std::env::var("HORNBOOK_ONLY").ok();
    let is_chosen = |predicate: &&Predicate| {
        only.as_ref().is_none_or(|only| only.split(' ').any(|name| name == predicate.name))
    };
    let count_faults = |start: usize| {
        let share = all.iter().filter(is_chosen).skip(start).step_by(2);
        share.filter_map(fault).inspect(|fault| eprintln!("{fault}")).count()
    };
    let counts = std::thread::scope(|scope| {
        let other = scope.spawn(|| count_faults(1));
        [count_faults(0), other.join().unwrap()]
    });
    assert_eq!(counts, [0, 0]);
}

/// Two faults that the sweep reaches only at its greatest depth.
#[test]
fn a_vast_path_and_a_vast_formula_on_a_large_heap_are_errors() {
    let goals = [
        "length(Parts, 1000000), maplist(=(a), Parts), atomic_list_concat(Parts, /, Path), \
         catch(open(Path, read, _), error(permission_error(_, _, _), _), IsCaught = true)",
        "length(Large, 10000000), numlist(1, 60, Levels), \
         foldl([_, P, '#/\\\\'(P, P)]>>true, Levels, 1, Formula), \
         catch('#\\\\'(Formula), error(resource_error(_), _), IsCaught = true), Large = [_|_]",
    ];
    for goal in goals {
        let mut command = limited(1024);
        command.args(["--sandbox", "--stack-limit=256m", "-g", "use_module(library(clpfd))"]);
        command.args(["-g", &format!("{goal}, IsCaught == true"), "-t", "halt"]);
        let ran = command.stdin(Stdio::null()).output().unwrap();
        assert!(ran.status.success(), "{goal}: {}", String::from_utf8_lossy(&ran.stderr));
    }
}
