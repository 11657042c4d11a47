//! Leaving the run loop in the middle of a query, to go on later.
//!
//! All of a query's state is in the machine, so a pause is only a return with a note of the line
//! to go on at. The poll pauses when the budget of inferences is spent. A built-in that must wait,
//! for input or in a long piece of work, is run again from its start.

use super::builtin::Prepared;
use super::{Address, Machine, Next, stubs};
use crate::term::{Cell, Error, ErrorKind, Wait};

#[derive(Default)]
pub struct Pausing {
    /// The count of inferences at which the budget is spent.
    spent_at: Option<u64>,
    /// Where the paused query goes on, and what it waits for.
    pub(super) paused: Option<(Address, Wait)>,
    /// What a built-in has left for its next run, and the goals that it had woken by then.
    pub(super) note: Option<(u64, Vec<(Cell, Cell)>)>,
}

impl Machine {
    /// Has the query pause after so many more inferences. Gives what was left of the last budget.
    pub fn replace_budget(&mut self, budget: Option<u64>) -> u64 {
        let now = self.inferences();
        let spent_at = budget.map(|budget| now.saturating_add(budget));
        let before = std::mem::replace(&mut self.pausing.spent_at, spent_at);
        self.plan_next_poll();
        before.map_or(u64::MAX, |before| before.saturating_sub(now))
    }

    /// How many inferences there may be before a pause. A query that is being stopped has none.
    pub fn budget_left(&self) -> u64 {
        let spent_at = self.pausing.spent_at.filter(|_| !self.effects.is_stopping);
        spent_at.map_or(u64::MAX, |at| at.saturating_sub(self.inferences()))
    }

    /// Charges the budget for a built-in's own steps, which are not inferences.
    pub fn spend(&mut self, steps: u64) {
        self.pausing.spent_at = self.pausing.spent_at.map(|at| at.saturating_sub(steps));
        self.plan_next_poll();
    }

    /// Gives a line that ends the run loop.
    #[cold]
    pub(super) fn pause_before(&mut self, next: Address) -> Address {
        self.pausing.paused = Some((next, Wait::Budget));
        stubs::no_answer()
    }

    /// For a built-in that has left a choice point to go on from.
    pub fn pause_then_retry(&mut self) -> Next {
        Next::Enter(Prepared(self.pause_before(stubs::fail())))
    }

    /// For a built-in to return. When it is run again, [`Machine::resumed`] gives it the `note`.
    pub fn suspend(&mut self, wait: Wait, note: u64) -> Error {
        // Those goals must not run before the built-in has finished.
        self.pausing.note = Some((note, std::mem::take(&mut self.polling.woken)));
        self.review_attention();
        ErrorKind::Wait(wait).into()
    }

    /// Each built-in that may [suspend](Machine::suspend) itself starts by asking this.
    #[inline]
    pub fn resumed(&mut self) -> Option<u64> {
        let (note, woken) = self.pausing.note.take()?;
        self.polling.woken = woken;
        self.review_attention();
        Some(note)
    }
}
