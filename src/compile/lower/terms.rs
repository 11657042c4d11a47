//! Flattens the data in a clause: the terms to build or match, and arithmetic.
//!
//! These functions recurse, but only into terms of at most [`LARGE`] parts. A larger term is
//! stored whole and copied when the clause runs.

use super::Lowering;
use crate::arithmetic::{Operator, function_named};
use crate::compile::TypeTest;
use crate::compile::ir::{Op, Operand, Test, Var};
use crate::term::{Atom, Cell, Compound, Functor};

const LARGE: usize = 200;

/// From this size on, copying a term without variables beats building it.
const WORTH_COPYING: usize = 8;

impl Lowering<'_> {
    pub(super) fn has_more_parts(&self, term: Cell, limit: usize) -> bool {
        // Counted without `walk`, which may skip shared parts: here each one costs code.
        let mut parts = 1;
        let mut pending = Vec::from_iter(self.heap.as_compound(term));
        while let Some(compound) = pending.pop() {
            parts += compound.arity;
            if parts > limit {
                return true;
            }
            pending.extend(
                compound.slots().filter_map(|slot| self.heap.as_compound(self.heap.at(slot))),
            );
        }
        false
    }

    /// `a = b`.
    pub(super) fn unify(&mut self, a: Cell, b: Cell) {
        let is_new = |this: &Self, cell: Cell| {
            cell.is_var() && this.vars.get(&cell).is_none_or(|&v| !this.seen[v])
        };
        let (a, b) =
            if !a.is_var() || (is_new(self, b) && !is_new(self, a)) { (b, a) } else { (a, b) };
        let var = match self.operand(a) {
            Operand::Var(var) => var,
            from => {
                let to = self.temporary();
                self.push(Op::Assign { to, from });
                to
            }
        };
        self.unify_var(var, b);
    }

    pub(super) fn unify_var(&mut self, var: Var, term: Cell) {
        if !self.seen[var] && self.heap.contains(term, |part| self.vars.get(&part) == Some(&var)) {
            self.push(Op::Define(var));
        }
        if !self.seen[var] {
            self.assign(var, term);
        } else if term.is_compound() && !self.has_more_parts(term, LARGE) {
            self.match_compound(var, self.heap.compound_at(term));
        } else if let Some(id) = self.checked_unify.filter(|_| !term.is_atomic()) {
            let args = vec![Operand::Var(var), self.operand(term)];
            self.push(Op::Builtin { id, shortcut: None, args });
        } else {
            let value = self.operand(term);
            self.push(Op::Unify(var, value));
        }
    }

    /// Matches from the outside in, so that a mismatch is found before anything is built.
    pub(super) fn match_compound(&mut self, var: Var, compound: Compound) {
        let mut inner = Vec::new();
        let mut args = Vec::new();
        for slot in compound.slots() {
            let arg = self.heap.at(slot);
            let simple = self.simple_operand(arg);
            // Only a variable that has been met before can close a cycle.
            let is_safe = |operand: &Operand| match *operand {
                Operand::Var(var) => !self.seen[var] && !args.contains(operand),
                Operand::Constant(_) => true,
            };
            let simple = simple.filter(|it| self.checked_unify.is_none() || is_safe(it));
            args.push(simple.unwrap_or_else(|| {
                let part = self.temporary();
                inner.push((part, arg));
                Operand::Var(part)
            }));
        }
        let is_new = |arg: &Operand| matches!(*arg, Operand::Var(var) if !self.seen[var]);
        let is_known_bound = matches!(self.out.steps.last().map(|step| &step.op),
            Some(Op::Test { test: Test::Type(TypeTest::Nonvar), args }) if args[0] == Operand::Var(var));
        match args[..] {
            // The pair's own test does for both, and then a condition needs no guard.
            [head, tail]
                if is_known_bound
                    && compound.functor() == Functor::PAIR
                    && head != tail
                    && args.iter().all(is_new) =>
            {
                self.out.steps.pop();
                self.push(Op::OpenPair { var, parts: [head, tail] });
            }
            _ => self.push(Op::Match { var, functor: compound.functor(), args }),
        }
        for (part, arg) in inner {
            self.unify_var(part, arg);
        }
    }

    fn simple_operand(&mut self, term: Cell) -> Option<Operand> {
        if term.is_var() {
            return Some(Operand::Var(self.var(term)));
        }
        term.is_immediate().then_some(Operand::Constant(term))
    }

    /// Builds a term if it is not a variable or a constant.
    pub(super) fn operand(&mut self, term: Cell) -> Operand {
        self.simple_operand(term).unwrap_or_else(|| {
            let to = self.temporary();
            self.assign(to, term);
            Operand::Var(to)
        })
    }

    pub(super) fn operands(&mut self, compound: Compound) -> Vec<Operand> {
        compound.slots().map(|slot| self.operand(self.heap.at(slot))).collect()
    }

    /// Gives a variable that has no value yet the value `term`, built from the inside out.
    fn assign(&mut self, to: Var, term: Cell) {
        if let Some(from) = self.simple_operand(term) {
            self.push(Op::Assign { to, from });
        } else if !term.is_compound()
            || (self.has_more_parts(term, WORTH_COPYING) && self.heap.is_ground(term))
        {
            self.paste(to, term);
        } else if self.has_more_parts(term, LARGE) {
            self.assign_large(to, term);
        } else {
            let compound = self.heap.compound_at(term);
            // Variables are ordered by age, so those of a list must be made from left to right.
            if let Some((head, _)) = self.heap.as_pair(term).filter(|(head, _)| head.is_var()) {
                let head = self.var(head);
                if !self.seen[head] {
                    self.push(Op::Define(head));
                }
            }
            let args = self.operands(compound);
            self.push(Op::Build { to, functor: compound.functor(), args });
        }
    }

    /// Copies `call(Term, V1, V2, ...)` and ties the copies of the variables to the clause's own.
    fn assign_large(&mut self, to: Var, term: Cell) {
        let mut parts = self.heap.variables(term);
        let mut args = vec![Operand::Var(to)];
        args.extend(parts.iter().map(|&variable| Operand::Var(self.var(variable))));
        parts.insert(0, term);
        let (template, copy) = (self.heap.compound(Atom::CALL, &parts), self.temporary());
        self.paste(copy, template);
        self.push(Op::Match { var: copy, functor: Functor::new(Atom::CALL, parts.len()), args });
    }

    /// `result is expression`.
    pub(super) fn is(&mut self, result: Cell, expression: Cell) {
        let is_new = result.is_var() && !self.heap.contains(expression, |part| part == result);
        let target = is_new.then(|| self.var(result)).filter(|&var| !self.seen[var]);
        let to = target.unwrap_or_else(|| self.temporary());
        if !self.apply(to, expression) {
            let from = self.operand(expression);
            self.push(Op::Evaluate { to, from });
        }
        match self.simple_operand(result).filter(|_| self.checked_unify.is_none()) {
            _ if target.is_some() => {}
            // The engine expects the unbound side first.
            Some(Operand::Var(var)) => {
                self.push(Op::Unify(var, Operand::Var(to)));
                // Later goals take the number itself, and need not follow the binding.
                self.vars.insert(result, to);
                self.replaced.push((result, var));
            }
            _ => self.unify_var(to, result),
        }
    }

    /// An operand of arithmetic. What cannot be computed in line is left as a term, which the
    /// instruction that uses it hands to the general evaluator.
    pub(super) fn expression(&mut self, expression: Cell) -> Operand {
        self.simple_operand(expression).unwrap_or_else(|| {
            let to = self.temporary();
            if !self.apply(to, expression) {
                self.assign(to, expression);
            }
            Operand::Var(to)
        })
    }

    /// Computes a function of one or two arguments in line, if that is what `expression` is.
    fn apply(&mut self, to: Var, expression: Cell) -> bool {
        let Some(compound) = self.heap.as_compound(expression) else { return false };
        let function = function_named(self.heap.atoms.text(compound.name), compound.arity);
        let is_plain = matches!(compound.arity, 1 | 2) && compound.name != Atom::PAIR;
        let Some(function) =
            function.filter(|_| is_plain && !self.has_more_parts(expression, LARGE))
        else {
            return false;
        };
        let operator = Operator::of(compound.functor());
        let args = compound.slots().map(|slot| self.expression(self.heap.at(slot))).collect();
        self.push(Op::Apply { to, operator, function, args });
        true
    }
}
