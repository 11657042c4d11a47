//! Comparing two terms: the standard order, and sameness up to the names of variables.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Atom, Cell, Heap, Revisits, Term};

impl Heap {
    /// The standard order: variables by age, numbers, strings, atoms, then compounds.
    #[inline(always)]
    pub fn compare(&self, a: Cell, b: Cell) -> Ordering {
        if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
            a.cmp(&b)
        } else if let (Some(a), Some(b)) = (a.as_atom(), b.as_atom()) {
            self.compare_atoms(a, b)
        } else {
            self.compare_others(a, b)
        }
    }

    fn compare_others(&self, a: Cell, b: Cell) -> Ordering {
        self.compare_small(a, b, &mut 256)
            .unwrap_or_else(|| self.compare_with(a, b, true, |a, b| a.index().cmp(&b.index())))
    }

    /// The usual case, which needs no list of what is left. `allowance` bounds the recursion.
    fn compare_small(&self, a: Cell, b: Cell, allowance: &mut usize) -> Option<Ordering> {
        let (mut left, mut right, mut count) = (0, 0, 0);
        let (mut a, mut b) = (self.resolve(a), self.resolve(b));
        loop {
            let order = if a == b {
                Ordering::Equal
            } else if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
                a.cmp(&b)
            } else if let (Some(a), Some(b)) = (a.as_atom(), b.as_atom()) {
                self.atoms.compare(a, b)
            } else if !a.is_compound() || !b.is_compound() {
                return None;
            } else if count > 0 {
                self.compare_small(a, b, allowance)?
            } else {
                let (x, y) = (self.compound_at(a), self.compound_at(b));
                *allowance = allowance.checked_sub(1)?;
                (left, right, count) = (x.first, y.first, x.arity);
                x.arity.cmp(&y.arity).then_with(|| self.compare_atoms(x.name, y.name))
            };
            if order.is_ne() || count == 0 {
                return Some(order);
            }
            (a, b) = (self.at(left), self.at(right));
            (left, right, count) = (left + 1, right + 1, count - 1);
        }
    }

    /// Whether renaming variables one for one makes the terms identical.
    pub fn is_variant(&self, a: Cell, b: Cell) -> bool {
        let (mut left, mut right) = (FxHashMap::default(), FxHashMap::default());
        let by_first_appearance = |a, b| {
            let next = left.len();
            (*left.entry(a).or_insert(next)).cmp(right.entry(b).or_insert(next))
        };
        self.compare_with(a, b, false, by_first_appearance).is_eq()
    }

    fn compare_with(
        &self,
        mut a: Cell,
        mut b: Cell,
        skip_shared: bool,
        mut compare_variables: impl FnMut(Cell, Cell) -> Ordering,
    ) -> Ordering {
        let mut revisits = Revisits::within(self);
        let mut later = Vec::new();
        let mut slots = (0..0).zip(0..0);
        loop {
            (a, b) = (self.resolve(a), self.resolve(b));
            let order = if a == b && (skip_shared || a.is_atomic()) {
                Ordering::Equal
            } else if a.is_compound() && b.is_compound() {
                let (x, y) = (self.compound_at(a), self.compound_at(b));
                let order = x.arity.cmp(&y.arity).then_with(|| self.compare_atoms(x.name, y.name));
                if order.is_eq() && !revisits.is_repeat((a, b), x.arity) {
                    let siblings = std::mem::replace(&mut slots, x.slots().zip(y.slots()));
                    if siblings.len() > 0 {
                        later.push(siblings);
                    }
                }
                order
            } else if a.is_immediate() && a.tag() == b.tag() {
                self.compare(a, b)
            } else if a.is_var() && b.is_var() {
                compare_variables(a, b)
            } else {
                self.compare_leaves(a, b)
            };
            if order.is_ne() {
                return order;
            }
            (a, b) = loop {
                if let Some((x, y)) = slots.next() {
                    break (self.cells[x], self.cells[y]);
                }
                let Some(siblings) = later.pop() else { return Ordering::Equal };
                slots = siblings;
            };
        }
    }

    /// Compares boxed terms, and terms of different kinds.
    fn compare_leaves(&self, a: Cell, b: Cell) -> Ordering {
        let rank = |term| match term {
            Term::Var(_) => 0,
            Term::Int(_) | Term::Float(_) | Term::Big | Term::Rational => 1,
            Term::String => 2,
            Term::Atom(_) => 3,
            Term::Compound(_) => 4,
        };
        match (self.view(a), self.view(b)) {
            (Term::String, Term::String) => self.as_string(a).cmp(&self.as_string(b)),
            (x, y) => rank(x).cmp(&rank(y)).then_with(|| {
                let numbers = self.as_number(a).zip(self.as_number(b));
                numbers.map_or(Ordering::Equal, |(x, y)| x.standard_order(&y))
            }),
        }
    }

    #[inline]
    fn compare_atoms(&self, a: Atom, b: Atom) -> Ordering {
        if a == b { Ordering::Equal } else { self.atoms.compare(a, b) }
    }
}
