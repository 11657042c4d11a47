//! The commonest operations on machine words, for arguments that are *modest*: from 0 to 2³⁰.
//!
//! Each narrows just as much as its general form in `nonlinear`. A product, a square, a minimum
//! and a maximum of such arguments need to hear only of bounds, until one of them is settled.

use super::nonlinear::{copy, scale_holes};
use super::{Function, Light, Operation, Outcome};
use crate::solver::agenda::ConstraintId;
use crate::solver::{Int, Step, Store, Var};

fn is_modest((min, max): (i64, i64)) -> bool {
    min >= 0 && max < 1 << 30
}

impl Function {
    pub(in crate::solver) fn needs_only_bounds(&self, store: &Store) -> bool {
        let is_square = self.operation == Operation::Power && store.range(self.y) == (2, 2);
        let is_simple =
            matches!(self.operation, Operation::Multiply | Operation::Minimum | Operation::Maximum);
        (is_square || is_simple)
            && self.defined == Var::TRUE
            && [self.x, self.y].into_iter().all(|var| is_modest(store.range(var)))
    }

    pub(super) fn light_form(self, store: &Store) -> Option<Light> {
        let Function { operation, x, y, defined, .. } = self;
        let (c, d) = store.range(y);
        let is_divisor = c == d && c > 1;
        Some(match operation {
            Operation::Absolute if store.is_compact(x) => Light::Absolute(self),
            _ if !is_modest(store.range(x)) || !is_modest((c, d)) => return None,
            _ if store.truth(defined) != Some(true) => return None,
            Operation::Multiply => Light::Product(self),
            Operation::Power if (c, d) == (2, 2) => Light::Square(self),
            Operation::Minimum | Operation::Maximum if x != y => Light::Extreme(self),
            Operation::Quotient | Operation::FloorQuotient if is_divisor => Light::Quotient(self),
            Operation::Modulo | Operation::Remainder if is_divisor => Light::Remainder(self),
            _ => return None,
        })
    }
}

#[inline(always)]
fn settle(store: &mut Store, z: Var, value: i64) -> Step<Outcome> {
    store.keep_range(z, value, value).map(|()| Outcome::Entailed)
}

#[inline(never)]
pub fn product(store: &mut Store, id: ConstraintId, function: &Function) -> Step<Outcome> {
    let &Function { x, y, result: z, .. } = function;
    let ((a, b), (c, d)) = (store.range(x), store.range(y));
    if a * c == b * d {
        return settle(store, z, a * c);
    }
    store.keep_range(z, a * c, b * d)?;
    let (low, high) = store.range(z);
    for (factor, (min, max), (least, most)) in [(x, (a, b), (c, d)), (y, (c, d), (a, b))] {
        let min = if min * most < low { (low + most - 1) / most } else { min };
        let max = if max * least > high { high / least } else { max };
        store.keep_range(factor, min, max)?;
    }
    if a == b || c == d {
        let (scale, other) = if a == b { (a, y) } else { (c, x) };
        store.watch_holes(id, &[other, z]);
        if scale == 1 {
            return copy(store, other, z);
        }
        scale_holes(store, other, &Int::Small(scale), z)?;
    }
    let ((a, b), (c, d)) = (store.range(x), store.range(y));
    let is_stable = store.range(z) == (a * c, b * d) && a != b && c != d;
    Ok(if is_stable { Outcome::Stable } else { Outcome::Open })
}

#[inline(never)]
pub fn square(store: &mut Store, function: &Function) -> Step<Outcome> {
    let &Function { x, result: z, .. } = function;
    let (min, max) = store.range(x);
    if min == max {
        return settle(store, z, min * min);
    }
    store.keep_range(z, min * min, max * max)?;
    let (low, high) = store.range(z);
    if (low, high) == (min * min, max * max) {
        return Ok(Outcome::Stable);
    }
    let root = |value: i64| match i64::from((value as f64).sqrt() as i32) {
        near if near * near > value => near - 1,
        near => near,
    };
    let min = if min * min < low { root(low - 1) + 1 } else { min };
    store.keep_range(x, min, if max * max > high { root(high) } else { max })?;
    let (min, max) = store.range(x);
    store.keep_range(z, min * min, max * max)?;
    Ok(match store.range(z) == (min * min, max * max) && x != z {
        true if min == max => Outcome::Entailed,
        true => Outcome::Stable,
        false => Outcome::Open,
    })
}

#[inline(never)]
pub fn extreme(store: &mut Store, id: ConstraintId, function: &Function) -> Step<Outcome> {
    let &Function { operation, x, y, result: z, .. } = function;
    let ((a, b), (c, d)) = (store.range(x), store.range(y));
    let is_maximum = operation == Operation::Maximum;
    let bounds = if is_maximum { (a.max(c), b.max(d)) } else { (a.min(c), b.min(d)) };
    if a == b && c == d {
        return settle(store, z, bounds.0);
    }
    store.keep_range(z, bounds.0, bounds.1)?;
    let (low, high) = store.range(z);
    for (this, (min, max), other) in [(x, (a, b), y), (y, (c, d), x)] {
        if if is_maximum { max < low } else { min > high } {
            store.watch_holes(id, &[other, z]);
            return copy(store, other, z);
        }
        if is_maximum {
            store.keep_range(this, min, high)?
        } else {
            store.keep_range(this, low, max)?
        }
    }
    let is_stable = (store.range(x), store.range(y)) == ((a, b), (c, d));
    Ok(if is_stable { Outcome::Stable } else { Outcome::Open })
}

#[inline(never)]
pub fn quotient(store: &mut Store, function: &Function) -> Step<Outcome> {
    let &Function { x, y, result: z, .. } = function;
    let ((min, max), (divisor, _)) = (store.range(x), store.range(y));
    if min == max {
        return settle(store, z, min / divisor);
    }
    store.keep_range(z, min / divisor, max / divisor)?;
    let (low, high) = store.range(z);
    store.keep_range(x, low * divisor, (high + 1) * divisor - 1).map(|()| Outcome::Open)
}

#[inline(never)]
pub fn remainder(store: &mut Store, function: &Function) -> Step<Outcome> {
    let &Function { x, y, result: z, .. } = function;
    let ((min, max), (divisor, _)) = (store.range(x), store.range(y));
    if min == max {
        return settle(store, z, min % divisor);
    } else if max < divisor {
        return function.propagate(store);
    }
    store.keep_range(z, 0, divisor - 1)?;
    let (low, high) = store.range(z);
    let least = match min % divisor {
        rest if rest < low => min - rest + low,
        rest if rest > high => min - rest + low + divisor,
        _ => min,
    };
    let most = match max % divisor {
        rest if rest > high => max - rest + high,
        rest if rest < low => max - rest + high - divisor,
        _ => max,
    };
    store.keep_range(x, least, most)?;
    let is_stable = store.range(x) == (least, most) && least < most && most >= divisor && x != z;
    Ok(if is_stable { Outcome::Stable } else { Outcome::Open })
}
