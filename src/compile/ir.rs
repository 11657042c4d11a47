//! The intermediate form: a clause as flat steps on numbered variables.
//!
//! No step holds a nested term. `foo(f(g(X)))` becomes "build `g(X)` in T1, build `f(T1)` in
//! T2, call `foo(T2)`", so each step is about one instruction and has plain inputs and outputs.

use std::rc::Rc;

use super::{BuiltinId, PredicateId, Shortcut, TypeTest};
use crate::arithmetic::{Function, Operator};
use crate::term::{Cell, Functor, Record};

/// A variable of the clause, or a temporary. The first ones are the head's arguments.
pub type Var = usize;

/// Steps are numbered in the order of the text, through all branches.
pub type Position = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Var(Var),
    /// An atom or a small integer.
    Constant(Cell),
}

pub enum Test {
    /// Arithmetic comparison, with the outcomes that it accepts.
    Compare(u8),
    /// The same in the standard order of terms.
    Order(u8),
    Identical(bool),
    Type(TypeTest),
}

/// What a step does. A variable named `to` has no value before the step.
pub enum Op {
    /// Makes sure that a variable exists.
    Define(Var),
    Assign {
        to: Var,
        from: Operand,
    },
    Unify(Var, Operand),
    Build {
        to: Var,
        functor: Functor,
        args: Vec<Operand>,
    },
    Match {
        var: Var,
        functor: Functor,
        args: Vec<Operand>,
    },
    /// Tests that a variable is bound to a pair, and puts its parts in two that have no value yet.
    OpenPair {
        var: Var,
        parts: [Operand; 2],
    },
    Paste {
        to: Var,
        record: Rc<Record>,
    },
    Evaluate {
        to: Var,
        from: Operand,
    },
    Apply {
        to: Var,
        operator: Operator,
        function: Function,
        args: Vec<Operand>,
    },
    Test {
        test: Test,
        args: Vec<Operand>,
    },
    Builtin {
        id: BuiltinId,
        shortcut: Option<Shortcut>,
        args: Vec<Operand>,
    },
    Call {
        predicate: PredicateId,
        args: Vec<Operand>,
    },
    Mark {
        to: Var,
    },
    Cut(Var),
    SoftCut(Var),
    /// A cut that ends the clause's guard.
    Commit,
    /// The end of a clause's guard that has no cut.
    Neck,
    Fail,
    Branches(Vec<Branch>),
}

pub struct Step {
    pub op: Op,
    pub position: Position,
    /// Where the goal that this step is part of lies in the clause's record.
    pub goal: u32,
    /// That goal's name and arity.
    pub culprit: Functor,
}

/// How the engine gets from a branch to the next one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    /// It is the last branch.
    None,
    /// The condition only tests, so there is nothing to undo.
    Jump,
    /// The condition may bind variables, but calls nothing.
    Guard,
    /// A choice point. If the branch has a condition, the level before it goes in the variable.
    Choice(Option<Var>),
}

pub struct Branch {
    pub fallback: Fallback,
    pub condition: Vec<Step>,
    pub body: Vec<Step>,
    /// The position before the branch's first step.
    pub start: Position,
    /// The position of its last step.
    pub end: Position,
}

/// A whole clause.
#[derive(Default)]
pub struct Lowered {
    pub steps: Vec<Step>,
    /// How many variables arrive in registers.
    pub inputs: usize,
    /// For each variable, the steps that mention it, in order.
    pub uses: Vec<Vec<Position>>,
    /// The calls in order, each with its arguments.
    pub calls: Vec<(Position, Vec<Operand>)>,
    /// Whether a cut ends the guard.
    pub commits: bool,
}

impl Op {
    /// Shows `visit` each variable that the step itself mentions.
    pub fn each_var(&self, mut visit: impl FnMut(Var)) {
        let (var, operands) = match self {
            Op::Define(var) | Op::Cut(var) | Op::SoftCut(var) => (Some(var), &[][..]),
            Op::Paste { to, .. } | Op::Mark { to } => (Some(to), &[][..]),
            Op::Assign { to: var, from }
            | Op::Evaluate { to: var, from }
            | Op::Unify(var, from) => (Some(var), std::slice::from_ref(from)),
            Op::Build { to: var, args, .. }
            | Op::Match { var, args, .. }
            | Op::Apply { to: var, args, .. } => (Some(var), &args[..]),
            Op::OpenPair { var, parts } => (Some(var), &parts[..]),
            Op::Test { args, .. } | Op::Builtin { args, .. } | Op::Call { args, .. } => {
                (None, &args[..])
            }
            Op::Commit | Op::Neck | Op::Fail | Op::Branches(_) => (None, &[][..]),
        };
        var.into_iter().for_each(|&var| visit(var));
        for operand in operands {
            if let Operand::Var(var) = operand {
                visit(*var);
            }
        }
    }

    /// Whether the step can run in a guard: it neither calls nor touches the choice stack.
    pub fn fits_guard(&self) -> bool {
        !matches!(self, Op::Call { .. } | Op::Cut(_) | Op::SoftCut(_) | Op::Branches(_))
    }

    /// Whether the step binds nothing, and can fail only as a test.
    pub fn only_tests(&self) -> bool {
        self.fits_guard()
            && !matches!(self, Op::Unify(..) | Op::Match { .. } | Op::Builtin { .. } | Op::Fail)
    }
}

impl Branch {
    fn ops(&self) -> impl Iterator<Item = &Op> {
        self.condition.iter().chain(&self.body).map(|step| &step.op)
    }

    /// Whether running the branch may need the clause's frame.
    pub fn needs_frame(&self) -> bool {
        matches!(self.fallback, Fallback::Choice(_))
            || self.ops().any(|op| match op {
                Op::Branches(inner) => inner.iter().any(Branch::needs_frame),
                op => matches!(op, Op::Call { .. }),
            })
    }

    /// Shows `visit` each variable that the branches mention, at any depth.
    pub fn each_var(branches: &[Branch], visit: &mut dyn FnMut(Var)) {
        for op in branches.iter().flat_map(Branch::ops) {
            match op {
                Op::Branches(inner) => Branch::each_var(inner, visit),
                op => op.each_var(&mut *visit),
            }
        }
    }
}
