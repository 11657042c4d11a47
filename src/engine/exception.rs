//! Throwing and catching.
//!
//! `catch/3` leaves a choice point. Throwing copies the ball off the heap, then backtracks
//! from one such choice point to the next until one's pattern unifies with the ball.

use super::choices::Kind;
use super::cleanup::{EXITED, HANDLER};
use super::stubs::{self, code_of, instruction};
use super::{Address, Machine, Outcome};
use crate::compile::Instr;
use crate::source::Place;
use crate::term::{Atom, Attributes, Cell, Error, ErrorKind, Functor, Part, Record};

// The saved registers of a catch's choice point.
const PATTERN: usize = 0;
/// A variable that is unbound while the guarded goal runs.
const STATE: usize = 1;

impl Machine {
    /// Starts a `catch/3`. If it catches something, this call succeeds again with `state` bound.
    pub fn push_catch(&mut self, pattern: Cell, state: Cell) {
        self.push_choice(Kind::Catch, &[pattern, state], stubs::fail());
    }

    /// Ends a `catch/3`, until backtracking goes back into its goal.
    pub fn exit_catch(&mut self, state: Cell) -> bool {
        if self.is_kind(self.level, Kind::Catch)
            && self.heap.resolve(self.saved_register(self.level, STATE)) == state
        {
            self.disarm(self.level);
            return true;
        }
        self.unify(state, Atom::TRUE.into())
    }

    /// Raises an error at an instruction. Gives the address to go on at, or how the query ended.
    pub(super) fn throw(&mut self, error: Error, at: Address) -> Result<Address, Outcome> {
        // Code that only looks at the flag cannot tell a time limit from Ctrl-C.
        let error = match *error.0 {
            ErrorKind::Interrupt => self.check_interrupt().err().unwrap_or(error),
            _ => error,
        };
        let ball = match *error.0 {
            ErrorKind::Halt(status) => return Err(Outcome::Halted(status)),
            ErrorKind::Interrupt => {
                self.locate_error(at, None);
                self.interrupt_ball.into()
            }
            ErrorKind::Refused(name) => {
                self.locate_error(at, None);
                let name = self.heap.atom(name);
                self.heap.compound(Atom::REFUSED, &[name])
            }
            ErrorKind::Ball(ball) => {
                // A ball that is only being passed on keeps its first place.
                if self.error_place.is_none() {
                    self.locate_error(at, None);
                }
                ball
            }
            ErrorKind::Formal { formal, culprit, detail, place } => {
                self.locate_error(at, place);
                let culprit = match culprit {
                    Some((name, arity)) => {
                        let name = self.heap.atoms.intern(name);
                        Some(self.heap.indicator(Functor::new(name, arity)))
                    }
                    None => self.culprit_at(at),
                };
                self.error_term(&formal, culprit, detail)
            }
        };
        self.guard_alternative = std::ptr::null();
        self.drop_attention();
        let ball = self.heap.record(ball, Attributes::Keep);
        let next = self.unwind(&ball);
        self.release_memory();
        self.keep_margin();
        next
    }

    /// `error(Formal, context(Culprit, Detail))`.
    pub fn error_term(
        &mut self,
        formal: &Part,
        culprit: Option<Cell>,
        detail: Option<String>,
    ) -> Cell {
        let formal = formal.build(&mut self.heap);
        let detail = detail.map(|detail| self.heap.atom(&detail));
        let parts = [culprit, detail].map(|part| part.unwrap_or_else(|| self.heap.new_var()));
        let context = self.heap.compound(Atom::CONTEXT, &parts);
        self.heap.compound(Atom::ERROR, &[formal, context])
    }

    fn unwind(&mut self, ball: &Record) -> Result<Address, Outcome> {
        let is_interrupt = ball.root() == self.interrupt_ball.into();
        let is_refusal = ball.matches::<1>(ball.root(), Atom::REFUSED).is_some();
        while self.level > self.query_level() {
            let level = self.level;
            let is_unbound = |machine: &Machine, at| {
                machine.heap.resolve(machine.saved_register(level, at)).is_var()
            };
            if self.is_kind(level, Kind::Cleanup) {
                let reason =
                    if is_unbound(self, EXITED) { "exception" } else { "external_exception" };
                let ball = self.restore_with(ball);
                let reason = self.heap.term(reason, &[ball]);
                let goal = self.handler_goal(self.registers[HANDLER], reason);
                return Ok(self.call_next(goal));
            }
            if is_interrupt || !self.is_kind(level, Kind::Catch) || !is_unbound(self, STATE) {
                self.level = self.level_below(level);
                continue;
            }
            let ball = self.restore_with(ball);
            let (pattern, state) = (self.registers[PATTERN], self.registers[STATE]);
            if !(is_refusal && self.heap.resolve(pattern).is_var())
                && self.can_unify(pattern, ball)
                && self.unify(pattern, ball)
                && self.unify(state, Atom::FALSE.into())
            {
                return Ok(stubs::proceed());
            }
        }
        let ball = self.restore_with(ball);
        Err(if is_interrupt { Outcome::Interrupted } else { Outcome::Uncaught(ball) })
    }

    /// Backtracks to the newest choice point, and gives a copy of the ball there.
    fn restore_with(&mut self, ball: &Record) -> Cell {
        self.drop_bags_above(self.level);
        let hot = self.hot();
        self.pop_choice(hot);
        self.heap.paste(ball)
    }

    /// Notes where an error was raised, for the message if nothing catches it.
    fn locate_error(&mut self, at: Address, place: Option<Place>) {
        self.error_goals = if place.is_some() { Vec::new() } else { self.active_goals(at) };
        self.error_place = place.or_else(|| Some(self.error_goals.first()?.place.clone()));
    }

    /// The predicate to name in the context of an error at `at`, as `Module:Name/Arity`.
    fn culprit_at(&mut self, at: Address) -> Option<Cell> {
        let (module, functor) = match *instruction(at) {
            Instr::Builtin { id, .. } | Instr::Control { id } => {
                let row = self.database.builtin(id);
                (Atom::SYSTEM, Functor::new(self.heap.atoms.intern(row.name), row.arity))
            }
            Instr::CallGoal { extra, .. } => {
                (Atom::SYSTEM, Functor::new(Atom::CALL, usize::from(extra) + 1))
            }
            Instr::Construct { .. } => (Atom::SYSTEM, Functor::new(Atom::CALL, 1)),
            Instr::Link { .. } | Instr::Enter { .. } => code_of(self.last_call)?.predicate?,
            _ => (Atom::SYSTEM, code_of(at)?.sites(at).last()?.culprit),
        };
        if self.heap.atoms.text(functor.name).starts_with('$') {
            return None;
        }
        let indicator = self.heap.indicator(functor);
        let module = if self.database.module(module).is_system { Atom::SYSTEM } else { module };
        Some(if module == Atom::USER { indicator } else { self.heap.qualified(module, indicator) })
    }
}
