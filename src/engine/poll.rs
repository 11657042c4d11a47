//! The one place where running code is interrupted.
//!
//! Each call checks the heap's top against a limit and counts down. Ctrl-C, a pause,
//! garbage collection, the limits and goals woken by a binding all work by tripping that check.
//!
//! A woken goal may also have to run in the middle of a clause. The clause's live registers are
//! then set aside in a frame, and the goal returns to the instruction that was about to run.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::choices::Kind;
use super::lines::{address_to_cell, cell_to_address, site_of};
use super::stubs;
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
    /// The calls made so far.
    pub inferences: AtomicU64,
    /// The memory in use.
    pub bytes: AtomicUsize,
}

pub struct Polling {
    /// A call polls when the heap's top reaches this. Anything urgent sets it to 0.
    pub(super) at: usize,
    /// A call also polls when this reaches 0.
    pub(super) calls_left: u32,
    /// The calls made up to the next time that it does.
    pub(super) calls_counted: u64,
    /// Whether a goal is woken or the guard has a level, so that the usual paths need only one test.
    pub(super) attention: bool,
    /// The attributes and new values of the attributed variables bound since the last wake-up.
    pub(super) woken: Vec<(Cell, Cell)>,
    /// Called at each poll with any reason to stop, which it may put off. It may also have all
    /// code compiled again, so a loop that has polled must go on through its predicate's entry.
    pub hook: fn(&mut Machine, Result<()>) -> Result<()>,
    /// How far the machine has got, for another thread to show.
    pub progress: Arc<Progress>,
}

impl Default for Polling {
    fn default() -> Polling {
        Polling {
            at: 0,
            calls_left: CALLS_BETWEEN_POLLS,
            calls_counted: CALLS_BETWEEN_POLLS.into(),
            attention: false,
            woken: Vec::new(),
            hook: |_, stop| stop,
            progress: Arc::default(),
        }
    }
}

impl Machine {
    /// How many predicates have been called. Goals that run in line are not counted.
    pub fn inferences(&self) -> u64 {
        self.polling.calls_counted - u64::from(self.polling.calls_left)
    }

    /// Counts a call, and tells whether it must poll.
    #[inline(always)]
    pub(super) fn count_call(&mut self) -> bool {
        self.polling.calls_left -= 1;
        self.polling.calls_left == 0 || self.heap.top() >= self.polling.at
    }

    /// An error if Ctrl-C was pressed or time is up. A slow built-in calls this now and then.
    pub fn check_interrupt(&mut self) -> Result<()> {
        if self.alarm.rings() {
            return self.answer_alarm();
        }
        Ok(())
    }

    #[cold]
    pub(super) unsafe fn poll_before_entering(
        &mut self,
        predicate: PredicateId,
    ) -> Result<Address> {
        let predicate = &self.database[predicate];
        self.poll(predicate.functor.arity as usize, predicate.link_stub())
    }

    /// Does whatever is due. The first `live` registers are in use, and `next` is where to go on.
    #[cold]
    pub(super) unsafe fn poll(&mut self, live: usize, next: Address) -> Result<Address> {
        if self.polling.calls_left == 0 {
            self.check_inferences()?;
        }
        let interrupt = if self.alarm.rings_now() { self.answer_alarm() } else { Ok(()) };
        (self.polling.hook)(self, interrupt)?;
        if self.polling.woken.is_empty() {
            self.polling.progress.inferences.store(self.inferences(), Ordering::Relaxed);
            self.polling.progress.bytes.store(self.memory_used().iter().sum(), Ordering::Relaxed);
            self.manage_memory(live)
                .or_else(|overflow| (self.polling.hook)(self, Err(overflow)))?;
            return Ok(if self.budget_left() == 0 { self.pause_before(next) } else { next });
        }
        let goal = self.take_woken();
        self.set_aside(next, &Vec::from_iter(0..live as Reg));
        self.call_term(Atom::SYSTEM, goal)
    }

    /// Whether an attributed variable has been bound, and its hooks have yet to run.
    #[cold]
    pub fn has_woken_goals(&self) -> bool {
        !self.polling.woken.is_empty()
    }

    fn take_woken(&mut self) -> Cell {
        let mut bindings = Cell::NIL;
        while let Some((attributes, value)) = self.polling.woken.pop() {
            let binding = self.heap.compound(Atom::MINUS, &[attributes, value]);
            bindings = self.heap.pair(binding, bindings);
        }
        self.review_attention();
        self.heap.term("$wake", &[bindings])
    }

    /// Runs the woken goals, then the instruction at `at`.
    #[cold]
    pub(super) unsafe fn wake_before(&mut self, at: Address) -> Result<Address> {
        let goal = self.take_woken();
        self.run_before(at, goal)
    }

    /// Runs a goal, then the instruction at `at`.
    #[cold]
    pub(super) unsafe fn run_before(&mut self, at: Address, goal: Cell) -> Result<Address> {
        self.interrupt_clause(at, goal, at)
    }

    /// Runs a goal in place of the built-in at `at`.
    #[cold]
    pub(super) unsafe fn run_instead(&mut self, at: Address, goal: Cell) -> Result<Address> {
        self.errors.last_call = at;
        self.interrupt_clause(at, goal, at.wrapping_add(1))
    }

    unsafe fn interrupt_clause(
        &mut self,
        at: Address,
        goal: Cell,
        next: Address,
    ) -> Result<Address> {
        // The goal will have guards of its own, so the current one must become a choice point.
        let (code, site) = site_of(at);
        if site.guard != Guard::None && self.guard.level.is_none() {
            let level = self.stacks.level;
            if site.guard == Guard::Condition {
                let (frame, continuation) = (self.stacks.frame, self.stacks.continuation);
                self.set_clause_aside(self.guard.alternative, self.guard.alternative);
                self.guard.alternative = stubs::resume();
                self.realise_guard(Kind::Plain, 0);
                (self.stacks.frame, self.stacks.continuation) = (frame, continuation);
            } else if !self.guard.alternative.is_null() {
                self.realise_guard(
                    Kind::Plain,
                    code.predicate.map_or(0, |(_, head)| head.arity as usize),
                );
            }
            self.guard.level = Some(level);
        }
        self.set_clause_aside(at, next);
        self.call_term(Atom::SYSTEM, goal)
    }

    unsafe fn set_clause_aside(&mut self, at: Address, next: Address) {
        let (code, site) = site_of(at);
        if site.has_frame {
            // The collector finds the live slots just before a continuation.
            self.stacks.continuation = at.wrapping_add(1);
        }
        self.set_aside(next, code.live_registers(site));
    }

    /// Pushes a frame from which success goes on at `at`, with these registers as they are now.
    unsafe fn set_aside(&mut self, at: Address, registers: &[Reg]) {
        let count = FIXED_SLOTS + 2 * registers.len();
        let guard_level = self.guard.level.take().unwrap_or(0);
        self.review_attention();
        self.push_frame(count);
        self.set_slot(SLOT_COUNT, Cell::size(count));
        self.set_slot(RESUME_AT, address_to_cell(at));
        self.set_slot(GUARD_LEVEL, Cell::size(guard_level));
        for (slot, &reg) in (FIXED_SLOTS..).step_by(2).zip(registers) {
            self.set_slot(slot, Cell::size(reg.into()));
            self.set_slot(slot + 1, self.register(reg));
        }
        self.stacks.continuation = stubs::resume();
    }

    pub(super) unsafe fn resume(&mut self) -> Address {
        for slot in (FIXED_SLOTS..self.slot(SLOT_COUNT).index()).step_by(2) {
            self.set_register(self.slot(slot).index() as Reg, self.slot(slot + 1));
        }
        let at = cell_to_address(self.slot(RESUME_AT));
        self.guard.level = Some(self.slot(GUARD_LEVEL).index()).filter(|&level| level > 0);
        self.review_attention();
        self.pop_frame();
        at
    }

    /// Ends a guard in which an attributed variable was bound.
    #[cold]
    pub(super) unsafe fn commit_slowly(&mut self, at: Address) -> Result<Address> {
        if !self.polling.woken.is_empty() {
            return self.wake_before(at);
        }
        if let Some(handler) = self.guard.level.and_then(|level| self.cut(level)) {
            return self.run_before(at, handler);
        }
        self.drop_attention();
        Ok(at.wrapping_add(1))
    }

    #[cold]
    pub(super) fn drop_attention(&mut self) {
        self.polling.woken.clear();
        self.guard.level = None;
        self.review_attention();
    }

    pub(super) fn review_attention(&mut self) {
        self.polling.attention = !self.polling.woken.is_empty() || self.guard.level.is_some();
        self.polling.at = if self.polling.attention { 0 } else { self.memory.poll_at() };
    }
}
