//! Comparing two terms: the standard order, and sameness up to the names of variables.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Atom, Cell, Compound, Heap, Revisits, Tag, Term};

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
    fn compare_small(&self, mut a: Cell, mut b: Cell, allowance: &mut usize) -> Option<Ordering> {
        loop {
            (a, b) = (self.resolve(a), self.resolve(b));
            if a == b {
                return Some(Ordering::Equal);
            }
            *allowance = allowance.checked_sub(1)?;
            let (x, y) = (a.index(), b.index());
            let order;
            if a.tag() == Tag::Pair && b.tag() == Tag::Pair {
                order = self.compare_parts(self.cells[x], self.cells[y], allowance)?;
                (a, b) = (self.cells[x + 1], self.cells[y + 1]);
            } else if let Some((left, right)) = self.arguments_of_like_structures(a, b) {
                let last = left.len().checked_sub(1)?;
                order = self.compare_rows(&left[..last], right, |a, b| {
                    self.compare_parts(a, b, allowance)
                })?;
                (a, b) = (left[last], right[last]);
            } else if a.is_immediate() && a.tag() == b.tag() {
                return Some(self.compare(a, b));
            } else if a.is_var() && b.is_var() {
                return Some(x.cmp(&y));
            } else if a.is_compound() && b.is_compound() {
                return Some(self.compare_functors(self.compound_at(a), self.compound_at(b)));
            } else {
                return Some(self.compare_leaves(a, b));
            }
            if order.is_ne() {
                return Some(order);
            }
        }
    }

    /// The same, with no call for constants or for a structure of them.
    #[inline(always)]
    fn compare_parts(&self, a: Cell, b: Cell, allowance: &mut usize) -> Option<Ordering> {
        let mut compare_flat =
            |a: Cell, b: Cell| match (a.as_int(), b.as_int(), a.as_atom(), b.as_atom()) {
                (Some(a), Some(b), ..) => Some(a.cmp(&b)),
                (.., Some(a), Some(b)) => Some(self.atoms.compare(a, b)),
                _ => self.compare_small(a, b, allowance),
            };
        if a == b {
            return Some(Ordering::Equal);
        }
        match self.arguments_of_like_structures(a, b) {
            Some((left, right)) => self.compare_rows(left, right, compare_flat),
            None => compare_flat(a, b),
        }
    }

    #[inline(always)]
    fn compare_rows(
        &self,
        left: &[Cell],
        right: &[Cell],
        mut compare: impl FnMut(Cell, Cell) -> Option<Ordering>,
    ) -> Option<Ordering> {
        for (&a, &b) in left.iter().zip(right) {
            if a != b
                && let order = compare(a, b)?
                && order.is_ne()
            {
                return Some(order);
            }
        }
        Some(Ordering::Equal)
    }

    #[inline(always)]
    fn arguments_of_like_structures(&self, a: Cell, b: Cell) -> Option<(&[Cell], &[Cell])> {
        let (x, y) = (a.index(), b.index());
        (a.tag() == Tag::Struct && b.tag() == Tag::Struct && self.cells[x] == self.cells[y]).then(
            || {
                let arity = self.cells[x].functor().arity as usize;
                (&self.cells[x + 1..x + 1 + arity], &self.cells[y + 1..y + 1 + arity])
            },
        )
    }

    fn compare_functors(&self, x: Compound, y: Compound) -> Ordering {
        x.arity.cmp(&y.arity).then_with(|| self.compare_atoms(x.name, y.name))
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
                let order = self.compare_functors(x, y);
                if order.is_eq() && !revisits.is_repeat((a, b), x.arity, later.len()) {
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
            (Term::Float(x), Term::Float(y))
                if x != y
                    && let Some(order) = x.partial_cmp(&y) =>
            {
                order
            }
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
