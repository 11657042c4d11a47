//! The operations that are not linear, and the constraint that a variable is the result of one.

use crate::term::nearest_size;
use dashu_base::UnsignedAbs;

use super::{Outcome, nonlinear};
use crate::solver::{Int, Step, Stop, Store, Var};

/// The most bits that a power or a shift may produce.
const MAX_BITS: usize = 1 << 31;

/// An operation of one argument ignores the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Multiply,
    /// Rounds toward zero.
    Quotient,
    FloorQuotient,
    /// Has a value only if there is no remainder.
    ExactQuotient,
    Modulo,
    Remainder,
    Power,
    Minimum,
    Maximum,
    Absolute,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    HighestBit,
    LowestBit,
    BitCount,
}

use Operation::*;

impl Operation {
    fn divides(self) -> bool {
        matches!(self, Quotient | FloorQuotient | ExactQuotient | Modulo | Remainder)
    }

    /// Whether it has no value for some arguments.
    pub fn is_partial(self) -> bool {
        self.divides() || matches!(self, Power | HighestBit | LowestBit | BitCount)
    }

    /// The value for two finite integers, if there is one.
    pub fn apply(self, x: &Int, y: &Int) -> Step<Option<Int>> {
        let count = |bits: usize| Int::Small(bits as i64);
        Ok(Some(match self {
            _ if self.divides() && y.is_zero() => return Ok(None),
            ExactQuotient if !x.modulo(y).is_zero() => return Ok(None),
            HighestBit | LowestBit if !x.is_positive() => return Ok(None),
            BitCount if x.is_negative() => return Ok(None),
            Multiply => x * y,
            Quotient | ExactQuotient => x.quotient(y),
            FloorQuotient => x.floor_quotient(y),
            Modulo => x.modulo(y),
            Remainder => x.remainder(y),
            Power => return power(x, y),
            Minimum => x.min(y).clone(),
            Maximum => x.max(y).clone(),
            Absolute => x.abs(),
            ShiftLeft => shift(x, y)?,
            ShiftRight => shift(x, &-y)?,
            BitAnd => (x.to_big() & y.to_big()).into(),
            BitOr => (x.to_big() | y.to_big()).into(),
            BitXor => (x.to_big() ^ y.to_big()).into(),
            BitNot => (-x).previous(),
            HighestBit => count(x.bit_length() - 1),
            LowestBit => count(x.to_big().trailing_zeros().unwrap_or(0)),
            BitCount => count(x.to_big().unsigned_abs().count_ones()),
        }))
    }
}

fn magnitude(value: &Int) -> usize {
    value.abs().small().map_or(usize::MAX, nearest_size)
}

fn power(base: &Int, exponent: &Int) -> Step<Option<Int>> {
    if base.is_unit() || base.is_zero() {
        let is_one = exponent.is_zero() || (base.is_unit() && !exponent.is_odd());
        return Ok(Some(if is_one { Int::ONE } else { base.clone() }));
    }
    if exponent.is_negative() {
        return Ok(None);
    }
    if magnitude(exponent).saturating_mul(base.bit_length()) > MAX_BITS {
        return Err(Stop::TooLarge);
    }
    Ok(Some(base.power(magnitude(exponent))))
}

fn shift(value: &Int, left: &Int) -> Step<Int> {
    if left.is_negative() || value.is_zero() {
        return Ok((value.to_big() >> magnitude(left).min(value.bit_length())).into());
    }
    if magnitude(left) > MAX_BITS {
        return Err(Stop::TooLarge);
    }
    Ok((value.to_big() << magnitude(left)).into())
}

/// `result` is the operation's value for `x` and `y`, and `defined` tells whether it has one.
/// If it has none, `result` is 0.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub operation: Operation,
    pub x: Var,
    pub y: Var,
    pub result: Var,
    pub defined: Var,
}

impl Function {
    pub(in crate::solver) fn propagate(&self, store: &mut Store) -> Step<Outcome> {
        let &Function { operation, x, y, result, defined } = self;
        if store.is_fixed(x) && store.is_fixed(y) {
            let value = operation.apply(&store.min(x), &store.min(y))?;
            store.decide(defined, value.is_some())?;
            store.assign(result, &value.unwrap_or(Int::ZERO))?;
            return Ok(Outcome::Entailed);
        }
        if store.truth(defined) != Some(true) {
            return self.await_definition(store);
        }
        if operation.divides() {
            store.remove(y, 0)?;
            if x == y || store.range(y) == (1, 1) {
                match operation {
                    Modulo | Remainder => store.assign(result, &Int::ZERO)?,
                    _ if x == y => store.assign(result, &Int::ONE)?,
                    _ => return nonlinear::copy(store, x, result),
                }
                return Ok(Outcome::Entailed);
            }
        }
        match operation {
            Multiply => return nonlinear::product(store, x, y, result),
            ExactQuotient => return nonlinear::product(store, result, y, x).map(|_| Outcome::Open),
            Quotient | FloorQuotient => nonlinear::quotient(store, self)?,
            Modulo if !store.min(x).is_negative() && store.max(x) < store.min(y) => {
                return nonlinear::copy(store, x, result);
            }
            Modulo | Remainder => nonlinear::remainder(store, self)?,
            Power => return nonlinear::power(store, self),
            Minimum | Maximum => return nonlinear::extreme(store, self),
            Absolute => return nonlinear::absolute(store, x, result),
            _ => {}
        }
        Ok(Outcome::Open)
    }

    /// Whether the result and one argument are known, and the other's domain holds only values
    /// that give that result.
    pub(in crate::solver) fn is_entailed(&self, store: &Store) -> bool {
        let &Function { operation, x, y, result, defined } = self;
        let is_symmetric = matches!(operation, Minimum | Maximum);
        let (open, known) = if is_symmetric && store.is_fixed(x) { (y, x) } else { (x, y) };
        let (Some(known), Some(result)) = (store.value(known), store.value(result)) else {
            return false;
        };
        let (low, high) = store.bounds(open);
        let fits = |end: &Int| operation.apply(end, &known) == Ok(Some(result.clone()));
        store.truth(defined) == Some(true)
            && match operation {
                // These only rise or only fall, so what holds at both ends holds between.
                Minimum | Maximum => fits(&low) && fits(&high),
                Quotient | FloorQuotient => store.is_finite(open) && fits(&low) && fits(&high),
                Power => store.size(open) == Int::Small(2) && fits(&low) && fits(&high),
                _ => false,
            }
    }

    /// Finds out whether the operation has a value, before all its arguments are known.
    fn await_definition(&self, store: &mut Store) -> Step<Outcome> {
        let &Function { operation, x, y, result, defined } = self;
        if operation.divides() && store.range(y) == (0, 0) {
            store.decide(defined, false)?;
            store.assign(result, &Int::ZERO)?;
            return Ok(Outcome::Entailed);
        }
        let has_value = match operation {
            ExactQuotient => false,
            Power => !store.min(y).is_negative(),
            HighestBit | LowestBit | BitCount => store.min(x).is_positive(),
            _ => !store.contains(y, 0),
        };
        if has_value {
            store.decide(defined, true)?;
        }
        Ok(Outcome::Open)
    }
}
