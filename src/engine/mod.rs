//! The machine that runs compiled clauses.
//!
//! It has four memories. The *heap* holds terms. *Frames* hold what a clause still needs after
//! a call. A *choice point* holds what is needed to try another alternative. The *trail* lists
//! the bindings to undo on the way back to one.
//!
//! The run loop never calls itself, so Prolog's depth costs no native stack.
//!
//! # What makes the unchecked code sound
//!
//! 1. Every cell that the machine can reach points below the heap's top. Backtracking keeps
//!    that true through the trail, and the collector by renumbering every live cell.
//! 2. Code reads only the registers and slots that it has written. The compiler sees to that.
//! 3. The heap has [`HEAP_MARGIN`](crate::compile::HEAP_MARGIN) spare cells after each check
//!    for room, and no code takes more before the next.
//! 4. Code is freed only by the collector, once nothing on the stacks points into it.
//!
//! Debug builds check every access to the heap and the stacks.
#![allow(unsafe_code)]

mod backtrace;
mod builtin;
mod call;
mod choices;
mod cleanup;
mod collector;
mod database;
mod determinism;
mod dynamic;
mod effects;
mod exception;
mod fast_arithmetic;
mod frames;
mod globals;
mod hot;
mod limits;
mod link;
mod marks;
mod memory;
mod poll;
mod query;
mod run;
mod stack;
mod states;
mod steps;
mod stubs;
mod unify;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::{FxHashMap, FxHashSet};

pub use backtrace::ActiveGoal;
pub use builtin::{Action, Builtin, ControlFn, Effect, Next};
pub use database::{Database, Definition, Module, StoredClause};
pub use dynamic::Cursor;
pub use link::Unknown;
pub use poll::Progress;
pub use query::Outcome;
pub use states::{State, States};

use crate::arithmetic::Evaluator;
use crate::compile::{Code, Line, PredicateId, Reg};
use crate::host::Console;
use crate::source::Place;
use crate::stream::Streams;
use crate::syntax::Syntax;
use crate::term::{Atom, Bag, Cell, Error, Functor, Heap, Result};
use stack::Stack;

/// A place in some code.
type Address = *const Line;

const REGISTERS: usize = Reg::MAX as usize + 1;

/// Loads the library that defines a predicate, if there is one.
pub type Autoloader = fn(&mut Machine, Functor) -> Result<Option<PredicateId>>;

/// One Prolog: its program, its streams and the state of the query that it is running.
pub struct Machine {
    pub heap: Heap,
    pub database: Database,
    pub syntax: Syntax,
    pub streams: Streams,
    pub evaluator: Evaluator,
    /// What built-ins keep between calls.
    pub states: States,
    /// Set this, from a signal handler or another thread, to stop the running query.
    pub interrupt: Arc<AtomicBool>,
    /// How far the machine has got, for another thread to show.
    pub progress: Arc<Progress>,
    pub unknown: Unknown,
    /// Whether a unification that the occurs check refuses is an error, and not a failure.
    pub cycles_are_errors: bool,
    /// The source of the goal that raised the latest exception.
    pub error_place: Option<Place>,
    /// The program's goals that were then in progress, innermost first.
    pub error_goals: Vec<ActiveGoal>,
    pub memory: memory::Memory,
    pub limits: limits::Limits,
    pub effects: effects::Effects,
    /// Called at each poll with any reason to stop, which it may put off. It may also have all
    /// code compiled again, so a loop that has polled must go on through its predicate's entry.
    pub on_poll: fn(&mut Machine, Result<()>) -> Result<()>,
    autoloader: Autoloader,

    registers: Box<[Cell; REGISTERS]>,
    /// Where to go when the current clause succeeds.
    continuation: Address,
    /// Why the run loop is ending: whether there is an answer, or an error and its line.
    stopped: Option<std::result::Result<bool, (Error, Address)>>,
    /// The latest call, to name in an error that the called predicate raises at once.
    last_call: Address,
    library_call: backtrace::LibraryCall,
    frames: Stack,
    /// The end of the current frame.
    frame: usize,
    choices: Stack,
    /// The end of the newest choice point, which is also called the level.
    level: usize,
    /// The level before the latest choice point was popped, or 0 since a predicate began its tries.
    popped: usize,
    trail: Vec<Cell>,
    /// Cells from here on are newer than every choice point, so binding them needs no trailing.
    trail_below: usize,
    /// Backtracking leaves the heap at least this high. It is the greater of the next two.
    heap_floor: usize,
    /// The end of what `nb_setval/2` and its like have stored.
    kept_top: usize,
    /// The end of the cells that have survived a collection.
    old_top: usize,
    /// The old cells that have been given a younger value with no entry on the trail.
    changed_for_good: FxHashSet<usize>,

    /// Where to go if the current guard fails. Null outside a guard.
    guard_alternative: Address,
    /// The trail's length when the guard started. The heap's top is in `trail_below`.
    guard_trail: usize,
    /// If the guard had to become a real choice point, the level before that.
    guard_level: Option<usize>,

    /// A call polls when the heap's top reaches this. Anything urgent sets it to 0.
    poll_at: usize,
    /// A call also polls when this reaches 0.
    calls_until_poll: u32,
    /// The calls made up to the next time that it does.
    calls_counted: u64,
    /// Whether `woken` or `guard_level` is set, so that the usual paths need only one test.
    attention: bool,
    /// The attributes and new values of the attributed variables bound since the last wake-up.
    woken: Vec<(Cell, Cell)>,

    /// The levels of the choice points that have a cleanup handler.
    cleanups: Vec<usize>,
    /// The highest of them, or 0.
    cleanup_level: usize,
    /// The answers of each `findall/3` in progress, and the level at which it began.
    bags: Vec<(usize, Bag)>,
    /// Small ones that have been emptied, to use again.
    spare_bags: Vec<Bag>,
    /// The heap cell that holds each global variable's value.
    globals: FxHashMap<Atom, usize>,
    /// The code for each shape of control construct that `call/1` has met.
    shapes: FxHashMap<Vec<Cell>, Rc<Code>>,
    /// The ball that Ctrl-C throws. No `catch/3` matches it.
    interrupt_ball: Atom,
    /// Scratch space for unification: pairs of argument rows, and their length.
    unify_later: Vec<(usize, usize, usize)>,
}

impl Machine {
    pub fn new(
        console: Box<dyn Console>,
        builtins: &[&'static [Builtin]],
        autoloader: Autoloader,
    ) -> Machine {
        let mut heap = Heap::default();
        let interrupt_ball = heap.atoms.new_symbol("'$aborted'");
        heap.atoms.pin(interrupt_ball);
        let registers = Box::<[Cell; REGISTERS]>::new_zeroed();
        let mut machine = Machine {
            database: Database::new(builtins),
            syntax: Syntax::new(&mut heap.atoms),
            streams: Streams::new(&mut heap.atoms, console),
            heap,
            evaluator: Evaluator::default(),
            states: States::default(),
            interrupt: Arc::default(),
            progress: Arc::default(),
            unknown: Unknown::Error,
            cycles_are_errors: false,
            error_place: None,
            error_goals: Vec::new(),
            memory: memory::Memory::default(),
            limits: limits::Limits::default(),
            effects: effects::Effects::default(),
            on_poll: |_, stop| stop,
            autoloader,
            // SAFETY: a cell of zeros is the integer 0.
            registers: unsafe { registers.assume_init() },
            continuation: stubs::answer(),
            stopped: None,
            last_call: stubs::fail(),
            library_call: backtrace::LibraryCall::none(),
            frames: Stack::default(),
            frame: 0,
            choices: Stack::default(),
            level: 0,
            popped: 0,
            trail: Vec::new(),
            trail_below: 0,
            heap_floor: 0,
            kept_top: 0,
            old_top: 0,
            changed_for_good: FxHashSet::default(),
            guard_alternative: std::ptr::null(),
            guard_trail: 0,
            guard_level: None,
            poll_at: 0,
            calls_until_poll: poll::CALLS_BETWEEN_POLLS,
            calls_counted: poll::CALLS_BETWEEN_POLLS.into(),
            attention: false,
            woken: Vec::new(),
            cleanups: Vec::new(),
            cleanup_level: 0,
            bags: Vec::new(),
            spare_bags: Vec::new(),
            globals: FxHashMap::default(),
            shapes: FxHashMap::default(),
            interrupt_ball,
            unify_later: Vec::new(),
        };
        machine.share_interrupt(Arc::default());
        machine.reset_choices();
        machine.set_memory_limit(machine.memory.limit());
        machine.plan_collections();
        machine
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
