//! What the observers note in the frame of each goal.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::compile::GoalSite;
use crate::engine::StoredClause;

/// What the search for loops notes of a call.
#[derive(Default)]
pub struct CallNotes {
    pub fingerprint: Option<u64>,
    pub changes: Vec<Change>,
    /// From 1 in each look.
    pub call_number: usize,
    /// How many effects there had been at its call, or at its latest exit if it is `repeat`.
    pub effects: usize,
    pub has_effect: bool,
    /// The frame of the first round from this site, its exits so far, and for how many rounds
    /// it has had no more.
    pub first: Option<(usize, usize, usize)>,
}

impl CallNotes {
    /// For a goal that was called before the look began.
    pub fn unknown() -> CallNotes {
        CallNotes { has_effect: true, ..CallNotes::default() }
    }
}

/// How an argument differs from the same one in the previous call of its recursion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Unbound,
    Same,
    Up,
    Down,
    Grows,
    /// It grows as `N - 1` does, when nothing works it out.
    Unevaluated,
    Shrinks,
    Other,
}

/// Where a goal stands in the search tree.
#[derive(Default)]
pub struct Branching {
    pub node: Option<usize>,
    /// The matching clauses that have not been entered.
    pub untried: VecDeque<Rc<StoredClause>>,
}

/// The goal that a failure is put down to.
pub struct Blame {
    /// The number of the copy of `Module:Goal`, as it was called, among the query's blamed goals.
    pub goal: usize,
    pub site: GoalSite,
    /// The goals that it ran inside, innermost first.
    pub callers: Vec<(GoalSite, String)>,
    /// How far on in its clause the outermost of them is.
    pub progress: u32,
}
