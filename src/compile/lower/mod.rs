//! From a clause's term to the intermediate form.
//!
//! This file keeps the books: variables, positions and the guard. [`goals`] expands the body's
//! control constructs and [`terms`] flattens its data.

pub mod counted;
mod goals;
mod known_integers;
pub(super) mod observed;
mod terms;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ir::{Lowered, Op, Operand, Position, Step, Var};
use super::{BuiltinId, Callee, Clause, Entry, Linker};
use crate::term::{Atom, Cell, Functor, Heap, Result};

struct Lowering<'a> {
    heap: &'a mut Heap,
    linker: &'a mut dyn Linker,
    /// Where the copy of the clause's record starts on the heap.
    base: usize,
    /// For a goal that counting has put in another cell, the cell that it was written in.
    moved: FxHashMap<usize, usize>,
    out: Lowered,
    vars: FxHashMap<Cell, Var>,
    /// What some of those were before `is/2` gave them a value, for the end of its branch.
    replaced: Vec<(Cell, Var)>,
    /// Whether each variable has been mentioned on the way to the current step.
    seen: Vec<bool>,
    /// The same variables in order, so that a later branch can forget an earlier one's.
    seen_in_order: Vec<Var>,
    position: Position,
    goal: u32,
    head: Functor,
    culprit: Functor,
    /// Whether every step so far fits the clause's guard.
    in_guard: bool,
    /// The built-in to unify with, if the instructions will not do because they allow cycles.
    checked_unify: Option<BuiltinId>,
}

/// What a goal inherits from the constructs around it.
#[derive(Clone, Copy)]
struct Scope {
    module: Atom,
    /// The variable that holds the level to cut back to.
    level: Var,
    depth: usize,
    /// Whether a constraint may be tried as plain arithmetic first.
    takes_short_cuts: bool,
}

/// Finding places for the variables takes time as the square of their number. A rule with more is
/// copied whole when it runs, and its body is called.
fn is_vast(clause: &Clause) -> bool {
    const MOST_VARIABLES: usize = 400;
    let terms = &clause.term;
    terms.cells().len() > MOST_VARIABLES && terms.variables(terms.root()).len() > MOST_VARIABLES
}

pub fn lower(
    heap: &mut Heap,
    linker: &mut dyn Linker,
    clause: &Clause,
    entry: Entry,
) -> Result<Lowered> {
    let base = heap.top();
    let mut term = heap.paste(&clause.term);
    let mut moved = FxHashMap::default();
    if let Some(counters) = linker.observation().counters(clause) {
        moved = counted::count_goals(heap, counters, base);
    } else if linker.is_observed(clause) {
        term = observed::observed_rule(heap, clause, term, base, linker.observation());
    }
    let rule = heap.as_compound(term).filter(|rule| rule.functor() == Functor::new(Atom::NECK, 2));
    let head = heap.expect_callable(rule.map_or(term, |rule| heap.arg(rule, 0)))?;
    // A clause that mentions the flag, or sets one that it is given, may be about to turn it on.
    let signs = [Atom::OCCURS_CHECK.into(), Cell::header(Functor::new(Atom::SET_PROLOG_FLAG, 2))];
    let is_checked =
        linker.checks_occurs() || clause.term.cells().iter().any(|cell| signs.contains(cell));
    let checked_unify =
        match is_checked.then(|| linker.callee(heap, Atom::SYSTEM, Functor::new(Atom::UNIFY, 2))) {
            Some(Callee::Builtin { id, .. }) => Some(id),
            _ => None,
        };
    let mut lowering = Lowering {
        checked_unify,
        heap,
        linker,
        base,
        moved,
        out: Lowered::default(),
        vars: FxHashMap::default(),
        replaced: Vec::new(),
        seen: Vec::new(),
        seen_in_order: Vec::new(),
        position: 0,
        goal: 0,
        head: head.functor(),
        culprit: head.functor(),
        in_guard: entry != Entry::GivenLevel,
    };
    let args: Vec<Cell> = lowering.heap.args(head).collect();
    let scope = |level| Scope { module: clause.module, level, depth: 0, takes_short_cuts: true };
    match rule {
        None => _ = lowering.head(&args, entry),
        // The pieces that such a body is called in are themselves compiled as usual.
        Some(rule) if head.name != Atom::CALL_WITHIN && is_vast(clause) => {
            let body = lowering.heap.arg(rule, 1);
            let (level, copy) = lowering.head_by_copy(&args, body, entry);
            lowering.call_operand_later(copy, scope(level))?;
        }
        Some(rule) => {
            let level = lowering.head(&args, entry);
            lowering.body(rule.first + 1, scope(level))?;
        }
    }
    lowering.end_guard();
    Ok(lowering.out)
}

impl Lowering<'_> {
    /// Unifies the head with the argument registers, and gives the variable for the cut level.
    fn head(&mut self, args: &[Cell], entry: Entry) -> Var {
        // An argument that is a new variable needs no code: the variable is that register.
        let mut patterns = Vec::new();
        for &arg in args {
            let input = self.temporary();
            self.see(input);
            if arg.is_var() && !self.vars.contains_key(&arg) {
                self.vars.insert(arg, input);
            } else {
                patterns.push((input, arg));
            }
        }
        let level = self.temporary();
        if entry == Entry::GivenLevel {
            self.out.inputs = args.len() + 1;
        } else {
            self.out.inputs = args.len();
            self.push(Op::Mark { to: level });
        }
        for (input, pattern) in patterns {
            self.unify_var(input, pattern);
        }
        level
    }

    /// The same with a fresh copy of the head and the body. Also gives the copy of the body.
    fn head_by_copy(&mut self, args: &[Cell], body: Cell, entry: Entry) -> (Var, Operand) {
        let mut inputs = Vec::from_iter(args.iter().map(|_| self.heap.new_var()));
        let (level, copy) = (self.head(&inputs, entry), self.temporary());
        let template = self.heap.compound(Atom::CALL, &[args, &[body]].concat());
        self.paste(copy, template);
        let copied_body = self.heap.new_var();
        inputs.push(copied_body);
        let pattern = self.heap.compound(Atom::CALL, &inputs);
        self.match_compound(copy, self.heap.compound_at(pattern));
        (level, self.operand(copied_body))
    }

    fn temporary(&mut self) -> Var {
        self.out.uses.push(Vec::new());
        self.seen.push(false);
        self.seen.len() - 1
    }

    fn var(&mut self, variable: Cell) -> Var {
        if let Some(&var) = self.vars.get(&variable) {
            return var;
        }
        let var = self.temporary();
        self.vars.insert(variable, var);
        var
    }

    fn see(&mut self, var: Var) {
        if !std::mem::replace(&mut self.seen[var], true) {
            self.seen_in_order.push(var);
        }
    }

    fn push(&mut self, op: Op) {
        if !op.fits_guard() {
            self.end_guard();
        }
        self.position += 1;
        let position = self.position;
        op.each_var(|var| {
            self.out.uses[var].push(position);
            self.see(var);
        });
        if let Op::Call { args, .. } = &op {
            self.out.calls.push((position, args.clone()));
        }
        self.out.steps.push(Step { op, position, goal: self.goal, culprit: self.culprit });
    }

    fn end_guard(&mut self) {
        if std::mem::take(&mut self.in_guard) {
            self.push(Op::Neck);
        }
    }

    /// Pushes the step that `make` describes, and gives the new temporary that it fills.
    fn computed(&mut self, make: impl FnOnce(Var) -> Op) -> Operand {
        let to = self.temporary();
        self.push(make(to));
        Operand::Var(to)
    }

    fn paste(&mut self, to: Var, term: Cell) {
        let record = Rc::new(self.heap.record(term, crate::term::Attributes::Drop));
        self.push(Op::Paste { to, record });
    }
}
