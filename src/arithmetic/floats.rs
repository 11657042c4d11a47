//! The checks on float results, and rounding in a chosen direction.

use dashu_ratio::RBig;

use super::Evaluator;
use crate::term::{Error, Number, Result};

/// Which float stands for a result that lies between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
    ToZero,
}

impl Rounding {
    pub fn named(name: &str) -> Option<Rounding> {
        match name {
            "to_nearest" => Some(Rounding::Nearest),
            "to_positive" => Some(Rounding::Up),
            "to_negative" => Some(Rounding::Down),
            "to_zero" => Some(Rounding::ToZero),
            _ => None,
        }
    }
}

impl Evaluator {
    /// A float result, or the error for an infinite or undefined one.
    #[inline]
    pub(super) fn checked(&self, value: f64) -> Result<Number> {
        match value {
            _ if value.is_finite() => Ok(Number::Float(value)),
            _ if value.is_nan() && self.undefined_is_nan => Ok(Number::Float(f64::NAN)),
            _ if value.is_nan() => Err(Error::evaluation("undefined")),
            _ if self.overflow_is_infinite => Ok(Number::Float(value)),
            _ => Err(Error::evaluation("float_overflow")),
        }
    }

    /// An operand as a float, or the error for an exact number that is too large for one.
    #[inline]
    pub(super) fn float(&self, number: &Number) -> Result<f64> {
        match number {
            Number::Float(value) => Ok(*value),
            Number::Int(value) => Ok(*value as f64),
            _ => self.checked(number.to_float()).map(|float| float.to_float()),
        }
    }

    /// Applies a function of the reals.
    #[inline]
    pub(super) fn real(&self, x: Number, function: impl Fn(f64) -> f64) -> Result<Number> {
        self.checked(function(self.checked(x.to_float())?.to_float()))
    }

    /// Checks the `nearest` float, after moving it to the chosen side of the `exact` result.
    #[inline]
    pub(super) fn rounded(
        &self,
        nearest: f64,
        exact: impl FnOnce() -> Option<RBig>,
    ) -> Result<Number> {
        let upwards = match self.rounding {
            Rounding::Nearest => return self.checked(nearest),
            Rounding::Up => true,
            Rounding::Down => false,
            Rounding::ToZero => nearest.is_sign_negative(),
        };
        self.checked(match (RBig::try_from(nearest), exact()) {
            (Ok(value), Some(exact)) if upwards && value < exact => nearest.next_up(),
            (Ok(value), Some(exact)) if !upwards && value > exact => nearest.next_down(),
            _ => nearest,
        })
    }
}

/// A float strictly between 0 and 1.
pub fn random(evaluator: &mut Evaluator) -> Number {
    Number::Float(evaluator.random.f64().max(f64::MIN_POSITIVE))
}
