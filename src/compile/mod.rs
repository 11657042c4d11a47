//! The compiler: from a clause to the instructions that the engine runs.
//!
//! 1. [`lower`] flattens the clause into the intermediate form of [`ir`], with control
//!    constructs, arithmetic and type tests expanded in line.
//! 2. [`generate`] gives each variable a register or a frame slot and emits [`Instr`]s.
//! 3. [`Selection`] builds the code that picks a predicate's clauses by its arguments.
//!
//! Nothing is compiled until it is first called, so loading only reads and stores.

mod assembler;
mod clause;
mod code;
mod comparisons;
mod generate;
mod instruction;
mod ir;
mod listing;
mod lower;
mod registers;
mod selection;

use std::rc::Rc;

pub use clause::{Clause, Key, Origin, is_control};
pub use code::{Code, Guard, Line, Site};
pub use instruction::{
    BuiltinId, Instr, LiveSlots, PredicateId, Reg, Shortcut, Target, Transfer, Transfers, TypeTest,
    WIDTH, no_target,
};
pub use listing::Listing;
pub use lower::counted::{Counter, Counters};
pub use lower::observed::{GoalSite, Observation, joins_goals, observed_body, starts_tracer};
pub use selection::{Branching, Found, Purpose, Selection, Switch};

use crate::term::{Atom, Functor, Heap, Result};

/// The most heap cells that compiled code takes between two checks for room.
pub const HEAP_MARGIN: usize = 8192;

/// The most arguments that a predicate may have.
pub const MAX_ARITY: usize = 1024;

/// How a clause is entered, which decides how it finds the choice points that its cut removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Other clauses may follow. Their choice point is pushed only if this one gets past its
    /// head and leading tests without a cut, so until then it leaves the arguments in place.
    Guarded,
    /// No other clause follows.
    Last,
    /// The register after the arguments holds the level to cut back to.
    GivenLevel,
}

/// What the name of a goal means.
pub enum Callee {
    /// A control construct or a test that the compiler expands itself.
    Inline,
    /// A Rust function with at most one answer. `qualified` has a bit for each argument
    /// that must be wrapped as `Module:Argument`.
    Builtin {
        id: BuiltinId,
        qualified: u32,
    },
    Predicate(PredicateId),
}

/// The compiler's view of the database.
pub trait Linker {
    /// Whether unification must refuse to make a cyclic term.
    fn checks_occurs(&self) -> bool;

    /// Whether a clause is compiled to report each of its goals, so that none may be hidden.
    fn is_observed(&self, clause: &Clause) -> bool;

    fn observation(&mut self) -> &mut Observation;

    fn callee(&mut self, heap: &mut Heap, module: Atom, functor: Functor) -> Callee;

    /// The module from which `module` has imported a predicate, if it has.
    fn home(&self, module: Atom, functor: Functor) -> Option<Atom>;

    /// Gives new code its handlers, and its calls their targets.
    fn make_runnable(&self, lines: &[Line]);
}

/// Compiles one clause. The heap is borrowed as scratch space and left as it was.
pub fn compile(
    heap: &mut Heap,
    linker: &mut dyn Linker,
    clause: &Clause,
    entry: Entry,
) -> Result<Rc<Code>> {
    let top = heap.top();
    let lowered = lower::lower(heap, linker, clause, entry);
    heap.truncate(top);
    generate::generate(&lowered?, clause, entry, linker)
}
