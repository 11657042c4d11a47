//! Rewrites a clause so that its goals count what they do, for `profile/1`.
//!
//! ```prolog
//! big(X) :- X > 9.
//! big(X) :- '$called'(7, v(X)), ( X > 9 *-> '$exited'(7) ; '$failed'(7) ).
//! ```
//!
//! This is far quicker than an observed clause, since a goal gets no frame.

use rustc_hash::FxHashMap;

use crate::term::{Atom, Cell, Heap};

/// Which goals of a clause are counted. Each index is that of a cell in the clause's record.
#[derive(Default)]
pub struct Counters {
    pub goals: Vec<Counter>,
    pub variables: Vec<usize>,
}

pub struct Counter {
    pub slot: usize,
    pub number: usize,
    /// Whether its calls show the clause's variables. Inside `bagof/3` that would make them free.
    pub shows_variables: bool,
}

/// Rewrites the copy of a clause that starts at `base`. Gives the cell that each goal has moved
/// to, with the one that it came from.
pub fn count_goals(heap: &mut Heap, counters: &Counters, base: usize) -> FxHashMap<usize, usize> {
    let variables = Vec::from_iter(counters.variables.iter().map(|at| heap.at(base + at)));
    let count = |counter: &Counter| {
        let (slot, number) = (base + counter.slot, Cell::int(counter.number as i64));
        let shown = heap.term("v", if counter.shows_variables { &variables } else { &[] });
        let called = heap.term("$called", &[number, shown]);
        let [exited, failed] = ["$exited", "$failed"].map(|port| heap.term(port, &[number]));
        let attempt = heap.compound(Atom::SOFT_ARROW, &[heap.at(slot), exited]);
        let either = heap.compound(Atom::SEMICOLON, &[attempt, failed]);
        let counted = heap.compound(Atom::COMMA, &[called, either]);
        heap.set(slot, counted);
        (heap.compound_at(attempt).first, slot)
    };
    counters.goals.iter().map(count).collect()
}
