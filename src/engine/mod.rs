//! The machine that runs compiled clauses.
//!
//! It has four memories. The *heap* holds terms. *Frames* hold what a clause still needs after
//! a call. A *choice point* holds what is needed to try another alternative. The *trail* lists
//! the bindings to undo on the way back to one.
//!
//! The run loop never calls itself, so Prolog's depth costs no native stack.
//!
//! For speed, it reads those memories without checks. [`raw`] has those reads, and the rules that
//! make them sound. A function here that relies on its caller for a rule is an `unsafe fn`.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod backtrace;
mod builtin;
mod call;
mod choices;
mod cleanup;
mod collector;
mod database;
mod depth;
mod determinism;
mod dynamic;
mod effects;
mod exception;
mod fast_arithmetic;
mod frames;
mod globals;
mod limits;
mod link;
mod marks;
mod memory;
mod parts;
mod pausing;
mod poll;
mod query;
mod raw;
mod run;
mod steps;
mod stubs;
mod unify;

pub use backtrace::ActiveGoal;
pub use builtin::{Action, Builtin, ControlFn, Effect, Next};
pub use database::{Database, Definition, Module, StoredClause};
pub use dynamic::Cursor;
pub use link::Unknown;
pub use parts::{Part, Parts};
pub use poll::Progress;
pub use query::Outcome;
#[cfg(test)]
pub use steps::sampling;

use crate::arithmetic::Evaluator;
use crate::compile::{Line, PredicateId, Reg};
use crate::host::{Alarm, Outside};
use crate::stream::Streams;
use crate::syntax::Syntax;
use crate::term::{Cell, Error, Functor, Heap, Result};
use raw::{hot, lines, stack};

/// A place in some code.
type Address = *const Line;

const REGISTERS: usize = Reg::MAX as usize + 1;

/// How the machine gets at the libraries.
pub struct Autoloader {
    /// Loads the one that defines a predicate, if there is one.
    pub find: fn(&mut Machine, Functor) -> Result<Option<PredicateId>>,
    /// Adds a predicate's unread clauses.
    pub read: fn(&mut Machine, PredicateId) -> Result<()>,
}

/// One Prolog: its program, its streams and the state of the query that it is running.
pub struct Machine {
    pub heap: Heap,
    pub database: Database,
    pub syntax: Syntax,
    pub streams: Streams,
    pub evaluator: Evaluator,
    pub flags: link::Flags,
    pub parts: Parts,
    /// Rings when the running query is to stop.
    pub alarm: Alarm,
    pub errors: exception::Errors,
    pub memory: memory::Memory,
    pub limits: limits::Limits,
    pub effects: effects::Effects,
    pub polling: poll::Polling,
    pausing: pausing::Pausing,

    registers: Box<[Cell; REGISTERS]>,
    stacks: stack::Stacks,
    guard: choices::Guard,
    cleanups: cleanup::Cleanups,
    globals: globals::Globals,
    ages: collector::Ages,
    linking: link::Linking,
    /// Why the run loop is ending: whether there is an answer, or an error and its line.
    stopped: Option<std::result::Result<bool, (Error, Address)>>,
    /// Scratch space for unification: pairs of argument rows, and their length.
    unify_later: Vec<(usize, usize, usize)>,
}

impl Machine {
    pub fn new(
        outside: Outside,
        builtins: &[&'static [Builtin]],
        autoloader: Autoloader,
    ) -> Machine {
        let mut heap = Heap::default();
        let registers = Box::<[Cell; REGISTERS]>::new_zeroed();
        let (alarm, mut evaluator) = (outside.alarm.clone(), Evaluator::default());
        evaluator.alarm = alarm.clone();
        evaluator.random.seed(outside.seed());
        let mut machine = Machine {
            database: Database::new(builtins),
            syntax: Syntax::new(&mut heap.atoms),
            streams: Streams::new(&mut heap.atoms, outside),
            errors: exception::Errors::new(&mut heap.atoms),
            heap,
            evaluator,
            flags: Default::default(),
            parts: Default::default(),
            alarm,
            memory: Default::default(),
            limits: Default::default(),
            effects: Default::default(),
            polling: Default::default(),
            pausing: Default::default(),
            // SAFETY: a cell of zeros is the integer 0.
            registers: unsafe { registers.assume_init() },
            stacks: Default::default(),
            guard: Default::default(),
            cleanups: Default::default(),
            globals: Default::default(),
            ages: Default::default(),
            linking: link::Linking { autoloader, shapes: Default::default() },
            stopped: None,
            unify_later: Vec::new(),
        };
        machine.stacks.continuation = stubs::answer();
        machine.reset_choices();
        machine.set_memory_limit(machine.memory.limit());
        machine.plan_collections();
        machine
    }

    /// The way to files, the environment and the rest of the host.
    pub fn outside(&self) -> &Outside {
        &self.streams.outside
    }

    #[inline(always)]
    fn register(&self, reg: Reg) -> Cell {
        self.registers[usize::from(reg)]
    }

    #[inline(always)]
    fn set_register(&mut self, reg: Reg, value: Cell) {
        self.registers[usize::from(reg)] = value;
    }
}
