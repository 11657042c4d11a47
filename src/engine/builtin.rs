//! How a predicate written in Rust is described: one row that says everything about it.

use super::{Address, Machine};
use crate::term::{Cell, Result};

/// Gets its arguments resolved, and tells whether it succeeded.
pub type DetFn = fn(&mut Machine, &[Cell]) -> Result<bool>;

/// Gets its arguments resolved, and tells the machine how to go on.
pub type ControlFn = fn(&mut Machine, &[Cell]) -> Result<Next>;

/// The most arguments of a [`ControlFn`], and the most cells that it can keep for a retry.
pub(super) const MAX_CONTROL_ARGS: usize = 12;

/// What the machine does after a [`ControlFn`].
pub enum Next {
    Fail,
    Succeed,
    /// Calls this goal in the built-in's place. A goal with no module is looked up in `system`.
    Call(Cell),
    /// Runs code that the engine itself has prepared.
    Enter(Prepared),
}

/// An address that only the engine can make.
pub struct Prepared(pub(super) Address);

impl From<bool> for Next {
    fn from(succeeded: bool) -> Next {
        if succeeded { Next::Succeed } else { Next::Fail }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    /// At most one answer. It runs in line, and costs no frame.
    Det(DetFn),
    /// May leave a choice point with [`Machine::push_retry`], or call a goal.
    Control(ControlFn),
    /// Runs in line too. For arguments that may have several answers, it gives a goal to call.
    Usually(ControlFn),
    /// The compiler expands it.
    Inline,
    /// `call/N`.
    Call,
    /// The search of `member/2`.
    Member,
}

/// The most that a built-in may do besides binding its arguments. The goals that it calls answer
/// for themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Nothing: its answers follow from its arguments and the program.
    Pure,
    /// It writes to a stream, or shows a message.
    Output,
    /// It looks at something that may change by itself, such as a clock or a folder.
    Reads,
    /// It changes its first or second argument in place.
    InPlace,
    /// It changes what the session keeps between queries: clauses, flags, operators, globals.
    Database,
    /// It changes something outside the session, uses up input, or ends the query.
    World,
}

/// One row of a table of built-ins.
///
/// The signature gives the name, the arity and the modes, as in `atom_length(+Text, -Length)`.
/// An argument with the mode `:` arrives as `Module:Argument`. A name that starts with `$` is
/// for Hornbook's own libraries.
pub struct Builtin {
    pub signature: &'static str,
    pub name: &'static str,
    pub arity: usize,
    /// A bit for each argument with the mode `:`.
    pub qualified: u32,
    pub action: Action,
    pub effect: Effect,
    pub help: &'static str,
}

impl Builtin {
    pub const fn det(
        effect: Effect,
        signature: &'static str,
        run: DetFn,
        help: &'static str,
    ) -> Builtin {
        let row = Builtin::new(effect, signature, Action::Det(run), help);
        assert!(row.arity <= 6, "an instruction has room for six arguments: use `control`");
        row
    }

    pub const fn control(
        effect: Effect,
        signature: &'static str,
        run: ControlFn,
        help: &'static str,
    ) -> Builtin {
        let row = Builtin::new(effect, signature, Action::Control(run), help);
        assert!(row.arity <= MAX_CONTROL_ARGS);
        assert!(!matches!(effect, Effect::InPlace), "only `det` has its argument checked");
        row
    }

    pub const fn usually_det(
        effect: Effect,
        signature: &'static str,
        run: ControlFn,
        help: &'static str,
    ) -> Builtin {
        let row = Builtin::new(effect, signature, Action::Usually(run), help);
        assert!(row.arity <= 6, "an instruction has room for six arguments: use `control`");
        row
    }

    pub const fn inline(effect: Effect, signature: &'static str, help: &'static str) -> Builtin {
        Builtin::new(effect, signature, Action::Inline, help)
    }

    pub const fn new(
        effect: Effect,
        signature: &'static str,
        action: Action,
        help: &'static str,
    ) -> Builtin {
        let bytes = signature.as_bytes();
        let mut name_length = 1;
        while name_length < bytes.len() && bytes[name_length] != b'(' {
            name_length += 1;
        }
        let (mut arity, mut qualified, mut at) = (0, 0, name_length);
        while at < bytes.len() {
            match bytes[at] {
                b'(' | b',' => arity += 1,
                b':' => qualified |= 1 << (arity - 1),
                _ => {}
            }
            at += 1;
        }
        Builtin {
            signature,
            name: signature.split_at(name_length).0,
            arity,
            qualified,
            action,
            effect,
            help,
        }
    }
}
