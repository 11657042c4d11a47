//! The instruction set.
//!
//! Instructions work on registers. A call takes its arguments in the first registers and may
//! overwrite all of them, so a value that must outlast a call is saved in a slot of the
//! clause's frame. Variables themselves are always on the heap: registers and slots only
//! point at them.

use std::cell::Cell as Shared;

use super::{Branching, Code, Line, Switch};
use crate::arithmetic::{Function, Operator};
use crate::term::{Atom, Cell, Record};

/// A register's number.
pub type Reg = u16;

/// A predicate's number in the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PredicateId(pub u32);

/// A built-in's row in the database's table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinId(pub u16);

/// One value to copy. A slot is given as `!slot`, since slots run downwards in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transfer {
    pub to: u16,
    pub from: u16,
}

/// A few values to copy, in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transfers {
    pub count: u16,
    pub list: [Transfer; 4],
}

impl Transfers {
    pub fn one(to: u16, from: u16) -> Transfers {
        Transfers { count: 1, list: [Transfer { to, from }; 4] }
    }
}

/// The most arguments that one instruction can match, build, or hand to a built-in.
pub const WIDTH: usize = 6;

/// Where an instruction leads. The engine fills it in, and may change it.
pub type Target = Shared<*const Line>;

/// Which slots of a frame the collector must keep: a bit for each of the first thirty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveSlots(pub u32);

impl LiveSlots {
    pub const BITS: u16 = 30;
    /// Some live slot has no bit: the list is in the instruction's [`Site`](super::Site).
    pub const LISTED: LiveSlots = LiveSlots(1 << 31);
    /// The first slot holds the number of slots, and all are live.
    pub const COUNTED: LiveSlots = LiveSlots(1 << 30);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeTest {
    Var,
    Nonvar,
    Atom,
    Number,
    Atomic,
    Compound,
    Callable,
    Integer,
    Float,
}

impl TypeTest {
    /// In the order of their numbers.
    pub const ALL: [TypeTest; 9] = {
        use TypeTest::*;
        [Var, Nonvar, Atom, Number, Atomic, Compound, Callable, Integer, Float]
    };
}

/// The built-ins whose usual case the engine does itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Arg,
    Compare,
    Functor,
    Nth,
    Univ,
}

/// One step of the engine.
///
/// An `otherwise` field says how far ahead to jump when a test does not hold; 0 means fail.
/// `accept` has a bit each for less, equal, greater and unordered.
#[derive(Clone, Debug)]
pub enum Instr {
    // Moving values.
    Move(Transfers),
    Constant {
        to: Reg,
        value: Cell,
    },
    /// From slots to registers.
    Load(Transfers),
    /// From registers to slots.
    Save(Transfers),

    // Unifying and building. `known` has a bit for each of `args` that has a value already.
    // The others get theirs from the instruction. Pairs have the header of `'[|]'/2`.
    Unify {
        a: Reg,
        b: Reg,
    },
    UnifyConstant {
        reg: Reg,
        value: Cell,
    },
    /// Takes a compound apart, or builds it if the register's term is unbound.
    Match {
        reg: Reg,
        header: Cell,
        known: u8,
        args: [Reg; WIDTH],
    },
    /// Takes a pair apart, as a test: it binds nothing.
    OpenPair {
        reg: Reg,
        head: Reg,
        tail: Reg,
        otherwise: u32,
    },
    /// `Match` for a wider compound, which it leaves in `to` for `Peek`.
    MatchWide {
        reg: Reg,
        header: Cell,
        to: Reg,
    },
    /// Fetches the cell `offset` places into a compound.
    Peek {
        to: Reg,
        from: Reg,
        offset: u32,
    },
    NewVar {
        to: Reg,
        /// Whether its cell is the next argument of a wide compound.
        is_argument: bool,
    },
    Build {
        to: Reg,
        header: Cell,
        known: u8,
        args: [Reg; WIDTH],
    },
    /// Pushes the header of a wider compound. `Push` and `NewVar` then add its arguments.
    BuildWide {
        to: Reg,
        header: Cell,
    },
    Push {
        reg: Reg,
    },
    Float {
        to: Reg,
        value: f64,
    },
    /// Copies a stored term: a string, a big number, or one too large to build piece by piece.
    Paste {
        to: Reg,
        record: *const Record,
    },
    /// Makes room on the heap in the middle of a very large clause.
    Reserve,

    // Arithmetic and tests.
    Evaluate {
        to: Reg,
        from: Reg,
    },
    /// A unary function has `a` for `b` as well.
    Apply {
        to: Reg,
        a: Reg,
        b: Reg,
        is_unary: bool,
        operator: Operator,
        function: Function,
    },
    /// Adds, subtracts or multiplies by a small integer.
    ApplyConstant {
        to: Reg,
        a: Reg,
        b: Cell,
        operator: Operator,
        function: Function,
    },
    Compare {
        a: Reg,
        b: Reg,
        accept: u8,
        otherwise: u32,
    },
    CompareConstant {
        a: Reg,
        b: Cell,
        accept: u8,
        otherwise: u32,
    },
    Identical {
        a: Reg,
        b: Reg,
        wanted: bool,
        otherwise: u32,
    },
    /// Compares in the standard order of terms.
    Order {
        a: Reg,
        b: Reg,
        accept: u8,
        otherwise: u32,
    },
    Type {
        reg: Reg,
        test: TypeTest,
        otherwise: u32,
    },
    /// Calls a Rust function, and leaves all registers as they are.
    Builtin {
        id: BuiltinId,
        arity: u8,
        shortcut: Option<Shortcut>,
        args: [Reg; WIDTH],
    },

    // Calling and returning.
    /// Pushes a frame. What it saves goes in the first slots, in order.
    Allocate {
        slots: u16,
        saves: Transfers,
    },
    /// Calls a predicate, to come back to the next instruction.
    Call {
        predicate: PredicateId,
        target: Target,
        live: LiveSlots,
    },
    /// The last call of a clause that has no frame.
    Execute {
        predicate: PredicateId,
        target: Target,
    },
    /// The last call of a clause that has a frame, which is dropped first.
    Depart {
        predicate: PredicateId,
        target: Target,
    },
    /// Succeeds from a clause that has no frame.
    Proceed,
    /// Succeeds from a clause that has a frame.
    Return,
    Jump {
        offset: u32,
    },

    // Choices. A guard is an alternative that is only noted, and costs no choice point.
    /// Starts a guard whose alternative is `next`, and jumps to a clause.
    TryClause {
        clause: *const Line,
        next: *const Line,
        is_first: bool,
    },
    /// Starts a guard for the condition of an if-then-else.
    TryCondition {
        otherwise: u32,
    },
    /// Ends a guard by forgetting its alternative.
    Commit,
    /// Ends a clause's guard by turning it into a choice point.
    Neck {
        arity: u16,
    },
    /// Pushes a choice point for a later branch of this clause.
    Either {
        otherwise: u32,
        live: LiveSlots,
    },
    /// Notes the height of the choice stack.
    Mark {
        to: Reg,
    },
    Cut {
        level: Reg,
    },
    /// Disarms the one choice point that ends at a level.
    SoftCut {
        level: Reg,
    },
    Fail,

    // Choosing clauses.
    /// Goes on by the outermost part of a term. `table` has `mask + 2` rows, the last for a variable.
    Switch {
        reg: Reg,
        mask: u32,
        table: *const Branching,
        pair: Target,
    },
    /// Goes on by the order of two small integers. The rows are for less, equal, greater and other terms.
    SwitchOnOrder {
        a: Reg,
        b: Reg,
        table: *const Branching,
    },
    /// Follows each switch, and is where its branches lead until they are built.
    Unbuilt(*const Switch),

    // The engine's own entry points, which no clause contains.
    /// Finds and compiles a predicate's code, then enters it.
    Link {
        predicate: PredicateId,
    },
    /// Wraps a meta-argument as `Module:Argument`.
    Qualify {
        reg: Reg,
        module: Atom,
    },
    /// Enters a predicate's clauses, with the meta-arguments already wrapped.
    Enter {
        predicate: PredicateId,
        target: Target,
        from_program: bool,
    },
    /// Runs the first matching clause of a dynamic or very large predicate.
    FirstClause {
        predicate: PredicateId,
    },
    NextClause {
        predicate: PredicateId,
    },
    /// `call/N`.
    CallGoal {
        module: Atom,
        extra: u16,
    },
    /// Calls a control construct whose parts are in the registers.
    Construct {
        module: Atom,
        header: Cell,
    },
    /// Runs a built-in that may leave a choice point or call a goal.
    Control {
        id: BuiltinId,
    },
    /// Goes to the code that `clause/2` has for a head's predicate, if there is some.
    ReadClause {
        module: Atom,
    },
    /// `member/2`: finds the next element of register 1 that may unify with register 0, leaves a
    /// choice point at `otherwise` for the rest, and puts the element in register 1.
    Member {
        is_first: bool,
        otherwise: u32,
    },
    /// Goes on with `between/3`, whose next value, last value and variable are in the registers.
    NextInteger,
    /// Asks a built-in for its next answer.
    Retry,
    /// Goes on with a clause that was set aside to run a woken goal.
    Resume,
    /// Never run: stands where a `Call` would, before a place that the engine returns to.
    Returned {
        live: LiveSlots,
    },
    /// Leaves the run loop, with an answer or without.
    Stop {
        answer: bool,
    },
    /// Never run: closes a block of code and leads to its tables.
    End(*const Code),
}

impl Instr {
    /// The predicate that a call leads to, and where it has noted that predicate's code.
    pub fn callee(&self) -> Option<(PredicateId, &Target)> {
        match self {
            Instr::Call { predicate, target, .. }
            | Instr::Execute { predicate, target }
            | Instr::Depart { predicate, target } => Some((*predicate, target)),
            _ => None,
        }
    }
}

/// A target that the engine has yet to fill in.
pub const fn no_target() -> Target {
    Target::new(std::ptr::null())
}

const _: () = assert!(size_of::<Instr>() <= 24);
