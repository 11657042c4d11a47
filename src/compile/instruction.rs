//! The instruction set. Every instruction is two words wide.
//!
//! Instructions work on registers. A call takes its arguments in the first registers and may
//! overwrite all of them, so a value that must outlast a call is saved in a slot of the
//! clause's frame. Variables themselves are always on the heap: registers and slots only
//! point at them.

use super::{Code, Switch};
use crate::arithmetic::Function;
use crate::term::{Atom, Cell, Record};

/// A register's number.
pub type Reg = u16;

/// A predicate's number in the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PredicateId(pub u32);

/// A built-in's row in the database's table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinId(pub u16);

/// One value to copy. Instructions that copy three repeat the last if they have fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub to: u16,
    pub from: u16,
}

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

/// The functions that have a path of their own for small integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Minimum,
    Maximum,
    Absolute,
    Other,
}

/// One step of the engine.
///
/// An `otherwise` field says how far ahead to jump when a test does not hold; 0 means fail.
/// `accept` has a bit each for less, equal, greater and unordered.
#[derive(Clone, Copy, Debug)]
pub enum Instr {
    // Moving values.
    Move(Transfer),
    Moves([Transfer; 3]),
    Constant {
        to: Reg,
        value: Cell,
    },
    /// From slots to registers.
    Load([Transfer; 3]),
    /// From registers to slots.
    Save([Transfer; 3]),

    // Unifying. A `Match` that meets an unbound variable binds it to a new term with
    // unbound arguments, so the instructions after it work the same in both cases.
    Unify {
        a: Reg,
        b: Reg,
    },
    UnifyConstant {
        reg: Reg,
        value: Cell,
    },
    /// Takes a list apart into two registers.
    MatchPair {
        reg: Reg,
        head: Reg,
        tail: Reg,
    },
    /// The same, but unifies the head with the register's value.
    MatchPairHead {
        reg: Reg,
        head: Reg,
        tail: Reg,
    },
    /// The same, but unifies the tail with the register's value.
    MatchPairTail {
        reg: Reg,
        head: Reg,
        tail: Reg,
    },
    /// Makes this the current structure, and fetches two of its arguments.
    MatchStruct {
        reg: Reg,
        header: Cell,
        first: Reg,
        second: Reg,
    },
    /// Fetches arguments of the current structure.
    Args([Transfer; 3]),
    Arg {
        to: Reg,
        position: u32,
    },
    UnifyArg {
        reg: Reg,
        position: u32,
    },
    UnifyArgConstant {
        position: u32,
        value: Cell,
    },

    // Building terms on the heap.
    NewVar {
        to: Reg,
    },
    NewPair {
        to: Reg,
        head: Reg,
        tail: Reg,
    },
    /// Pushes a header. The `Push` and `NewVar` instructions after it add the arguments.
    NewStruct {
        to: Reg,
        header: Cell,
    },
    /// Pushes a header and the first two arguments.
    NewStructWith {
        to: Reg,
        header: Cell,
        first: Reg,
        second: Reg,
    },
    Push {
        reg: Reg,
    },
    PushConstant {
        value: Cell,
    },
    /// Copies a stored term: a float, a string, or one too large to build piece by piece.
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
    Add {
        to: Reg,
        a: Reg,
        b: Reg,
        function: Function,
    },
    AddConstant {
        to: Reg,
        a: Reg,
        b: i32,
        function: Function,
    },
    Subtract {
        to: Reg,
        a: Reg,
        b: Reg,
        function: Function,
    },
    SubtractConstant {
        to: Reg,
        a: Reg,
        b: i32,
        function: Function,
    },
    Multiply {
        to: Reg,
        a: Reg,
        b: Reg,
        function: Function,
    },
    MultiplyConstant {
        to: Reg,
        a: Reg,
        b: i32,
        function: Function,
    },
    Unary {
        to: Reg,
        a: Reg,
        operator: Operator,
        function: Function,
    },
    Binary {
        to: Reg,
        a: Reg,
        b: Reg,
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
        b: i32,
        accept: u8,
        otherwise: u32,
    },
    Identical {
        a: Reg,
        b: Reg,
        wanted: bool,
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
        args: [Reg; 6],
    },

    // Calling and returning.
    Allocate {
        slots: u16,
    },
    AllocateAndSave {
        slots: u16,
        saves: [Transfer; 3],
    },
    /// Calls a predicate, to come back to the next instruction.
    Call {
        predicate: PredicateId,
        live: LiveSlots,
    },
    /// The last call of a clause that has no frame.
    Execute {
        predicate: PredicateId,
    },
    /// The last call of a clause that has a frame, which is dropped first.
    Depart {
        predicate: PredicateId,
    },
    /// Succeeds from a clause that has no frame.
    Proceed,
    /// Succeeds from a clause that has a frame.
    Return,
    Jump {
        offset: u32,
    },

    // Choices. A guard is an alternative that is only noted, and costs no choice point.
    /// Starts a guard whose alternative is the next instruction, and jumps to a clause.
    TryClause {
        clause: *const Instr,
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
    NeckAndProceed {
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
    Switch {
        reg: Reg,
        table: *const Switch,
    },
    /// Fetches the cell `offset` places into a compound, to switch on.
    Peek {
        to: Reg,
        from: Reg,
        offset: u32,
    },
    Goto {
        target: *const Instr,
    },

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
    /// Asks such a built-in for its next answer.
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
    #[inline(always)]
    pub fn is_call(&self) -> bool {
        matches!(self, Instr::Call { .. } | Instr::Execute { .. } | Instr::Depart { .. })
    }
}

const _: () = assert!(size_of::<Instr>() <= 16);
