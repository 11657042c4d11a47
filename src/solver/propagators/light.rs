//! The *light form* of a constraint: what runs in its place once its numbers fit machine words.
//!
//! It narrows just as much as the general form, which works on integers of any size. A constraint
//! is asked for one each time that it runs, until it has one.

use super::logic::{Gate, is_value};
use super::sum::{Sum, mirrored};
use super::{Function, Linear, Outcome, Relation, modest, nonlinear};
use crate::solver::agenda::ConstraintId;
use crate::solver::{Constraint, Step, Store, Var};

#[derive(Default)]
#[repr(u8)]
pub enum Light {
    #[default]
    None,
    Sum(Sum),
    /// `x + gap ≤ y`.
    Precedes {
        x: Var,
        y: Var,
        gap: i64,
    },
    /// The same, if and only if `truth` is 1.
    PrecedesIf {
        x: Var,
        y: Var,
        truth: Var,
        gap: i64,
    },
    /// `x = y + offset` if and only if `truth` is `is_equal`.
    MeetsIf {
        is_equal: bool,
        x: Var,
        y: Var,
        truth: Var,
        offset: i64,
    },
    IsValue {
        is_equal: bool,
        x: Var,
        truth: Var,
        value: i64,
    },
    /// `relation` is that of the first side.
    Reified {
        relation: Relation,
        truth: Var,
        sides: Box<[Sum; 2]>,
    },
    Gate(Gate),
    Product(Function),
    Square(Function),
    Extreme(Function),
    Quotient(Function),
    Remainder(Function),
    Absolute(Function),
}

/// `(x, y, constant)` if a light constraint compares `x - y` with the constant. One may be 0.
fn as_difference(linear: &Linear) -> Option<(Var, Var, i64)> {
    let (x, y) = match &linear.summands[..] {
        [only] if only.coefficient.is_negative() => (Var::FALSE, only.var),
        [only] => (only.var, Var::FALSE),
        _ => linear.as_difference()?,
    };
    Some((x, y, linear.constant.small()?))
}

impl Light {
    pub(in crate::solver) fn of(constraint: &Constraint, store: &Store) -> Option<Light> {
        Some(match *constraint {
            Constraint::Linear(ref linear) if Sum::is_light(linear, store) => {
                match (linear.relation, as_difference(linear)) {
                    (Relation::AtMost, Some((x, y, most))) => Light::Precedes { x, y, gap: -most },
                    _ => Light::Sum(Sum::of(linear)),
                }
            }
            Constraint::Reified { ref sides, truth } if Sum::is_light(&sides[0], store) => {
                match (sides[0].relation, as_difference(&sides[0])) {
                    (Relation::AtMost, Some((x, y, most))) => {
                        Light::PrecedesIf { x, y, gap: -most, truth }
                    }
                    (relation, Some((x, y, offset))) => Light::MeetsIf {
                        x,
                        y,
                        offset,
                        is_equal: relation == Relation::Equal,
                        truth,
                    },
                    (relation, None) => {
                        let sides = Box::new(sides.each_ref().map(Sum::of));
                        Light::Reified { relation, truth, sides }
                    }
                }
            }
            Constraint::IsValue { x, value, is_equal, truth } => {
                Light::IsValue { x, value, is_equal, truth }
            }
            Constraint::Logic { connective, p, q, truth } => {
                Light::Gate(Gate::new(connective, [p, q, truth]))
            }
            Constraint::Function(function) => function.light_form(store)?,
            _ => return None,
        })
    }

    #[inline(always)]
    pub(in crate::solver) fn propagate(
        &self,
        store: &mut Store,
        id: ConstraintId,
    ) -> Step<Outcome> {
        match *self {
            Light::None => unreachable!("a constraint has its light form before its flag"),
            Light::Sum(ref sum) => sum.propagate(store, id),
            Light::Precedes { x, y, gap } => precedes(store, x, gap, y),
            Light::PrecedesIf { x, y, gap, truth } => precedes_if(store, x, gap, y, truth),
            Light::MeetsIf { x, y, offset, is_equal, truth } => match store.truth(truth) {
                Some(holds) if holds == is_equal => mirrored(store, id, [x, y], false, offset),
                Some(_) => apart(store, x, y, offset),
                // Nothing will wake it again, so it need not retire.
                None if store.is_single(x) & store.is_single(y) => {
                    let meets = store.range(x).0 == store.range(y).0 + offset;
                    settled(store, truth, meets == is_equal).map(|_| Outcome::Stable)
                }
                None if store.can_meet_small(x, y, offset) => Ok(Outcome::Stable),
                None => settled(store, truth, !is_equal),
            },
            Light::IsValue { x, value, is_equal, truth } => {
                is_value(store, x, value, is_equal, truth)
            }
            Light::Reified { relation, truth, ref sides } => match store.truth(truth) {
                Some(holds) => sides[usize::from(!holds)].propagate(store, id),
                None => match sides[0].truth(relation, store) {
                    Some(holds) => settled(store, truth, holds),
                    None => Ok(Outcome::Stable),
                },
            },
            Light::Gate(ref gate) => gate.propagate(store),
            Light::Product(ref function) => modest::product(store, id, function),
            Light::Square(ref function) => modest::square(store, function),
            Light::Extreme(ref function) => modest::extreme(store, id, function),
            Light::Quotient(ref function) => modest::quotient(store, function),
            Light::Remainder(ref function) => modest::remainder(store, function),
            Light::Absolute(Function { x, result, .. }) => nonlinear::absolute(store, x, result),
        }
    }
}

/// `truth` is not fixed yet.
#[inline(always)]
fn settled(store: &mut Store, truth: Var, holds: bool) -> Step<Outcome> {
    store.fix_thin(truth, holds.into());
    Ok(Outcome::Entailed)
}

#[inline(always)]
fn precedes(store: &mut Store, x: Var, gap: i64, y: Var) -> Step<Outcome> {
    let ((a, mut b), (mut c, d)) = (store.range(x), store.range(y));
    if b + gap > d {
        store.cut_ends(x, a, d - gap)?;
        b = store.range(x).1;
    }
    if a + gap > c {
        store.cut_ends(y, a + gap, d)?;
        c = store.range(y).0;
    }
    Ok(if b + gap <= c { Outcome::Entailed } else { Outcome::Stable })
}

#[inline(always)]
fn precedes_if(store: &mut Store, x: Var, gap: i64, y: Var, truth: Var) -> Step<Outcome> {
    if let Some(holds) = store.truth(truth) {
        let (x, gap, y) = if holds { (x, gap, y) } else { (y, 1 - gap, x) };
        return precedes(store, x, gap, y);
    }
    let ((a, b), (c, d)) = (store.range(x), store.range(y));
    let holds = b + gap <= c;
    if holds | (a + gap > d) { settled(store, truth, holds) } else { Ok(Outcome::Stable) }
}

/// `x ≠ y + offset`.
#[inline(always)]
fn apart(store: &mut Store, x: Var, y: Var, offset: i64) -> Step<Outcome> {
    let (var, value) = match (store.range(x), store.range(y)) {
        ((a, b), _) if a == b => (y, a - offset),
        (_, (c, d)) if c == d => (x, c + offset),
        _ => return Ok(Outcome::Stable),
    };
    store.remove(var, value).map(|()| Outcome::Entailed)
}
