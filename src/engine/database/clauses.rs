//! A clause as it is stored, and a list of such clauses in order.

use std::cell::{Cell as Shared, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use crate::compile::{Clause, Code, Key};
use crate::term::{Atom, Cell, Terms};

pub struct StoredClause {
    pub clause: Clause,
    /// The file that it was loaded from.
    pub file: Option<Atom>,
    /// Later clauses have higher numbers.
    pub order: i64,
    pub is_fact: bool,
    /// Where the head's arguments start in the record, and how many there are.
    pub(super) args: (u8, u16),
    pub(super) added: u64,
    /// `NEVER` while it is in the program, and `GONE` once no search can see it.
    pub(super) erased: Shared<u64>,
    /// A rule's code, for when it is reached through the store.
    pub(in crate::engine) code: RefCell<Option<Rc<Code>>>,
}

pub const NEVER: u64 = u64::MAX;
pub const GONE: u64 = 0;

impl StoredClause {
    pub fn is_erased(&self) -> bool {
        self.erased.get() != NEVER
    }

    /// The indexes of the head's arguments in the record.
    #[inline(always)]
    pub fn arg_slots(&self) -> std::ops::Range<usize> {
        usize::from(self.args.0)..usize::from(self.args.0) + usize::from(self.args.1)
    }

    /// Whether a search begun at `generation` sees it.
    #[inline(always)]
    pub(super) fn is_seen_at(&self, generation: u64) -> bool {
        (self.added..self.erased.get()).contains(&generation)
    }

    /// Whether its head could unify with these arguments, judging by their outer few levels.
    #[inline(always)]
    pub(super) fn may_match(&self, heap: &Terms, args: &[Cell]) -> bool {
        let term = &self.clause.term;
        (term.cells()[self.arg_slots()].iter().zip(args))
            .all(|(&own, &arg)| may_unify(term, own, heap, arg, 3))
    }
}

impl AsRef<Clause> for StoredClause {
    fn as_ref(&self) -> &Clause {
        &self.clause
    }
}

#[inline(always)]
fn may_unify(left: &Terms, a: Cell, right: &Terms, b: Cell, depth: usize) -> bool {
    // A record's variables are all unbound.
    if a.is_var() {
        return true;
    }
    let b = right.resolve(b);
    b.is_var() || if a.is_immediate() { a == b } else { parts_may_unify(left, a, right, b, depth) }
}

fn parts_may_unify(left: &Terms, a: Cell, right: &Terms, b: Cell, depth: usize) -> bool {
    Key::of(left, a) == Key::of(right, b)
        && (depth == 0 || !a.is_compound() || {
            let pairs = left.cells()[left.compound_at(a).slots()]
                .iter()
                .zip(&right.cells()[right.compound_at(b).slots()]);
            pairs.take(8).all(|(&a, &b)| may_unify(left, a, right, b, depth - 1))
        })
}

/// Clauses in order: all of a predicate's, or those with one key.
#[derive(Default)]
pub struct ClauseList {
    clauses: VecDeque<Rc<StoredClause>>,
    /// How many of them are gone, but too far from either end to be worth removing yet.
    holes: usize,
    /// Where the latest search will go on, unless the list changes.
    bookmark: Shared<usize>,
}

impl ClauseList {
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    pub fn get(&self, at: usize) -> Option<&Rc<StoredClause>> {
        self.clauses.get(at)
    }

    /// The clauses that are not gone.
    pub fn present(&self) -> impl Iterator<Item = &Rc<StoredClause>> {
        self.clauses.iter().filter(|clause| clause.erased.get() != GONE)
    }

    pub fn add(&mut self, clause: Rc<StoredClause>) {
        if self.clauses.front().is_some_and(|first| clause.order < first.order) {
            self.clauses.push_front(clause);
        } else {
            self.clauses.push_back(clause);
        }
    }

    /// The position of the first clause whose order number is at least `order`.
    #[inline]
    pub fn position(&self, order: i64) -> usize {
        let Some(first) = self.clauses.front().filter(|first| first.order < order) else {
            return 0;
        };
        // Numbers are often consecutive.
        let guess = (order - first.order) as usize;
        if self.clauses.get(guess).is_some_and(|clause| clause.order == order) {
            return guess;
        }
        self.clauses.partition_point(|clause| clause.order < order)
    }

    /// The first two from order number `order` on that pass a test.
    #[inline(always)]
    pub fn first_two(
        &self,
        order: i64,
        test: impl Fn(&StoredClause) -> bool,
    ) -> [Option<&Rc<StoredClause>>; 2] {
        // A search that goes on does so from a clause that has passed the test already.
        let mut first = self.get(self.bookmark.get()).filter(|clause| clause.order == order);
        let mut at = if first.is_some() { self.bookmark.get() + 1 } else { self.position(order) };
        while let Some(clause) = self.get(at) {
            if test(clause)
                && let Some(earlier) = first.replace(clause)
            {
                self.bookmark.set(at);
                return [Some(earlier), first];
            }
            at += 1;
        }
        [first, None]
    }

    /// Removes a clause that is gone, if the list still has it.
    pub fn remove(&mut self, clause: &StoredClause) {
        let at = self.position(clause.order);
        if self.get(at).is_none_or(|found| found.order != clause.order) {
            return;
        }
        if at.min(self.len() - at) < 512 {
            self.clauses.remove(at);
            return;
        }
        self.holes += 1;
        if self.holes > self.len() / 8 {
            self.clauses.retain(|clause| clause.erased.get() != GONE);
            self.holes = 0;
        }
    }
}
