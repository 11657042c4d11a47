//! The functions that take any kind of number, and conversions between the kinds.

use std::cmp::Ordering;

use dashu_base::{DivRem, Sign};
use dashu_int::IBig;
use dashu_ratio::{RBig, Relaxed};

use super::fractions::{self, Fraction};
use super::{Evaluator, zero_divisor};
use crate::term::Number::{Big, Float, Int, Rational};
use crate::term::{Error, Number, Result};

/// Two operands, as the narrowest kind that holds both.
enum Pair {
    Integers(IBig, IBig),
    Fractions(Fraction, Fraction),
    Floats(f64, f64),
}

#[inline]
fn widen(evaluator: &Evaluator, x: Number, y: Number) -> Result<Pair> {
    Ok(match (x, y) {
        (Big(x), Big(y)) => Pair::Integers(x, y),
        (Big(x), Int(y)) => Pair::Integers(x, y.into()),
        (Int(x), Big(y)) => Pair::Integers(x.into(), y),
        (Int(x), Int(y)) => Pair::Integers(x.into(), y.into()),
        (x @ Float(_), y) | (x, y @ Float(_)) => {
            Pair::Floats(evaluator.float(&x)?, evaluator.float(&y)?)
        }
        (x, y) => Pair::Fractions(fraction(x, "rdiv", 2)?, fraction(y, "rdiv", 2)?),
    })
}

/// Defines `+`, `-` or `*`: on machine words while the result fits one, and widened otherwise.
macro_rules! ring_operation {
    ($name:ident, $checked:ident, $operator:tt) => {
        pub fn $name(evaluator: &mut Evaluator, x: Number, y: Number) -> Result<Number> {
            if let (Int(x), Int(y)) = (&x, &y)
                && let Some(result) = x.$checked(*y)
            {
                return Ok(Int(result));
            }
            evaluator.reserve((x.bits() + y.bits()) as f64)?;
            match widen(evaluator, x, y)? {
                Pair::Integers(x, y) => Ok((x $operator y).into()),
                Pair::Fractions(x, y) => Ok(fractions::$name(x, y)),
                Pair::Floats(x, y) => evaluator.rounded(x $operator y, || {
                    Some(Float(x).to_rational()? $operator Float(y).to_rational()?)
                }),
            }
        }
    };
}

ring_operation!(add, checked_add, +);
ring_operation!(subtract, checked_sub, -);
ring_operation!(multiply, checked_mul, *);

/// `/`, which gives an integer only where that is exact.
pub fn divide(evaluator: &mut Evaluator, x: Number, y: Number) -> Result<Number> {
    let (x, y) = match widen(evaluator, x, y)? {
        Pair::Floats(x, y) => (x, y),
        Pair::Fractions(x, y) => return fractions::divide(x, y).ok_or_else(|| zero_divisor("/")),
        Pair::Integers(_, y) if y.is_zero() => return Err(zero_divisor("/")),
        Pair::Integers(x, y) => match (&x).div_rem(&y) {
            (quotient, remainder) if remainder.is_zero() => return Ok(quotient.into()),
            _ if evaluator.prefer_rationals => return divide_exactly(x.into(), y.into()),
            _ => (evaluator.float(&x.into())?, evaluator.float(&y.into())?),
        },
    };
    if y == 0.0 && x != 0.0 && x.is_finite() {
        let allowed = evaluator.zero_division_is_infinite;
        return if allowed { Ok(Float(x / y)) } else { Err(zero_divisor("/")) };
    }
    evaluator.rounded(x / y, || {
        Some(Float(x).to_rational()? / Float(y).to_rational().filter(|y| !y.is_zero())?)
    })
}

/// `rdiv`.
pub fn divide_exactly(x: Number, y: Number) -> Result<Number> {
    let (x, y) = (fraction(x, "rdiv", 2)?, fraction(y, "rdiv", 2)?);
    fractions::divide(x, y).ok_or_else(|| zero_divisor("/"))
}

pub fn negate(x: Number) -> Number {
    match x {
        Int(value) => value.checked_neg().map_or_else(|| (-IBig::from(value)).into(), Int),
        Big(value) => (-value).into(),
        Rational(value) => Number::in_lowest_terms(-*value),
        Float(value) => Float(if value.is_nan() { value } else { -value }),
    }
}

/// Whether the sign is minus, as it is for `-0.0`.
pub fn is_negative(x: &Number) -> bool {
    match x {
        Int(value) => *value < 0,
        Big(value) => value.sign() == Sign::Negative,
        Rational(value) => value.sign() == Sign::Negative,
        Float(value) => value.is_sign_negative(),
    }
}

pub fn with_sign(x: Number, negative: bool) -> Number {
    if is_negative(&x) == negative { x } else { negate(x) }
}

pub fn sign(x: Number) -> Number {
    match x {
        Int(value) => Int(value.signum()),
        Float(value) => Float(if value == 0.0 { 0.0 } else { value.signum() }),
        _ => Int(if is_negative(&x) { -1 } else { 1 }),
    }
}

/// The operand that lies further to one `side`. A float wins a tie, and NaN always loses.
pub fn extreme(x: Number, y: Number, side: Ordering) -> Number {
    let first_wins = match x.compare(&y) {
        None => y.to_float().is_nan(),
        Some(Ordering::Equal) => match x.to_float().total_cmp(&y.to_float()) {
            Ordering::Equal => matches!(x, Float(_)),
            order_of_zeros => order_of_zeros == side,
        },
        Some(order) => order == side,
    };
    if first_wins { x } else { y }
}

/// Rounds a float or a fraction, each in its way. Infinities and NaN stay as they are.
pub fn to_integer(x: Number, float: fn(f64) -> f64, fraction: fn(&Relaxed) -> IBig) -> Number {
    match x {
        Float(value) if value.abs() < 9e18 => Int(float(value) as i64),
        // A float of this size has no fraction.
        Float(_) => x.to_rational().map_or(x, Number::from),
        Rational(value) => fraction(&value).into(),
        integer => integer,
    }
}

pub fn integer_part(evaluator: &mut Evaluator, x: Number) -> Result<Number> {
    match x {
        Float(value) => evaluator.checked(value.trunc()),
        _ => Ok(to_integer(x, f64::trunc, Relaxed::trunc)),
    }
}

pub fn fractional_part(x: Number) -> Number {
    match x {
        Float(value) => Float(libm::modf(value).0),
        Rational(value) => Number::in_lowest_terms(value.fract()),
        _ => Int(0),
    }
}

/// The exact value of any finite number.
pub fn exact(x: &Number) -> Result<RBig> {
    let cause = || if x.to_float().is_nan() { "undefined" } else { "rational_overflow" };
    x.to_rational().ok_or_else(|| Error::evaluation(cause()))
}

/// An argument of `function` that must be no float.
pub fn fraction(x: Number, function: &'static str, arity: usize) -> Result<Fraction> {
    let float = if let Float(value) = x { value } else { 0.0 };
    x.into_fraction()
        .ok_or_else(|| Error::type_error("rational", Float(float)).blaming(function, arity))
}

pub fn denominator(x: Number) -> Result<Number> {
    Ok(IBig::from(fraction(x, "denominator", 1)?.1).into())
}

/// `rationalize`: the first convergent of a float's continued fraction that rounds to it.
pub fn simplest(x: Number) -> Result<Number> {
    let Float(target) = x else { return Ok(x) };
    let mut rest = exact(&Float(target.abs()))?;
    let (mut before, mut last) = ((IBig::ZERO, IBig::ONE), (IBig::ONE, IBig::ZERO));
    loop {
        let (whole, fraction) = rest.split_at_point();
        let next = (&whole * &last.0 + before.0, &whole * &last.1 + before.1);
        let convergent = RBig::from_parts_signed(next.0.clone(), next.1.clone());
        if fraction.is_zero() || convergent.to_f64().value() == target.abs() {
            return Ok(with_sign(convergent.into(), target < 0.0));
        }
        (before, last, rest) = (last, next, RBig::ONE / fraction);
    }
}
