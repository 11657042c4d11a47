//! Reads arithmetic comparisons.
//!
//! An expression is worked out from the leaves up, as a sum of multiples of variables. A part
//! that is not linear, such as `X * Y`, gets a variable and a constraint of its own.

use super::bridge::{Attempt, Bridge, as_integer, int_term};
use super::scratch::{Part, Scratch, Task};
use crate::solver::{Connective, Constraint, Function, Int, Linear, Operation, Relation};
use crate::solver::{SMALL, Stop, Summand, Var};
use crate::term::{Atom, Cell, Error, Heap, Tag};

/// The name and arity of each operation.
pub const OPERATIONS: &[(&str, usize, Operation)] = &[
    ("*", 2, Operation::Multiply),
    ("//", 2, Operation::Quotient),
    ("div", 2, Operation::FloorQuotient),
    ("rdiv", 2, Operation::ExactQuotient),
    ("mod", 2, Operation::Modulo),
    ("rem", 2, Operation::Remainder),
    ("^", 2, Operation::Power),
    ("min", 2, Operation::Minimum),
    ("max", 2, Operation::Maximum),
    ("abs", 1, Operation::Absolute),
    ("<<", 2, Operation::ShiftLeft),
    (">>", 2, Operation::ShiftRight),
    ("/\\", 2, Operation::BitAnd),
    ("\\/", 2, Operation::BitOr),
    ("xor", 2, Operation::BitXor),
    ("\\", 1, Operation::BitNot),
    ("msb", 1, Operation::HighestBit),
    ("lsb", 1, Operation::LowestBit),
    ("popcount", 1, Operation::BitCount),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Different,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline]
    pub fn named(name: &str) -> Option<Comparison> {
        Some(match name {
            "#=" => Comparison::Equal,
            "#\\=" => Comparison::Different,
            "#<" => Comparison::Less,
            "#=<" => Comparison::AtMost,
            "#>" => Comparison::Greater,
            "#>=" => Comparison::AtLeast,
            _ => return None,
        })
    }

    /// The same comparison with its sides swapped.
    fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
            symmetric => symmetric,
        }
    }

    /// The constraint that the sum compares so with the constant.
    pub fn of(self, summands: Vec<Summand>, constant: Int) -> Linear {
        match self {
            Comparison::Equal => Linear::new(summands, Relation::Equal, constant),
            Comparison::Different => Linear::new(summands, Relation::Different, constant),
            Comparison::AtMost => Linear::new(summands, Relation::AtMost, constant),
            Comparison::Less => Linear::new(summands, Relation::AtMost, constant.previous()),
            Comparison::Greater => Comparison::AtMost.of(summands, constant).negated(),
            Comparison::AtLeast => Comparison::Less.of(summands, constant).negated(),
        }
    }
}

/// `V` in `?(V)` or `#(V)`, which say that `V` is an integer and never an expression.
pub fn marked_variable(heap: &Heap, term: Cell) -> Option<Cell> {
    let compound = heap.as_compound(term).filter(|compound| compound.arity == 1)?;
    matches!(heap.atoms.text(compound.name), "?" | "#").then(|| heap.arg(compound, 0))
}

fn is_simple(term: Cell) -> bool {
    term.is_var() || term.as_int().is_some()
}

impl Bridge<'_> {
    /// Posts a comparison that holds exactly when `truth` is 1.
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: Cell,
        right: Cell,
        truth: Var,
    ) -> Attempt {
        let is_required = self.solver.store.truth(truth) == Some(true);
        if is_required
            && (self.post_shortcut(comparison, left, right)?
                || self.post_shortcut(comparison.mirrored(), right, left)?)
        {
            return Ok(());
        }
        self.scratch.definitions = (!is_required).then(Vec::new);
        let (summands, constant) = self.read_sum(left, Some(right))?;
        let mut linear = comparison.of(summands, -&constant);
        if is_required && linear.summands.len() > usize::from(comparison != Comparison::Equal) + 1 {
            linear.written = self.written_sum(linear.relation, left, right)?;
        }
        let mut holds = truth;
        for defined in self.scratch.definitions.take().unwrap_or_default() {
            let (truth, q) = (holds, self.solver.store.new_boolean());
            self.solver.post(Constraint::Logic {
                connective: Connective::And,
                p: defined,
                q,
                truth,
            })?;
            holds = q;
        }
        Ok(self.solver.post_linear(linear, holds)?)
    }

    /// Posts the comparison if it has a form that deserves a way of its own.
    fn post_shortcut(
        &mut self,
        comparison: Comparison,
        simple: Cell,
        other: Cell,
    ) -> Attempt<bool> {
        let heap = &self.machine.heap;
        let simple = heap.resolve(simple);
        if matches!(comparison, Comparison::Different | Comparison::Less | Comparison::AtMost)
            && let Some(distance @ 0..SMALL) = simple.as_int()
            && let Some([difference]) = heap.matches(other, Atom::ABS)
            && let Some([x, y]) = heap.matches(difference, Atom::MINUS)
            && [x, y].into_iter().all(is_simple)
        {
            let (x, y) = (self.var(x)?, self.var(y)?);
            match (comparison, distance + i64::from(comparison == Comparison::Less)) {
                (Comparison::Different, _) => {
                    self.solver.post(Constraint::NotAtDistance { x, y, distance })?
                }
                (_, 0) => {}
                (_, distance) => self.solver.post(Constraint::FarApart { x, y, distance })?,
            }
            return Ok(true);
        }
        if comparison != Comparison::Equal || !simple.is_var() {
            return Ok(false);
        }
        if simple.tag() == Tag::Ref && heap.is_ground(other) {
            self.scratch.definitions = None;
            let (_, value) = self.read_sum(other, None)?;
            let value = int_term(&mut self.machine.heap, &value);
            return self.unify(simple, value).map(|()| true);
        }
        let negation = heap.matches(other, Atom::MINUS).map(|[x]| [Cell::int(-1), x]);
        match heap.matches(other, Atom::STAR).or(negation) {
            Some([x, y]) if is_simple(x) && is_simple(y) && x != simple && y != simple => {
                let (x, y, result) = (self.var(x)?, self.var(y)?, self.var(simple)?);
                let operation = Operation::Multiply;
                self.solver.post(Constraint::Function(Function {
                    operation,
                    x,
                    y,
                    result,
                    defined: Var::TRUE,
                }))?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// `[a, b, c]` if the two sides say no more than that `a + b` is `c`.
    fn written_sum(
        &mut self,
        relation: Relation,
        left: Cell,
        right: Cell,
    ) -> Attempt<Option<[Var; 3]>> {
        let heap = &self.machine.heap;
        let parts = [(left, right), (right, left)].into_iter().find_map(|(whole, side)| {
            let whole = heap.resolve(whole);
            let sum = heap.matches(side, Atom::PLUS).map(|[a, b]| [a, b, whole]);
            let parts = sum.or_else(|| heap.matches(side, Atom::MINUS).map(|[a, b]| [whole, b, a]));
            parts.filter(|parts| {
                relation != Relation::AtMost && parts.iter().copied().all(is_simple)
            })
        });
        parts.map(|[a, b, c]| Ok([self.var(a)?, self.var(b)?, self.var(c)?])).transpose()
    }

    /// The summands and the constant of an expression that must have a value.
    pub fn read_expression(&mut self, expression: Cell) -> Attempt<(Vec<Summand>, Int)> {
        self.scratch.definitions = None;
        self.read_sum(expression, None)
    }

    /// Reads `first`, less `second` if there is one.
    fn read_sum(&mut self, first: Cell, second: Option<Cell>) -> Attempt<(Vec<Summand>, Int)> {
        let Scratch { tasks, parts, summands, .. } = self.scratch;
        tasks.clear();
        parts.clear();
        summands.clear();
        if let Some(second) = second {
            tasks.extend([Task::Add, Task::Negate, Task::Read(second)]);
        }
        tasks.push(Task::Read(first));
        while let Some(task) = self.scratch.tasks.pop() {
            match task {
                Task::Read(term) => self.read_part(self.machine.heap.resolve(term))?,
                Task::Add => {
                    let (right, left) = (self.scratch.pop(), self.scratch.pop());
                    let constant = &left.constant + &right.constant;
                    self.scratch.parts.push(Part { start: left.start, constant });
                }
                Task::Negate => {
                    let part = self.scratch.pop();
                    self.scratch.push_scaled(part, &Int::MINUS_ONE);
                }
                Task::Apply(operation) => self.apply(operation)?,
            }
        }
        let constant = self.scratch.pop().constant;
        Ok((self.scratch.summands.drain(..).collect(), constant))
    }

    fn read_part(&mut self, term: Cell) -> Attempt {
        if term.is_var() {
            let var = self.var(term)?;
            self.scratch.push(Some(var), Int::ZERO);
            return Ok(());
        }
        let unknown = || Error::domain("clpfd_expression", term);
        let Some(compound) = self.machine.heap.as_compound(term) else {
            self.scratch.push(None, as_integer(&self.machine.heap, term).ok_or_else(unknown)?);
            return Ok(());
        };
        self.count_step(term)?;
        let (heap, tasks) = (&self.machine.heap, &mut self.scratch.tasks);
        let read = |position| Task::Read(heap.arg(compound, position));
        match (compound.name, compound.arity) {
            (Atom::PLUS, 2) => tasks.extend([Task::Add, read(1), read(0)]),
            (Atom::MINUS, 2) => tasks.extend([Task::Add, Task::Negate, read(1), read(0)]),
            (Atom::MINUS, 1) => tasks.extend([Task::Negate, read(0)]),
            _ if let Some(marked) = marked_variable(heap, term) => {
                if !marked.is_var() && as_integer(heap, marked).is_none() {
                    return Err(Error::type_error("integer", marked).into());
                }
                tasks.push(Task::Read(marked));
            }
            (name, arity) => {
                let name = heap.atoms.text(name);
                let row = OPERATIONS.iter().find(|row| (row.0, row.1) == (name, arity));
                let second = if arity == 2 { read(1) } else { Task::Read(Cell::int(0)) };
                tasks.extend([Task::Apply(row.ok_or_else(unknown)?.2), second, read(0)]);
            }
        }
        Ok(())
    }

    /// Replaces the newest two parts with the result of an operation on them.
    fn apply(&mut self, mut operation: Operation) -> Attempt {
        let (mut right, left) = (self.scratch.pop(), self.scratch.pop());
        let left_is_known = left.start == right.start;
        let right_is_known = right.start == self.scratch.summands.len();
        if left_is_known && right_is_known {
            let value = operation.apply(&left.constant, &right.constant)?;
            if value.is_none() {
                self.scratch.definitions.as_mut().ok_or(Stop::Failed)?.push(Var::FALSE);
            }
            self.scratch.push(None, value.unwrap_or(Int::ZERO));
            return Ok(());
        }
        if let (Operation::ShiftLeft | Operation::ShiftRight, true, Some(bits @ 0..=4096)) =
            (operation, right_is_known, right.constant.small())
        {
            let is_left = operation == Operation::ShiftLeft;
            operation = if is_left { Operation::Multiply } else { Operation::FloorQuotient };
            right.constant = Int::Small(2).power(bits as usize);
        }
        match operation {
            Operation::Multiply if left_is_known => self.scratch.push_scaled(right, &left.constant),
            Operation::Multiply if right_is_known => {
                self.scratch.push_scaled(left, &right.constant)
            }
            _ => {
                let (y, x) = (self.name_part(right)?, self.name_part(left)?);
                let (result, mut defined) = (self.solver.store.new_var(), Var::TRUE);
                if let (Some(definitions), true) =
                    (&mut self.scratch.definitions, operation.is_partial())
                {
                    defined = self.solver.store.new_boolean();
                    definitions.push(defined);
                }
                self.solver.post(Constraint::Function(Function {
                    operation,
                    x,
                    y,
                    result,
                    defined,
                }))?;
                self.scratch.push(Some(result), Int::ZERO);
            }
        }
        Ok(())
    }

    /// Takes the newest summands off the stack, and gives a variable that equals their part.
    fn name_part(&mut self, part: Part) -> Attempt<Var> {
        let summands = self.scratch.summands.split_off(part.start);
        match &summands[..] {
            [] => return Ok(self.solver.store.constant(&part.constant)),
            [only] if only.coefficient == Int::ONE && part.constant.is_zero() => {
                return Ok(only.var);
            }
            _ => {}
        }
        let var = self.solver.store.new_var();
        let mut linear = Linear::new(summands, Relation::Equal, -&part.constant);
        linear.written = match (&linear.summands[..], linear.as_difference()) {
            ([only], _) if only.coefficient == Int::ONE => {
                Some([only.var, self.solver.store.constant(&part.constant), var])
            }
            (_, Some((x, y))) if part.constant.is_zero() => Some([var, y, x]),
            _ => None,
        };
        linear.summands.push(Summand { coefficient: Int::MINUS_ONE, var });
        self.solver.post_linear(linear, Var::TRUE)?;
        Ok(var)
    }
}
