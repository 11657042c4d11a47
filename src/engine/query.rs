//! Running a query from outside: start it, ask for one answer after another, and end it.
//!
//! The machine runs one query at a time. Its bottom choice point stops the run loop with "no
//! more answers", and its bottom frame keeps the query's variables where the collector sees them.

use super::builtin::Prepared;
use super::choices::{BOTTOM, Kind};
use super::{Address, Machine, Next, stubs};
use crate::compile::{self, Clause, Entry};
use crate::term::{Atom, Cell, Result};

/// How an attempt to find an answer ended.
pub enum Outcome {
    Answer,
    NoAnswer,
    /// The ball, which is on the heap until the query is ended.
    Uncaught(Cell),
    Interrupted,
    Halted(i32),
}

impl Machine {
    /// The level at which a query starts, just above its own choice point.
    pub(super) fn query_level(&self) -> usize {
        2 * BOTTOM
    }

    /// Looks for the first answer of a clause whose head has one argument, given as `kept`.
    /// The clause's variables in that argument show each answer.
    pub fn start_query(&mut self, clause: &Clause, kept: Cell) -> Outcome {
        (self.frame, self.continuation) = (0, stubs::answer());
        self.push_frame(1);
        self.set_slot(0, kept);
        self.push_choice(Kind::Plain, &[], stubs::no_answer());
        self.keep_margin();
        let start = self.call_clause(clause, kept).and_then(|next| self.follow(next));
        self.solve(start)
    }

    /// The term that was given to [`Machine::start_query`], wherever the collector has put it.
    pub fn kept_term(&self) -> Cell {
        self.heap.resolve(self.slot(0))
    }

    /// After an answer: whether asking for another could give one.
    pub fn has_alternatives(&self) -> bool {
        self.level > self.query_level()
    }

    /// After an answer: looks for the next.
    pub fn next_answer(&mut self) -> Outcome {
        self.keep_margin();
        self.solve(Ok(stubs::fail()))
    }

    /// Runs the cleanup handlers that are left, and undoes everything that the query did to the heap.
    pub fn end_query(&mut self, runs_handlers: bool) {
        while let Some(handler) =
            runs_handlers.then(|| self.cut(self.level.min(self.query_level()))).flatten()
        {
            (self.frame, self.continuation) = self.choice_return(self.query_level());
            let start = self.call_term(Atom::SYSTEM, handler);
            self.solve(start);
        }
        self.guard_alternative = std::ptr::null();
        self.drop_attention();
        let hot = self.hot();
        self.undo_trail(hot, 0);
        self.forget_ages();
        self.heap.truncate(self.heap_floor);
        self.drop_bags_above(0);
        self.cleanups.clear();
        self.limits = Default::default();
        (self.frame, self.level, self.cleanup_level) = (0, BOTTOM, 0);
        (self.continuation, self.last_call) = (stubs::answer(), stubs::fail());
        self.release_memory();
    }

    /// Runs a clause that belongs to no predicate, such as a directive, on one argument.
    pub fn call_clause(&mut self, clause: &Clause, argument: Cell) -> Result<Next> {
        let code = compile::compile(&mut self.heap, &mut self.database, clause, Entry::GivenLevel)?;
        self.set_register(0, argument);
        self.set_register(1, Cell::size(self.level));
        let start = code.start();
        self.database.retire(code);
        Ok(Next::Enter(Prepared(start)))
    }

    fn solve(&mut self, start: Result<Address>) -> Outcome {
        let mut state = start.map_err(|error| (error, stubs::fail()));
        loop {
            let (error, at) = match state.and_then(|address| self.run(address)) {
                Ok(true) => return Outcome::Answer,
                Ok(false) => return Outcome::NoAnswer,
                Err(thrown) => thrown,
            };
            match self.throw(error, at) {
                Ok(address) => state = Ok(address),
                Err(outcome) => return outcome,
            }
        }
    }
}
