//! Library and text predicates, called with unbound, partial, empty and ill-typed arguments, give
//! the answers and the error terms of SWI-Prolog. `left.txt` lists the calls that do not.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::common::hornbook;
use crate::robustness::setting;

const SWEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robustness/beside_swipl/sweep.pl");

/// Each call and its outcome. A call that never returns ends its process, and a new one goes on.
fn outcomes(prolog: impl Fn() -> Command) -> Vec<(String, String)> {
    let patience = Duration::from_secs(setting("HORNBOOK_PATIENCE", 10));
    let mut all = Vec::new();
    loop {
        let mut child = prolog()
            .args([
                "--stack-limit=16m",
                "-g",
                &format!("sweep({})", all.len()),
                "-t",
                "halt",
                SWEEP,
            ])
            .env("LC_ALL", "C.UTF-8")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, pieces)) =
            (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            for end in [b'\t', b'\n'].into_iter().cycle() {
                let mut piece = Vec::new();
                output.by_ref().read_until(end, &mut piece).unwrap();
                if piece.pop() != Some(end) || sender.send(piece).is_err() {
                    break;
                }
            }
        });
        let next =
            || pieces.recv_timeout(patience).ok().and_then(|piece| String::from_utf8(piece).ok());
        let is_over = loop {
            let Some(call) = next() else { break true };
            let outcome = next();
            all.push((call, outcome.as_deref().map_or("endless".into(), without_variable_numbers)));
            if outcome.is_none() {
                break false;
            }
        };
        if is_over {
            assert!(child.wait().unwrap().success(), "the sweep ended after {:?}", all.last());
            return all;
        }
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

/// Drops the digits of a name such as `_123`, in text and in a list of codes.
fn without_variable_numbers(outcome: &str) -> String {
    let mut pieces = outcome.split('_');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text = text + "_" + piece.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let mut pieces = text.split("95");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for mut piece in pieces {
        while let Some(rest) = (48..58).find_map(|digit| piece.strip_prefix(&format!(",{digit}"))) {
            piece = rest;
        }
        plain = plain + "95" + piece;
    }
    plain
}

#[test]
#[ignore = "needs swipl"]
fn swipl_treats_odd_arguments_alike() {
    let (theirs, ours) = std::thread::scope(|scope| {
        let theirs = scope.spawn(|| outcomes(|| Command::new("swipl")));
        let ours = outcomes(hornbook);
        (theirs.join().unwrap(), std::collections::HashMap::<_, _>::from_iter(ours))
    });
    let listed = include_str!("left.txt").lines();
    let left =
        BTreeSet::from_iter(listed.filter(|line| !line.is_empty() && !line.starts_with('%')));
    let (mut compared, mut differing, mut surprises) = (0, 0, String::new());
    for (call, expected) in &theirs {
        // A call made from an earlier answer is missing where that answer differs.
        let Some(outcome) = ours.get(call) else { continue };
        compared += 1;
        differing += usize::from(outcome != expected);
        match (outcome == expected, left.contains(call.as_str())) {
            (false, false) => {
                surprises += &format!("{call}\n  swipl: {expected}\n  ours:  {outcome}\n")
            }
            (true, true) => surprises += &format!("{call}\n  agrees now: take it off left.txt\n"),
            _ => {}
        }
    }
    println!("{compared} calls compared, {differing} differ");
    assert!(
        compared > 0 && compared * 100 > theirs.len() * 99,
        "only {compared} calls were compared"
    );
    assert!(surprises.is_empty(), "\n{surprises}");
}
