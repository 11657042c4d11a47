//! Running a query from outside: start it, ask for one answer after another, and end it.
//!
//! The machine runs one query at a time. Its bottom choice point stops the run loop with "no
//! more answers", and its bottom frame keeps the query's variables where the collector sees them.

use super::builtin::Prepared;
use super::choices::{BOTTOM, Kind};
use super::{Address, Machine, Next, stubs};
use crate::compile::{self, Clause, Entry};
use crate::term::{Atom, Cell, Result, Wait};

/// How an attempt to find an answer ended.
pub enum Outcome {
    Answer,
    NoAnswer,
    /// The ball, which is on the heap until the query is ended.
    Uncaught(Cell),
    Interrupted,
    OutOfTime,
    Halted(i32),
    Paused(Wait),
}

impl Machine {
    /// The level at which a query starts, just above its own choice point.
    pub(super) fn query_level(&self) -> usize {
        2 * BOTTOM
    }

    /// Looks for the first answer of a clause whose head has one argument, given as `kept`.
    /// The clause's variables in that argument show each answer.
    pub fn start_query(&mut self, clause: &Clause, kept: Cell) -> Outcome {
        assert_eq!(self.stacks.level, BOTTOM, "a query is open");
        // SAFETY: no query is open, so the stacks start afresh, with code that is just compiled.
        unsafe {
            (self.stacks.frame, self.stacks.continuation) = (0, stubs::answer());
            self.push_frame(1);
            self.set_slot(0, kept);
            self.push_choice(Kind::Plain, &[], stubs::no_answer());
            self.keep_margin();
            let start = self.call_clause(clause, kept).and_then(|next| self.follow(next));
            self.solve(start)
        }
    }

    /// The term that was given to [`Machine::start_query`], wherever the collector has put it.
    pub fn kept_term(&self) -> Cell {
        assert!(self.stacks.level >= self.query_level(), "no query is open");
        // SAFETY: the first word of the frames is the slot that `start_query` wrote (rule 2).
        self.heap.resolve(unsafe { self.stacks.frames.cell(0) })
    }

    /// After an answer: whether asking for another could give one.
    pub fn has_alternatives(&self) -> bool {
        self.stacks.level > self.query_level()
    }

    /// Goes on after a pause, or else looks for the next answer.
    pub fn go_on(&mut self) -> Outcome {
        assert!(self.stacks.level >= self.query_level(), "no query is open");
        // SAFETY: it goes on where the open query left off, and nothing has run since.
        unsafe {
            self.keep_margin();
            let paused = self.pausing.paused.take();
            self.solve(Ok(paused.map_or(stubs::fail(), |(at, _)| at)))
        }
    }

    /// Leaves whatever instruction the query had stopped in.
    fn leave_instruction(&mut self) {
        (self.pausing.paused, self.pausing.note) = (None, None);
        self.guard.alternative = std::ptr::null();
        self.drop_attention();
    }

    /// Runs the cleanup handlers that are left, until they use up the budget or the time.
    pub fn run_cleanup_handlers(&mut self) {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            self.leave_instruction();
            while let Some(handler) = self.cut(self.stacks.level.min(self.query_level())) {
                (self.stacks.frame, self.stacks.continuation) =
                    self.choice_return(self.query_level());
                let start = self.call_term(Atom::SYSTEM, handler);
                if matches!(self.solve(start), Outcome::Paused(_) | Outcome::OutOfTime) {
                    break;
                }
            }
        }
    }

    /// Undoes everything that the query did to the heap.
    pub fn end_query(&mut self) {
        // SAFETY: the trail's entries are the machine's own (rule 1).
        unsafe {
            self.leave_instruction();
            let hot = self.hot();
            self.undo_trail(hot, 0);
            self.forget_ages();
            self.heap.truncate(self.stacks.heap_floor);
            self.drop_bags_above(0);
            self.cleanups.levels.clear();
            self.drop_limits();
            self.replace_budget(None);
            (self.stacks.frame, self.stacks.level, self.cleanups.highest) = (0, BOTTOM, 0);
            (self.stacks.continuation, self.errors.last_call) = (stubs::answer(), stubs::fail());
            self.release_memory();
        }
    }

    /// Runs a clause that belongs to no predicate, such as a directive, on one argument.
    pub fn call_clause(&mut self, clause: &Clause, argument: Cell) -> Result<Next> {
        let code = compile::compile(&mut self.heap, &mut self.database, clause, Entry::GivenLevel)?;
        self.set_register(0, argument);
        self.set_register(1, Cell::size(self.stacks.level));
        let start = code.start();
        self.database.retire(code);
        Ok(Next::Enter(Prepared(start)))
    }

    unsafe fn solve(&mut self, start: Result<Address>) -> Outcome {
        let mut state = start.map_err(|error| (error, stubs::fail()));
        loop {
            let (error, at) = match state.and_then(|address| self.run(address)) {
                Ok(true) => return Outcome::Answer,
                Ok(false) => {
                    return self
                        .pausing
                        .paused
                        .map_or(Outcome::NoAnswer, |(_, it)| Outcome::Paused(it));
                }
                Err(thrown) => thrown,
            };
            match self.throw(error, at) {
                Ok(address) => state = Ok(address),
                Err(outcome) => return outcome,
            }
        }
    }
}
