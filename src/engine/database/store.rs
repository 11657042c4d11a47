//! One predicate's clauses, in order, while searches run over them and they come and go.
//!
//! Each clause has an order number, and the generations at which it was added and erased. A
//! search remembers only a generation and an order number, so the lists may be rearranged under
//! it. An erased clause stays in them only while some search can still reach it.

use std::cell::RefCell;
use std::rc::Rc;

use super::clauses::{ClauseList, GONE, NEVER, StoredClause};
use super::index::Indexes;
use super::retired::Retired;
use crate::compile::Clause;
use crate::term::{Atom, Cell, Terms};

/// The order number from which a new search looks.
pub const BEFORE_ALL: i64 = Cell::MIN_INT;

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
    /// How many of them have a body.
    pub rules: usize,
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
        self.rules += usize::from(!stored.is_fact);
        stored
    }

    pub fn erase(&mut self, clause: &Rc<StoredClause>, generation: u64, retired: &mut Retired) {
        clause.erased.set(generation);
        self.count -= 1;
        self.rules -= usize::from(!clause.is_fact);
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
        let [first, next] = if args.iter().all(|&arg| heap.resolve(arg).is_var()) {
            self.list.first_two(from, |clause| clause.is_seen_at(generation))
        } else {
            let candidates = match self.indexes.few(&self.list, heap, args, from != BEFORE_ALL) {
                Some(few) => few,
                None => self.indexes.fewest(&self.list, heap, args),
            };
            candidates.first_two(
                from,
                #[inline(always)]
                |clause| clause.is_seen_at(generation) && clause.may_match(heap, args),
            )
        };
        Some((first?.clone(), next.map(|next| next.order)))
    }
}
