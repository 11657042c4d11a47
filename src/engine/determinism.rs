//! The choice point under a goal that must succeed, and leave no choice point of its own.
//!
//! Backtracking into it shows that the goal failed. If it is not the newest when the goal exits,
//! the goal left another.

use super::choices::Kind;
use super::{ControlFn, Machine, stubs};
use crate::term::Cell;

/// Where a retry's state starts among its saved registers.
const STATE: usize = 2;

impl Machine {
    /// Starts a check, and gives its level. `state` says whose it is, for `on_failure`.
    pub fn push_check(&mut self, on_failure: ControlFn, state: &[Cell]) -> usize {
        self.push_retry_of_kind(Kind::Check, on_failure, state);
        self.stacks.level
    }

    /// If the present call is the last of a checked goal and has no alternative, hands it that
    /// goal's check, so that a recursion needs only one.
    pub fn take_over_check(&mut self, state: &[Cell]) -> bool {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            let (level, saved) = (self.stacks.level, self.saved_registers(self.stacks.level));
            // The choice point is older than the call, so it cannot hold any term of the call's.
            let can_take = self.is_kind(level, Kind::Check)
                && self.choice_return(level).0 == self.stacks.frame
                && self.choice_alternative(level) != stubs::fail()
                && saved.len() == STATE + state.len()
                && state.iter().all(|cell| cell.is_immediate());
            if can_take {
                let places = saved.skip(STATE);
                places
                    .zip(state)
                    .for_each(|(at, &cell)| self.stacks.choices.words().set_cell(at, cell));
            }
            can_take
        }
    }

    /// Ends the check at a level. Gives its state if the goal has left a choice point.
    pub fn end_check(&mut self, wanted: usize) -> Option<Vec<Cell>> {
        // SAFETY: the level is used only once it has been found on the stack (rule 5).
        unsafe {
            let level = self.levels().find(|&level| level <= wanted)?;
            if level != wanted || !self.is_kind(level, Kind::Check) {
                return None;
            }
            let is_broken =
                level != self.stacks.level && self.choice_alternative(level) != stubs::fail();
            let saved = self.saved_registers(level).skip(STATE);
            let state = is_broken.then(|| saved.map(|at| self.stacks.choices.cell(at)).collect());
            self.disarm(level);
            state
        }
    }
}
