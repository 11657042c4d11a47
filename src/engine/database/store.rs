//! One predicate's clauses, in order, while searches run over them and they come and go.
//!
//! Each clause has an order number, and the generations at which it was added and erased. A
//! search remembers only a generation and an order number, so the lists may be rearranged under
//! it. An erased clause stays in them only while some search can still reach it.

use std::cell::{Cell as Shared, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::index::Indexes;
use super::retired::Retired;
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
    args: (u8, u16),
    added: u64,
    /// `NEVER` while it is in the program, and `GONE` once no search can see it.
    erased: Shared<u64>,
    /// A rule's code, for when it is reached through the store.
    pub(in crate::engine) code: RefCell<Option<Rc<Code>>>,
}

const NEVER: u64 = u64::MAX;
const GONE: u64 = 0;

impl StoredClause {
    pub fn is_erased(&self) -> bool {
        self.erased.get() != NEVER
    }

    /// The indexes of the head's arguments in the record.
    #[inline(always)]
    pub fn arg_slots(&self) -> std::ops::Range<usize> {
        usize::from(self.args.0)..usize::from(self.args.0) + usize::from(self.args.1)
    }

    /// Whether a search begun at `generation` sees it, and its head could unify with these
    /// arguments, judging by their outer few levels.
    #[inline(always)]
    fn may_match(&self, generation: u64, heap: &Terms, args: &[Cell]) -> bool {
        let term = &self.clause.term;
        (self.added..self.erased.get()).contains(&generation)
            && (term.cells()[self.arg_slots()].iter().zip(args))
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

/// A search that has a choice point, or had one until a cut.
pub struct OpenCursor {
    pub level: usize,
    pub generation: u64,
    pub from: i64,
}

#[derive(Default)]
pub struct Store {
    list: ClauseList,
    count: usize,
    /// The order numbers given out so far.
    orders: std::ops::Range<i64>,
    indexes: Indexes,
    /// Oldest first.
    pub cursors: Vec<OpenCursor>,
    /// Erased clauses that a search could still reach when they were last looked at.
    lingering: Vec<Rc<StoredClause>>,
    /// How many of them there must be before they are looked at again.
    review_at: usize,
}

impl Store {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The clauses, with some erased ones among them.
    pub fn all(&self) -> impl Iterator<Item = &Rc<StoredClause>> {
        self.list.present()
    }

    pub fn add(
        &mut self,
        clause: Clause,
        file: Option<Atom>,
        added: u64,
        at_end: bool,
    ) -> Rc<StoredClause> {
        let order = if at_end { self.orders.end } else { self.orders.start - 1 };
        self.orders = self.orders.start.min(order)..self.orders.end.max(order + 1);
        let (head, body) = clause.parts();
        let stored = Rc::new(StoredClause {
            is_fact: body.is_none(),
            args: (head.first as u8, head.arity as u16),
            clause,
            file,
            order,
            added,
            erased: NEVER.into(),
            code: RefCell::default(),
        });
        self.list.add(stored.clone());
        self.indexes.add(&stored);
        self.count += 1;
        stored
    }

    pub fn erase(&mut self, clause: &Rc<StoredClause>, generation: u64, retired: &mut Retired) {
        clause.erased.set(generation);
        self.count -= 1;
        self.remove_if_unreachable(clause, retired);
        if !self.lingering.is_empty()
            && (self.cursors.is_empty() || self.lingering.len() >= self.review_at)
        {
            std::mem::take(&mut self.lingering)
                .iter()
                .for_each(|clause| self.remove_if_unreachable(clause, retired));
            self.review_at = 2 * self.lingering.len();
        }
    }

    fn remove_if_unreachable(&mut self, clause: &Rc<StoredClause>, retired: &mut Retired) {
        let mut since_added =
            self.cursors.iter().rev().take_while(|cursor| cursor.generation >= clause.added);
        let reaches = |cursor: &OpenCursor| {
            cursor.generation < clause.erased.get() && cursor.from <= clause.order
        };
        // With many searches open, it is quicker to assume that one does.
        if since_added.by_ref().take(8).any(reaches) || since_added.next().is_some() {
            return self.lingering.push(clause.clone());
        }
        clause.erased.set(GONE);
        retired.add(clause.code.take().into_iter().collect());
        self.list.remove(clause);
        self.indexes.remove(clause);
    }

    /// The first clause from order number `from` on that a search begun at `generation` sees and
    /// that may match `args`, and the order number of the next such clause.
    #[inline]
    pub fn find(
        &mut self,
        heap: &Terms,
        args: &[Cell],
        generation: u64,
        from: i64,
    ) -> Option<(Rc<StoredClause>, Option<i64>)> {
        let mut found = None;
        for clause in self.indexes.candidates(&self.list, heap, args).from(from) {
            if clause.may_match(generation, heap, args) {
                match found {
                    None => found = Some(clause),
                    Some(first) => return Some((first.clone(), Some(clause.order))),
                }
            }
        }
        Some((found?.clone(), None))
    }
}
