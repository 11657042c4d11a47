//! Finds which clauses each example uses, and from that which are suspect.
//!
//! The examples run on a copy of the program in which each predicate and each clause reports
//! to `'$probe'/1`. A clause that all the failing examples use, and no other, is the most suspect.

use super::edit::{Reach, spliced, written};
use super::lab::Mark;
use super::outline::Outline;
use crate::source::Span;

// Each clause has three probes.
const CALLED: usize = 0;
const ENTERED: usize = 1;
const LEFT: usize = 2;

fn probe(clause: usize, kind: usize) -> usize {
    3 * clause + kind
}

/// A probe would change what `retract/1` or `clause/2` finds.
fn is_opaque(outline: &Outline, predicate: usize) -> bool {
    outline.count_of("clause", 2) > 0 || outline.declares(&["dynamic"], predicate)
}

/// The program with its probes.
pub fn with_probes(outline: &Outline) -> String {
    let mut splices = Vec::new();
    for (number, clause) in outline.clauses.iter().enumerate() {
        let Some(((name, arity), own)) = outline.predicates.get_index(clause.predicate) else {
            continue;
        };
        if is_opaque(outline, clause.predicate) {
            continue;
        }
        let [called, entered, left] =
            [CALLED, ENTERED, LEFT].map(|kind| format!("'$probe'({})", probe(number, kind)));
        if own[0] == number {
            let arguments = if *arity == 0 {
                String::new()
            } else {
                format!("({})", vec!["_"; *arity].join(","))
            };
            splices.push((
                clause.span.before(),
                format!("{}{arguments} :- {called}, fail. ", written(name)),
            ));
        }
        let (open, close) = if clause.is_grammar() { ("{", "}") } else { ("", "") };
        match clause.body() {
            Some(body) => splices.extend([
                (body.span.before(), format!(" {open}{entered}{close}, (")),
                (body.span.after(), format!("), {open}{left}{close}")),
            ]),
            None => splices.push((clause.term.span.after(), format!(" :- {entered}, {left}"))),
        }
    }
    spliced(&outline.text, Span::new(0, outline.text.len()), &splices)
}

#[derive(Default)]
pub struct Coverage {
    /// For each probe, whether each example reached it.
    reached: Vec<Vec<bool>>,
    fails: Vec<bool>,
}

impl Coverage {
    /// `probed` are the marks of the program with probes, and `marks` those without.
    pub fn new(outline: &Outline, probed: &[Mark], marks: &[Mark]) -> Coverage {
        let mut reached = vec![vec![false; marks.len()]; probe(outline.clauses.len(), 0)];
        for (example, mark) in probed.iter().enumerate() {
            for &number in &mark.probes {
                reached.get_mut(number).into_iter().for_each(|it| it[example] = true);
            }
        }
        for (predicate, own) in outline.predicates.values().enumerate() {
            let (is_opaque, called) =
                (is_opaque(outline, predicate), reached[probe(own[0], CALLED)].clone());
            for &clause in own {
                reached[probe(clause, CALLED)].clone_from(&called);
                if is_opaque {
                    reached[probe(clause, CALLED)..=probe(clause, LEFT)]
                        .fill(vec![true; marks.len()]);
                }
            }
        }
        Coverage { reached, fails: marks.iter().map(|mark| !mark.passed).collect() }
    }

    /// Whether an edit could change how an example goes.
    pub fn touches(&self, reach: Reach, example: usize) -> bool {
        match reach {
            Reach::Body(clause) => self.reached[probe(clause, ENTERED)][example],
            Reach::Head(clause) => self.reached[probe(clause, CALLED)][example],
            Reach::Anywhere => true,
        }
    }

    /// Ochiai's measure: 1 if just the failing examples reach a probe, and 0 if none of them does.
    fn likeness(&self, clause: usize, kind: usize) -> f32 {
        let reached = &self.reached[probe(clause, kind)];
        let count = |all: &[bool]| all.iter().filter(|&&it| it).count() as f32;
        let both = reached.iter().zip(&self.fails).filter(|(one, other)| **one && **other).count();
        both as f32 / (count(reached) * count(&self.fails)).sqrt().max(1.0)
    }

    /// From 0, for an edit that can mend nothing, to 1.
    pub fn suspicion(&self, reach: Reach) -> f32 {
        match reach {
            Reach::Body(clause) => self.likeness(clause, ENTERED),
            Reach::Head(clause) => {
                self.likeness(clause, ENTERED).max(0.9 * self.likeness(clause, CALLED))
            }
            Reach::Anywhere => 0.8,
        }
    }

    /// How many clauses gave an answer in some example.
    pub fn useful_clauses(&self) -> usize {
        self.reached.iter().skip(LEFT).step_by(3).filter(|it| it.contains(&true)).count()
    }
}
