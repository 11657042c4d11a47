//! The one place where running code is interrupted.
//!
//! Each call checks the heap's top against a limit and counts down a budget. Ctrl-C, garbage
//! collection, the memory limit and goals woken by a binding all work by tripping that check.
//!
//! A woken goal may also have to run in the middle of a clause. The clause's live registers are
//! then set aside in a frame, and the goal returns to the instruction that was about to run.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::choices::Kind;
use super::stubs::{self, address_to_cell, cell_to_address, site_of};
use super::{Address, Machine};
use crate::compile::{Guard, PredicateId, Reg};
use crate::term::{Atom, Cell, Result};

pub const CALLS_BETWEEN_POLLS: u32 = 4096;

// The slots of a frame that holds a clause set aside. Register numbers and values follow.
pub const SLOT_COUNT: usize = 0;
pub const RESUME_AT: usize = 1;
const GUARD_LEVEL: usize = 2;
const FIXED_SLOTS: usize = 3;

/// Figures that each poll brings up to date.
#[derive(Default)]
pub struct Progress {
    pub inferences: AtomicU64,
    pub bytes: AtomicUsize,
}

impl Machine {
    /// How many predicates have been called. Goals that run in line are not counted.
    pub fn inferences(&self) -> u64 {
        self.calls_counted - u64::from(self.calls_until_poll)
    }

    /// Counts a call, and tells whether it must poll.
    #[inline(always)]
    pub(super) fn count_call(&mut self) -> bool {
        self.calls_until_poll -= 1;
        self.calls_until_poll == 0 || self.heap.top() >= self.poll_at
    }

    /// An error if Ctrl-C was pressed or time is up. A slow built-in calls this now and then.
    pub fn check_interrupt(&mut self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            return self.answer_interrupt();
        }
        Ok(())
    }

    #[cold]
    pub(super) fn poll_before_entering(&mut self, predicate: PredicateId) -> Result<Address> {
        let predicate = &self.database[predicate];
        self.poll(predicate.functor.arity as usize, predicate.link_stub())
    }

    /// Does whatever is due. The first `live` registers are in use, and `next` is where to go on.
    #[cold]
    pub(super) fn poll(&mut self, live: usize, next: Address) -> Result<Address> {
        if self.calls_until_poll == 0 {
            self.check_inferences()?;
        }
        let interrupt = self.check_interrupt();
        (self.on_poll)(self, interrupt)?;
        if self.woken.is_empty() {
            self.progress.inferences.store(self.inferences(), Ordering::Relaxed);
            self.progress.bytes.store(self.memory_used().iter().sum(), Ordering::Relaxed);
            self.manage_memory(live).or_else(|overflow| (self.on_poll)(self, Err(overflow)))?;
            return Ok(next);
        }
        let goal = self.take_woken();
        self.set_aside(next, &Vec::from_iter(0..live as Reg));
        self.call_term(Atom::SYSTEM, goal)
    }

    /// Whether an attributed variable has been bound, and its hooks have yet to run.
    #[cold]
    pub fn has_woken_goals(&self) -> bool {
        !self.woken.is_empty()
    }

    fn take_woken(&mut self) -> Cell {
        let mut bindings = Cell::NIL;
        while let Some((attributes, value)) = self.woken.pop() {
            let binding = self.heap.compound(Atom::MINUS, &[attributes, value]);
            bindings = self.heap.pair(binding, bindings);
        }
        self.review_attention();
        self.heap.term("$wake", &[bindings])
    }

    /// Runs the woken goals, then the instruction at `at`.
    #[cold]
    pub(super) fn wake_before(&mut self, at: Address) -> Result<Address> {
        let goal = self.take_woken();
        self.run_before(at, goal)
    }

    /// Runs a goal, then the instruction at `at`.
    #[cold]
    pub(super) fn run_before(&mut self, at: Address, goal: Cell) -> Result<Address> {
        self.interrupt_clause(at, goal, at)
    }

    /// Runs a goal in place of the built-in at `at`.
    #[cold]
    pub(super) fn run_instead(&mut self, at: Address, goal: Cell) -> Result<Address> {
        self.last_call = at;
        self.interrupt_clause(at, goal, at.wrapping_add(1))
    }

    fn interrupt_clause(&mut self, at: Address, goal: Cell, next: Address) -> Result<Address> {
        // The goal will have guards of its own, so the current one must become a choice point.
        let (code, site) = site_of(at);
        if site.guard != Guard::None && self.guard_level.is_none() {
            let level = self.level;
            if site.guard == Guard::Condition {
                let (frame, continuation) = (self.frame, self.continuation);
                self.set_clause_aside(self.guard_alternative, self.guard_alternative);
                self.guard_alternative = stubs::resume();
                self.realise_guard(Kind::Plain, 0);
                (self.frame, self.continuation) = (frame, continuation);
            } else if !self.guard_alternative.is_null() {
                self.realise_guard(
                    Kind::Plain,
                    code.predicate.map_or(0, |(_, head)| head.arity as usize),
                );
            }
            self.guard_level = Some(level);
        }
        self.set_clause_aside(at, next);
        self.call_term(Atom::SYSTEM, goal)
    }

    fn set_clause_aside(&mut self, at: Address, next: Address) {
        let (code, site) = site_of(at);
        if site.has_frame {
            // The collector finds the live slots just before a continuation.
            self.continuation = at.wrapping_add(1);
        }
        self.set_aside(next, code.live_registers(site));
    }

    /// Pushes a frame from which success goes on at `at`, with these registers as they are now.
    fn set_aside(&mut self, at: Address, registers: &[Reg]) {
        let count = FIXED_SLOTS + 2 * registers.len();
        let guard_level = self.guard_level.take().unwrap_or(0);
        self.review_attention();
        self.push_frame(count);
        self.set_slot(SLOT_COUNT, Cell::size(count));
        self.set_slot(RESUME_AT, address_to_cell(at));
        self.set_slot(GUARD_LEVEL, Cell::size(guard_level));
        for (slot, &reg) in (FIXED_SLOTS..).step_by(2).zip(registers) {
            self.set_slot(slot, Cell::size(reg.into()));
            self.set_slot(slot + 1, self.register(reg));
        }
        self.continuation = stubs::resume();
    }

    pub(super) fn resume(&mut self) -> Address {
        for slot in (FIXED_SLOTS..self.slot(SLOT_COUNT).index()).step_by(2) {
            self.set_register(self.slot(slot).index() as Reg, self.slot(slot + 1));
        }
        let at = cell_to_address(self.slot(RESUME_AT));
        self.guard_level = Some(self.slot(GUARD_LEVEL).index()).filter(|&level| level > 0);
        self.review_attention();
        self.pop_frame();
        at
    }

    /// Ends a guard in which an attributed variable was bound.
    #[cold]
    pub(super) fn commit_slowly(&mut self, at: Address) -> Result<Address> {
        if !self.woken.is_empty() {
            return self.wake_before(at);
        }
        if let Some(handler) = self.guard_level.and_then(|level| self.cut(level)) {
            return self.run_before(at, handler);
        }
        self.drop_attention();
        Ok(at.wrapping_add(1))
    }

    #[cold]
    pub(super) fn drop_attention(&mut self) {
        self.woken.clear();
        self.guard_level = None;
        self.review_attention();
    }

    pub(super) fn review_attention(&mut self) {
        self.attention = !self.woken.is_empty() || self.guard_level.is_some();
        self.poll_at = if self.attention { 0 } else { self.memory.poll_at() };
    }
}
