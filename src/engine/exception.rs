//! Throwing and catching.
//!
//! `catch/3` leaves a choice point. Throwing copies the ball off the heap, then backtracks
//! from one such choice point to the next until one's pattern unifies with the ball.

use super::backtrace::{ActiveGoal, LibraryCall};
use super::choices::Kind;
use super::cleanup::{EXITED, HANDLER};
use super::lines::{code_of, instruction};
use super::stubs;
use super::{Address, Machine, Outcome};
use crate::compile::Instr;
use crate::source::Place;
use crate::term::{Atom, Atoms, Attributes, Cell, Error, ErrorKind, Functor, Part, Record};

// The saved registers of a catch's choice point.
const PATTERN: usize = 0;
/// A variable that is unbound while the guarded goal runs.
const STATE: usize = 1;

/// What is kept to say where an exception came from.
pub struct Errors {
    /// The source of the goal that raised the latest one.
    pub place: Option<Place>,
    /// The program's goals that were then in progress, innermost first.
    pub goals: Vec<ActiveGoal>,
    /// The latest call, to name in an error that the called predicate raises at once.
    pub(super) last_call: Address,
    pub(super) library_call: LibraryCall,
    /// The ball that Ctrl-C throws. No `catch/3` matches it.
    pub(super) interrupt_ball: Atom,
}

impl Errors {
    pub(super) fn new(atoms: &mut Atoms) -> Errors {
        let interrupt_ball = atoms.new_symbol("'$aborted'");
        atoms.pin(interrupt_ball);
        let (last_call, library_call) = (stubs::fail(), LibraryCall::none());
        Errors { place: None, goals: Vec::new(), last_call, library_call, interrupt_ball }
    }
}

impl Machine {
    /// Starts a `catch/3`. If it catches something, this call succeeds again with `state` bound.
    pub fn push_catch(&mut self, pattern: Cell, state: Cell) {
        // SAFETY: a stub is code that is never freed (rule 4).
        unsafe {
            self.push_choice(Kind::Catch, &[pattern, state], stubs::fail());
        }
    }

    /// Ends a `catch/3`, until backtracking goes back into its goal.
    pub fn exit_catch(&mut self, state: Cell) -> bool {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            if self.is_kind(self.stacks.level, Kind::Catch)
                && self.heap.resolve(self.saved_register(self.stacks.level, STATE)) == state
            {
                self.disarm(self.stacks.level);
                return true;
            }
            self.unify(state, Atom::TRUE.into())
        }
    }

    /// Raises an error at an instruction. Gives the address to go on at, or how the query ended.
    pub(super) unsafe fn throw(&mut self, error: Error, at: Address) -> Result<Address, Outcome> {
        // Code that only hears the alarm cannot tell a time limit from Ctrl-C.
        let error = match *error.0 {
            ErrorKind::Interrupt => self.check_interrupt().err().unwrap_or(error),
            _ => error,
        };
        let ball = match *error.0 {
            ErrorKind::Wait(wait) => {
                self.pausing.paused = Some((at, wait));
                return Err(Outcome::Paused(wait));
            }
            ErrorKind::Halt(status) => return Err(Outcome::Halted(status)),
            ErrorKind::OutOfTime => return Err(Outcome::OutOfTime),
            ErrorKind::Interrupt => {
                self.locate_error(at, None);
                self.errors.interrupt_ball.into()
            }
            ErrorKind::Refused(name) => {
                self.locate_error(at, None);
                let name = self.heap.atom(name);
                self.heap.compound(Atom::REFUSED, &[name])
            }
            ErrorKind::Ball(ball) => {
                // A ball that is only being passed on keeps its first place.
                if self.errors.place.is_none() {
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
        self.guard.alternative = std::ptr::null();
        self.pausing.note = None;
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

    unsafe fn unwind(&mut self, ball: &Record) -> Result<Address, Outcome> {
        let is_interrupt = ball.root() == self.errors.interrupt_ball.into();
        let is_refusal = ball.matches::<1>(ball.root(), Atom::REFUSED).is_some();
        while self.stacks.level > self.query_level() {
            let level = self.stacks.level;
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
                self.stacks.level = self.level_below(level);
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
    unsafe fn restore_with(&mut self, ball: &Record) -> Cell {
        self.drop_bags_above(self.stacks.level);
        let hot = self.hot();
        self.pop_choice(hot);
        self.end_abandoned_dry_run();
        self.heap.paste(ball)
    }

    /// Notes where an error was raised, for the message if nothing catches it.
    unsafe fn locate_error(&mut self, at: Address, place: Option<Place>) {
        self.errors.goals = if place.is_some() { Vec::new() } else { self.active_goals(at) };
        self.errors.place = place.or_else(|| Some(self.errors.goals.first()?.place.clone()));
    }

    /// The predicate to name in the context of an error at `at`, as `Module:Name/Arity`.
    unsafe fn culprit_at(&mut self, at: Address) -> Option<Cell> {
        let (module, functor) = match *instruction(at) {
            Instr::Builtin { id, .. } | Instr::Control { id } => {
                let row = self.database.builtin(id);
                (Atom::SYSTEM, Functor::new(self.heap.atoms.intern(row.name), row.arity))
            }
            Instr::CallGoal { extra, .. } => {
                (Atom::SYSTEM, Functor::new(Atom::CALL, usize::from(extra) + 1))
            }
            Instr::Construct { .. } => (Atom::SYSTEM, Functor::new(Atom::CALL, 1)),
            Instr::Link { .. } | Instr::Enter { .. } => code_of(self.errors.last_call)?.predicate?,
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
