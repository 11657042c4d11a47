//! Powers, which stay exact wherever the result is an integer or a fraction.

use dashu_base::{BitTest, EstimatedLog2, Sign, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::elementary::pow;
use super::integers::at_least;
use super::mixed::{exact, is_negative, with_sign};
use super::{Evaluator, SLOW_BITS, zero_divisor};
use crate::term::Number::{Big, Float, Int, Rational};
use crate::term::{Number, Result};

/// `**` and `^`.
pub fn power(evaluator: &mut Evaluator, base: Number, exponent: Number) -> Result<Number> {
    if let (Int(base), Int(exponent)) = (&base, &exponent)
        && let Some(result) = u32::try_from(*exponent).ok().and_then(|n| base.checked_pow(n))
    {
        return Ok(Int(result));
    }
    match (&base, &exponent) {
        (Int(1), _) | (_, Int(0) | Float(0.0)) => Ok(Int(1)),
        (Float(0.0), _) if is_negative(&exponent) && evaluator.zero_division_is_infinite => {
            Ok(Float(pow(base.to_float(), exponent.to_float())))
        }
        (Int(0) | Float(0.0), _) if is_negative(&exponent) => Err(zero_divisor("**")),
        (Int(0), _) => Ok(Int(0)),
        (Int(-1), Int(_) | Big(_)) => {
            Ok(Int(if exponent.to_big().is_some_and(|n| n.bit(0)) { -1 } else { 1 }))
        }
        (_, Rational(exponent)) if base.bits() > SLOW_BITS / 16 => {
            let exponent = exponent.clone().canonicalize();
            evaluator.slowly(move |evaluator| fractional_power(evaluator, base, &exponent))
        }
        (_, Rational(exponent)) => {
            fractional_power(evaluator, base, &exponent.clone().canonicalize())
        }
        (Float(_), _) | (_, Float(_)) => float_power(evaluator, &base, &exponent),
        (Int(_) | Big(_), _) if is_negative(&exponent) && !evaluator.prefer_rationals => {
            float_power(evaluator, &base, &exponent)
        }
        _ => exact_power(evaluator, exact(&base)?, exact(&exponent)?.numerator()),
    }
}

fn float_power(evaluator: &Evaluator, base: &Number, exponent: &Number) -> Result<Number> {
    evaluator.widened(pow(evaluator.float(base)?, evaluator.float(exponent)?))
}

fn exact_power(evaluator: &Evaluator, base: RBig, exponent: &IBig) -> Result<Number> {
    let base = if exponent.sign() == Sign::Negative { RBig::ONE / base } else { base };
    let times = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
    let bits = base.numerator().log2_est() + base.denominator().log2_est();
    let bits = f64::from(bits) * times as f64;
    evaluator.reserve(bits)?;
    let raise = move || {
        let (above, below) = base.into_parts();
        if below.is_one() {
            return Ok(above.pow(times).into());
        }
        Ok(RBig::from_parts(above.pow(times), below.pow(times)).into())
    };
    if bits > SLOW_BITS as f64 { evaluator.slowly(|_| raise()) } else { raise() }
}

/// Takes a root, exactly if it can, and then a whole power of it.
fn fractional_power(evaluator: &mut Evaluator, base: Number, exponent: &RBig) -> Result<Number> {
    let negative = is_negative(&base) && base != Float(0.0);
    if negative && !exponent.denominator().bit(0) {
        return evaluator.checked(f64::NAN);
    }
    let size = with_sign(base, false);
    let root = |value: UBig| {
        let degree = usize::try_from(exponent.denominator()).ok()?;
        let root = if degree < value.bit_len() { value.nth_root(degree) } else { UBig::ONE };
        (value.is_one() || !root.is_one() && root.pow(degree) == value).then_some(root)
    };
    let parts = size.to_rational().filter(|_| !matches!(size, Float(_))).map(RBig::into_parts);
    let result = match parts.and_then(|(above, below)| root(above.unsigned_abs()).zip(root(below)))
    {
        Some((above, below)) if above.is_one() && below.is_one() => Int(1),
        Some((above, below)) => {
            exact_power(evaluator, RBig::from_parts(above.into(), below), exponent.numerator())?
        }
        None => float_power(evaluator, &size, &exponent.clone().into())?,
    };
    Ok(with_sign(result, negative && exponent.numerator().bit(0)))
}

/// `powm`.
pub fn modular_power(base: Number, exponent: Number, modulus: Number) -> Result<Number> {
    let (base, exponent) = (at_least(0, base, "powm", 3)?, at_least(0, exponent, "powm", 3)?);
    let modulus = at_least(1, modulus, "powm", 3)?;
    if modulus.is_one() {
        return Ok(Int(0));
    }
    // Montgomery's form is the quicker, but needs an odd modulus.
    let residue = match modulus.bit(0) {
        true => MontgomeryRepr::new(modulus).reduce(base).pow(&exponent).residue(),
        false => ConstDivisor::new(modulus).reduce(base).pow(&exponent).residue(),
    };
    Ok(IBig::from(residue).into())
}
