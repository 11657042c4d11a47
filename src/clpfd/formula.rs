//! Reads formulas: comparisons and memberships joined by `#\/`, `#==>` and the other connectives.
//!
//! It works from the top down, giving each part the variable that is to hold its truth.

use super::bridge::{Attempt, Bridge, as_integer};
use super::domains::read_set;
use super::expression::{Comparison, marked_variable};
use crate::solver::{Connective, Constraint, Domain, Var};
use crate::term::{Cell, Error};

/// The name of each connective. `#<==` is `#==>` with its sides swapped.
pub const CONNECTIVES: &[(&str, Connective)] = &[
    ("#/\\", Connective::And),
    ("#\\/", Connective::Or),
    ("#\\", Connective::Xor),
    ("#==>", Connective::Implies),
    ("#<==>", Connective::Equivalent),
];

/// The parts that are still to be read, each with its truth.
type Pending = Vec<(Cell, Var)>;

impl Bridge<'_> {
    pub fn post_formula(&mut self, formula: Cell) -> Attempt {
        let mut pending = Pending::new();
        self.read_formula(formula, Var::TRUE, &mut pending)?;
        while let Some((part, truth)) = pending.pop() {
            self.count_step(part)?;
            self.read_formula(self.machine.heap.resolve(part), truth, &mut pending)?;
        }
        Ok(())
    }

    /// The variable for a formula that is only a variable, 0 or 1.
    fn plain_truth(&mut self, formula: Cell) -> Attempt<Option<Var>> {
        let formula = marked_variable(&self.machine.heap, formula).unwrap_or(formula);
        if !formula.is_var() && !matches!(formula.as_int(), Some(0 | 1)) {
            return Ok(None);
        }
        let var = self.var(formula)?;
        self.solver.store.keep_range(var, 0, 1)?;
        Ok(Some(var))
    }

    fn truth_of(&mut self, formula: Cell, pending: &mut Pending) -> Attempt<Var> {
        Ok(self.plain_truth(formula)?.unwrap_or_else(|| {
            let truth = self.solver.store.new_boolean();
            pending.push((formula, truth));
            truth
        }))
    }

    fn read_formula(&mut self, formula: Cell, truth: Var, pending: &mut Pending) -> Attempt {
        if let Some(var) = self.plain_truth(formula)? {
            return Ok(self.solver.store.equate(truth, var)?);
        }
        let heap = &self.machine.heap;
        let unknown = || Error::domain("clpfd_reifiable_expression", formula);
        let compound =
            heap.as_compound(formula).filter(|c| matches!(c.arity, 1 | 2)).ok_or_else(unknown)?;
        let (left, right) = (heap.arg(compound, 0), heap.arg(compound, compound.arity - 1));
        match (heap.atoms.text(compound.name), compound.arity) {
            ("#\\", 1) => match self.solver.store.truth(truth) {
                Some(holds) => pending.push((left, if holds { Var::FALSE } else { Var::TRUE })),
                None => self.connect(Connective::Xor, left, Cell::int(1), truth, pending)?,
            },
            (_, 1) => return Err(unknown().into()),
            ("in", _) => {
                let domain = self.read_domain(right)?;
                self.post_member(left, domain, truth)?;
            }
            ("in_set", _) => {
                let domain = read_set(heap, right).ok_or_else(|| heap.expected("fdset", right))?;
                self.post_member(left, domain, truth)?;
            }
            ("tuples_in", _) => self.post_tables(left, right, truth)?,
            ("#<==", _) => self.connect(Connective::Implies, right, left, truth, pending)?,
            (name, _) if let Some(comparison) = Comparison::named(name) => {
                self.compare(comparison, left, right, truth)?;
            }
            (name, _) => {
                let &(_, connective) =
                    CONNECTIVES.iter().find(|row| row.0 == name).ok_or_else(unknown)?;
                match self.as_membership(formula)? {
                    Some((variable, domain)) => self.post_member(variable, domain, truth)?,
                    None => self.connect(connective, left, right, truth, pending)?,
                }
            }
        }
        Ok(())
    }

    fn connect(
        &mut self,
        connective: Connective,
        left: Cell,
        right: Cell,
        truth: Var,
        pending: &mut Pending,
    ) -> Attempt {
        match (connective, self.solver.store.truth(truth)) {
            (Connective::And, Some(true)) => pending.extend([(right, truth), (left, truth)]),
            (Connective::Equivalent, Some(true)) => match self.plain_truth(left)? {
                Some(shared) => pending.push((right, shared)),
                None => {
                    let shared = self.truth_of(right, pending)?;
                    pending.push((left, shared));
                }
            },
            _ => {
                let waiting = pending.len();
                let (p, q) = (self.truth_of(left, pending)?, self.truth_of(right, pending)?);
                pending[waiting..].reverse();
                self.solver.post(Constraint::Logic { connective, p, q, truth })?;
            }
        }
        Ok(())
    }

    fn post_member(&mut self, term: Cell, domain: Domain, truth: Var) -> Attempt {
        let x = self.var(term)?;
        Ok(match self.solver.store.truth(truth) {
            Some(true) => self.solver.store.restrict(x, &domain),
            _ => self.solver.post(Constraint::Member { x, domain, truth }),
        }?)
    }

    /// The variable and its values, if the formula is like `X #= 2 #\/ X #= 6`.
    fn as_membership(&mut self, formula: Cell) -> Attempt<Option<(Cell, Domain)>> {
        let (mut variable, mut values, mut pending) = (None, Vec::new(), vec![formula]);
        while let Some(part) = pending.pop() {
            self.count_step(part)?;
            let heap = &self.machine.heap;
            let Some(compound) = heap.as_compound(part).filter(|c| c.arity == 2) else {
                return Ok(None);
            };
            let (left, right) = (heap.arg(compound, 0), heap.arg(compound, 1));
            let (tested, value) = if left.is_var() { (left, right) } else { (right, left) };
            match (heap.atoms.text(compound.name), as_integer(heap, value)) {
                ("#\\/", _) => pending.extend([left, right]),
                ("#=", Some(value))
                    if tested.is_var() && *variable.get_or_insert(tested) == tested =>
                {
                    values.push(value);
                }
                _ => return Ok(None),
            }
        }
        Ok(variable.map(|variable| (variable, Domain::from_iter(values))))
    }
}
