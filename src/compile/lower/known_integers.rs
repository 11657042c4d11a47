//! A short cut for `#=` and the other comparisons of `library(clpfd)`.
//!
//! Courses use `X #= Y + 1` in place of `is/2`. Such a goal is compiled as plain arithmetic behind
//! tests that its variables are integers, and the solver is called only when they are not.

use super::Lowering;
use crate::term::{Atom, Cell, Compound};

/// A longer goal is hardly ever plain arithmetic.
const MOST_PARTS: usize = 40;

impl Lowering<'_> {
    /// The arithmetic comparison that matches a goal, if it is one of the library's six.
    pub(super) fn as_constraint(&self, module: Atom, goal: Compound) -> Option<Atom> {
        let test = match (self.heap.atoms.text(goal.name), goal.arity) {
            ("#=", 2) => Atom::SAME_NUMBER,
            ("#\\=", 2) => Atom::OTHER_NUMBER,
            ("#<", 2) => Atom::LESS,
            ("#=<", 2) => Atom::AT_MOST,
            ("#>", 2) => Atom::GREATER,
            ("#>=", 2) => Atom::AT_LEAST,
            _ => return None,
        };
        let home = self.linker.home(module, goal.functor())?;
        (self.heap.atoms.text(home) == "clpfd").then_some(test)
    }

    /// Conditions, each with the arithmetic that stands for the constraint when it holds.
    pub(super) fn short_cuts(&mut self, term: Cell, test: Atom) -> Option<Vec<(Cell, Cell)>> {
        let goal =
            self.heap.as_compound(term).filter(|_| !self.has_more_parts(term, MOST_PARTS))?;
        let (left, right) = (self.heap.arg(goal, 0), self.heap.arg(goal, 1));
        let mut short_cuts = Vec::new();
        for (result, expression) in [(left, right), (right, left)] {
            if test == Atom::SAME_NUMBER
                && result.is_var()
                && let Some(mut tests) = self.tests_for(&[expression])
            {
                let evaluation = self.heap.compound(Atom::IS, &[result, expression]);
                if self.is_new(result) {
                    return Some(vec![(self.conjunction(tests), evaluation)]);
                }
                tests.push(self.heap.compound(Atom::VAR, &[result]));
                short_cuts.push((self.conjunction(tests), evaluation));
            }
        }
        let tests = self.tests_for(&[left, right])?;
        short_cuts.push((self.conjunction(tests), self.heap.compound(test, &[left, right])));
        Some(short_cuts)
    }

    fn is_new(&self, variable: Cell) -> bool {
        self.vars.get(&variable).is_none_or(|&var| !self.seen[var])
    }

    /// The tests under which `is/2` and the solver agree on these expressions, if any can pass.
    fn tests_for(&mut self, expressions: &[Cell]) -> Option<Vec<Cell>> {
        let (mut variables, mut tests, mut pending) =
            (Vec::new(), Vec::new(), expressions.to_vec());
        while let Some(part) = pending.pop() {
            let Some(compound) = self.heap.as_compound(part) else {
                if part.as_int().is_none() && (!part.is_var() || self.is_new(part)) {
                    return None;
                }
                if part.is_var() && !variables.contains(&part) {
                    variables.push(part);
                }
                continue;
            };
            pending.extend(self.heap.args(compound));
            let check = match (self.heap.atoms.text(compound.name), compound.arity) {
                ("+" | "-" | "*" | "min" | "max", 2) | ("-" | "abs", 1) => continue,
                ("//" | "div" | "mod" | "rem", 2) => Atom::OTHER_NUMBER,
                ("^", 2) => Atom::AT_LEAST,
                _ => return None,
            };
            let second = self.heap.arg(compound, 1);
            if second.as_int().is_none_or(|value| value <= 0) {
                tests.push(self.heap.compound(check, &[second, Cell::int(0)]));
            }
        }
        tests.extend(variables.into_iter().map(|var| self.heap.compound(Atom::INTEGER, &[var])));
        // Inner parts were met last, and must be checked first.
        tests.reverse();
        Some(tests)
    }

    fn conjunction(&mut self, goals: Vec<Cell>) -> Cell {
        let both = |first, second| self.heap.compound(Atom::COMMA, &[first, second]);
        goals.into_iter().reduce(both).unwrap_or(Atom::TRUE.into())
    }
}
