//! The functions that only take integers: division, divisors and bits.

use dashu_base::{BitTest, DivRem, Gcd, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Evaluator, zero_divisor};
use crate::term::Number::{Big, Int};
use crate::term::{Error, Number, Result};

/// An argument of `function` that must be an integer.
pub fn integer(x: Number, function: &'static str, arity: usize) -> Result<IBig> {
    match x {
        Int(value) => Ok(value.into()),
        Big(value) => Ok(value),
        _ => Err(Error::type_error("integer", x).blaming(function, arity)),
    }
}

/// An argument of `function` that must be an integer of at least 0, or at least 1.
pub fn at_least(least: u8, x: Number, function: &'static str, arity: usize) -> Result<UBig> {
    let value = integer(x, function, arity)?;
    if value < IBig::from(least) {
        let domain = if least == 0 { "not_less_than_zero" } else { "not_less_than_one" };
        return Err(Error::domain(domain, Number::from(value)).blaming(function, arity));
    }
    Ok(value.unsigned_abs())
}

fn both(x: Number, y: Number, function: &'static str) -> Result<(IBig, IBig)> {
    Ok((integer(x, function, 2)?, integer(y, function, 2)?))
}

fn division(x: Number, y: Number, function: &'static str) -> Result<(IBig, IBig)> {
    let (x, y) = both(x, y, function)?;
    if y.is_zero() { Err(zero_divisor(function)) } else { Ok((x, y)) }
}

/// `//`, which rounds towards zero.
pub fn quotient(x: Number, y: Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y @ 1..)) => Ok(Int(x / y)),
        (x, y) => division(x, y, "//").map(|(x, y)| (x / y).into()),
    }
}

/// `rem`, which has the sign of `x`.
pub fn remainder(x: Number, y: Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y @ 1..)) => Ok(Int(x % y)),
        (x, y) => division(x, y, "rem").map(|(x, y)| (x % y).into()),
    }
}

/// `div` and `mod`: the quotient rounded down, and a remainder with the sign of `y`.
#[inline]
pub fn divide_with_remainder(
    x: Number,
    y: Number,
    function: &'static str,
) -> Result<(Number, Number)> {
    if let (&Int(x), &Int(y @ 1..)) = (&x, &y) {
        return Ok((Int(x.div_euclid(y)), Int(x.rem_euclid(y))));
    }
    let (x, y) = division(x, y, function)?;
    let (quotient, remainder) = x.div_rem(&y);
    if remainder.is_zero() || remainder.sign() == y.sign() {
        Ok((quotient.into(), remainder.into()))
    } else {
        Ok(((quotient - IBig::ONE).into(), (remainder + y).into()))
    }
}

fn unsigned(value: UBig) -> Number {
    IBig::from(value).into()
}

pub fn gcd(x: Number, y: Number) -> Result<Number> {
    let (x, y) = both(x, y, "gcd")?;
    Ok(if x.is_zero() && y.is_zero() { Int(0) } else { unsigned(x.gcd(y)) })
}

pub fn lcm(x: Number, y: Number) -> Result<Number> {
    let (x, y) = both(x, y, "lcm")?;
    if x.is_zero() || y.is_zero() {
        return Ok(Int(0));
    }
    let divisor = (&x).gcd(&y);
    Ok(unsigned(x.unsigned_abs() / divisor * y.unsigned_abs()))
}

/// `<<` or `>>`. A negative distance goes the other way.
pub fn shift(
    evaluator: &Evaluator,
    x: Number,
    y: Number,
    function: &'static str,
) -> Result<Number> {
    let (x, distance) = both(x, y, function)?;
    let leftwards = (function == "<<") == (distance.sign() == Sign::Positive);
    let distance = usize::try_from(distance.unsigned_abs()).unwrap_or(usize::MAX);
    if leftwards && !x.is_zero() {
        evaluator.reserve(x.bit_len() as f64 + distance as f64)?;
        return Ok((x << distance).into());
    }
    let distance = distance.min(x.bit_len() + 1);
    Ok((x >> distance).into())
}

#[inline]
pub fn bitwise(
    x: Number,
    y: Number,
    function: &'static str,
    small: fn(i64, i64) -> i64,
    big: fn(IBig, IBig) -> IBig,
) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(Int(small(x, y))),
        (x, y) => both(x, y, function).map(|(x, y)| big(x, y).into()),
    }
}

pub fn highest_bit(x: Number) -> Result<Number> {
    Ok(Int(at_least(1, x, "msb", 1)?.bit_len() as i64 - 1))
}

pub fn lowest_bit(x: Number) -> Result<Number> {
    Ok(Int(at_least(1, x, "lsb", 1)?.trailing_zeros().unwrap_or(0) as i64))
}

pub fn count_bits(x: Number) -> Result<Number> {
    Ok(Int(at_least(0, x, "popcount", 1)?.count_ones() as i64))
}

pub fn bit(x: Number, position: Number) -> Result<Number> {
    let (x, position) = (at_least(0, x, "bit", 2)?, at_least(0, position, "bit", 2)?);
    Ok(Int(usize::try_from(position).is_ok_and(|position| x.bit(position)).into()))
}

/// An integer from 0 up to, but not including, `bound`.
pub fn random(evaluator: &mut Evaluator, bound: Number) -> Result<Number> {
    if let Int(bound @ 1..) = bound {
        return Ok(Int(evaluator.random.i64(0..bound)));
    }
    let bound = at_least(1, bound, "random", 1)?;
    // With so many spare bits, the remainder's bias is far too small to show.
    let mut bytes = vec![0; bound.bit_len() / 8 + 16];
    evaluator.random.fill(&mut bytes);
    Ok(unsigned(UBig::from_le_bytes(&bytes) % bound))
}
