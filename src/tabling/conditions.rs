//! Answers that hold only if something else does.
//!
//! A negation of an unfinished table is *delayed*: it succeeds, and becomes a condition of the
//! answer that it leads to. So does the use of an answer that has conditions. When a group of
//! tables is complete, its conditions are a program whose well-founded model says which answers
//! are true, which are false, and which stay undefined.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::well_founded::{Rule, model};

/// A table, and the number of one of its answers.
pub type AnswerId = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Literal {
    Answer(AnswerId),
    /// This table has no answer.
    Not(usize),
    Undefined,
    NotUndefined,
}

/// The ways in which an answer may hold.
pub type Bodies = IndexSet<Vec<Literal>, FxBuildHasher>;

/// An answer that has no entry here is true.
#[derive(Default)]
pub struct Conditions(FxHashMap<AnswerId, Bodies>);

impl Conditions {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn of(&self, answer: AnswerId) -> Option<&Bodies> {
        if self.is_empty() { None } else { self.0.get(&answer) }
    }

    /// Notes one more proof of an answer.
    pub fn add(&mut self, answer: AnswerId, is_new: bool, body: Vec<Literal>) {
        if body.is_empty() {
            self.0.remove(&answer);
        } else if is_new || self.0.contains_key(&answer) {
            self.0.entry(answer).or_default().insert(body);
        }
    }

    pub fn forget(&mut self, table: usize, count: usize) {
        if !self.is_empty() {
            (0..count).for_each(|entry| _ = self.0.remove(&(table, entry)));
        }
    }

    /// Decides the answers of a group, given as each table with its number of answers. Gives those
    /// that are false. The conditions that remain count a table's answers without them.
    pub fn settle(&mut self, group: &[(usize, usize)]) -> IndexSet<AnswerId, FxBuildHasher> {
        let answers = || group.iter().flat_map(|&(table, n)| (0..n).map(move |at| (table, at)));
        if answers().all(|answer| self.of(answer).is_none()) {
            return IndexSet::default();
        }
        // Atom 0 is undefined. Then each table has one for "it has an answer", and one for each.
        let (mut starts, mut count) = (FxHashMap::default(), 1);
        for &(table, answers) in group {
            starts.insert(table, count);
            count += 1 + answers;
        }
        let atom = |(table, entry): AnswerId| starts.get(&table).map_or(0, |at| at + 1 + entry);
        let premise = |literal: &Literal| match *literal {
            Literal::Answer(answer) => (atom(answer), true),
            Literal::Not(table) => (starts.get(&table).copied().unwrap_or(0), false),
            Literal::Undefined | Literal::NotUndefined => (0, false),
        };
        let mut rules = vec![Rule { head: 0, body: vec![(0, false)] }];
        for answer in answers() {
            let head = atom(answer);
            rules.push(Rule { head: starts[&answer.0], body: vec![(head, true)] });
            let rule =
                |body: &Vec<Literal>| Rule { head, body: body.iter().map(premise).collect() };
            match self.of(answer) {
                Some(bodies) => rules.extend(bodies.iter().map(rule)),
                None => rules.push(Rule { head, body: Vec::new() }),
            }
        }
        let truths = model(count, &rules);

        let (mut refuted, mut entries) = (IndexSet::default(), vec![0; count]);
        for &(table, answers) in group {
            let mut kept = 0;
            for answer in (0..answers).map(|entry| (table, entry)) {
                entries[atom(answer)] = kept;
                match truths[atom(answer)] {
                    Some(false) => _ = refuted.insert(answer),
                    _ => kept += 1,
                }
            }
        }
        let renumbered = |answer: AnswerId| match atom(answer) {
            0 => answer,
            atom => (answer.0, entries[atom]),
        };
        let simplified = |body: Vec<Literal>| {
            let mut rest = Vec::new();
            for literal in body {
                let (atom, wanted) = premise(&literal);
                match (truths[atom], literal) {
                    (Some(truth), _) if truth != wanted => return None,
                    (Some(_), _) => {}
                    (None, Literal::Answer(it)) => rest.push(Literal::Answer(renumbered(it))),
                    (None, _) => rest.push(literal),
                }
            }
            Some(rest)
        };
        let taken = Vec::from_iter(answers().filter_map(|answer| self.0.remove_entry(&answer)));
        for (answer, bodies) in taken.into_iter().filter(|(it, _)| truths[atom(*it)].is_none()) {
            self.0.insert(renumbered(answer), bodies.into_iter().filter_map(simplified).collect());
        }
        refuted
    }
}
