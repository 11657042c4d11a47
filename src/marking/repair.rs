//! Makes a handout's queries into the examples that a repair must pass, and hints from the result.

use std::rc::Rc;

use super::case::Case;
use super::marker::Marker;
use crate::session::{Bench, Blame, Diagnosis, Examples, Judgement, MOST_SUSPECTS, Session};

struct Marking {
    marker: Marker,
    cases: Rc<[Case]>,
}

/// How much of `expected` has been shown before the first difference, from 0 to 1.
fn closeness(expected: &str, shown: &str) -> f32 {
    let marks = |text: &str| Vec::from_iter(text.chars().filter(|it| !it.is_whitespace()));
    let (expected, shown) = (marks(expected), marks(shown));
    let alike = expected.iter().zip(&shown).take_while(|(one, other)| one == other).count();
    alike as f32 / expected.len().max(1) as f32
}

impl Bench for Marking {
    fn session(&mut self) -> &mut Session {
        &mut self.marker.session
    }

    fn ask(&mut self, example: usize) -> Judgement {
        let (case, verdict) = (&self.cases[example], self.marker.ask(&self.cases[example]));
        let closeness = closeness(&case.expected, &verdict.shown);
        Judgement { passed: verdict.passed, closeness, has_ended: verdict.problem.is_none() }
    }
}

/// `open` gives a marker that has loaded all but the program to repair.
pub fn examples(cases: Vec<Case>, open: impl Fn() -> Marker + 'static) -> Examples {
    let (queries, cases) =
        (cases.iter().map(|case| case.query.clone()).collect(), Rc::<[Case]>::from(cases));
    Examples {
        queries,
        open: Box::new(move || Box::new(Marking { marker: open(), cases: cases.clone() })),
    }
}

/// The places of the other repairs that the examples cannot tell from the one that was chosen.
pub fn rivals(others: &[Blame]) -> Option<String> {
    let places = Vec::from_iter(others.iter().map(|it| it.place.file_and_line()));
    (!places.is_empty()).then(|| places.join(" or "))
}

/// The line and the kind of fault behind one example that failed. `passed` tells of them all.
pub fn hint(diagnosis: &Diagnosis, example: usize, passed: &[bool]) -> Option<String> {
    let is_own = |blame: &&Blame| blame.touches.get(example) == Some(&true);
    let mut faults = Vec::from_iter(diagnosis.faults.iter().filter(is_own));
    if faults.is_empty() && diagnosis.repaired.is_some() {
        faults.extend(&diagnosis.faults);
    }
    if !faults.is_empty() {
        let others = rivals(&diagnosis.suspects).filter(|_| diagnosis.repaired.is_some());
        let others =
            others.map(|places| format!("Or the fault is at {places}, where a change passes too."));
        let lines = faults.iter().map(|fault| format!("{fault}.")).chain(others);
        return Some(Vec::from_iter(lines).join("\n"));
    }
    let never_helps =
        |blame: &&Blame| !blame.touches.iter().zip(passed).any(|(one, other)| *one && *other);
    let suspects = diagnosis.suspects.iter().filter(is_own).filter(never_helps);
    let places = Vec::from_iter(suspects.map(|it| it.place.file_and_line()));
    let narrows = (1..=MOST_SUSPECTS).contains(&places.len()) && passed.contains(&true);
    narrows.then(|| format!("Only queries that fail use {}.", places.join(" and ")))
}
