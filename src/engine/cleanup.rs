//! Cut, and the handlers of `setup_call_cleanup/3`, which a cut may have to run.
//!
//! A handler lives in a choice point. However that choice point goes, the handler is called
//! with the reason: `exit`, `fail`, `!`, `exception(Ball)` or `external_exception(Ball)`. After
//! a failure or an exception, it is the handler that carries them on.

use super::choices::Kind;
use super::{Machine, Next};
use crate::term::{Atom, Cell, Result};

// The saved registers of a handler's choice point, after the two that every retry has.
pub const HANDLER: usize = 2;
/// A variable that is bound while execution is past the guarded goal.
pub const EXITED: usize = 3;

#[derive(Default)]
pub struct Cleanups {
    /// The levels of the choice points that have a handler.
    pub levels: Vec<usize>,
    /// The highest of them, or 0.
    pub highest: usize,
}

impl Machine {
    /// Removes the choice points above `level`. If one has a handler, it stops there and gives
    /// the goal to run, after which the cut must be tried again.
    #[inline(always)]
    pub(super) unsafe fn cut(&mut self, level: usize) -> Option<Cell> {
        if level < self.cleanups.highest {
            return Some(self.take_handler(Atom::CUT.into()));
        }
        self.stacks.level = level;
        None
    }

    /// Cuts back past the newest handler's choice point, and gives the goal that runs it.
    #[cold]
    unsafe fn take_handler(&mut self, reason: Cell) -> Cell {
        let handler = self.saved_register(self.cleanups.highest, HANDLER);
        self.stacks.level = self.level_below(self.cleanups.highest);
        self.handler_goal(handler, reason)
    }

    /// The goal for the newest handler, whose choice point has just gone.
    pub(super) fn handler_goal(&mut self, handler: Cell, reason: Cell) -> Cell {
        self.cleanups.levels.pop();
        self.cleanups.highest = self.cleanups.levels.last().copied().unwrap_or(0);
        let goal = self.heap.compound(Atom::CALL, &[handler, reason]);
        self.keep_margin();
        goal
    }

    /// Installs a handler. `exited` is a new variable, to give to [`Machine::exit_cleanup`].
    pub fn push_cleanup(&mut self, handler: Cell, exited: Cell) {
        fn after_failure(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
            Ok(Next::Call(machine.handler_goal(args[0], Atom::FAIL.into())))
        }
        self.push_retry_of_kind(Kind::Cleanup, after_failure, &[handler, exited]);
        self.cleanups.levels.push(self.stacks.level);
        self.cleanups.highest = self.stacks.level;
    }

    /// Runs the handler now if the guarded goal left no choice point.
    pub fn exit_cleanup(&mut self, exited: Cell) -> Next {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            if self.stacks.level == self.cleanups.highest
                && self.heap.resolve(self.saved_register(self.stacks.level, EXITED)) == exited
            {
                let reason = self.heap.atom("exit");
                return Next::Call(self.take_handler(reason));
            }
            self.unify(exited, Atom::TRUE.into()).into()
        }
    }
}
