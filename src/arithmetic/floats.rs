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
    pub const NAMES: [(&str, Rounding); 4] = [
        ("to_nearest", Rounding::Nearest),
        ("to_positive", Rounding::Up),
        ("to_negative", Rounding::Down),
        ("to_zero", Rounding::ToZero),
    ];

    pub fn named(name: &str) -> Option<Rounding> {
        Rounding::NAMES.iter().find(|row| row.0 == name).map(|row| row.1)
    }
}

impl Evaluator {
    #[inline(always)]
    pub fn has_plain_floats(&self) -> bool {
        self.has_plain_floats
    }

    /// The direction of rounding, and whether an underflow is an error.
    pub fn float_mode(&self) -> (Rounding, bool) {
        (self.rounding, self.underflow_is_error)
    }

    pub fn set_float_mode(&mut self, mode: (Rounding, bool)) {
        (self.rounding, self.underflow_is_error) = mode;
        self.has_plain_floats = mode == (Rounding::Nearest, false);
    }

    /// A float result, or the error for an infinite or undefined one.
    #[inline]
    pub(super) fn checked(&self, value: f64) -> Result<Number> {
        match value {
            _ if self.underflow_is_error && value.is_subnormal() => {
                Err(Error::evaluation("float_underflow"))
            }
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
        self.widened(function(self.checked(x.to_float())?.to_float()))
    }

    /// Checks a result whose error is not known, after a step in the direction of rounding.
    #[inline]
    pub(super) fn widened(&self, nearest: f64) -> Result<Number> {
        self.checked(match self.rounding {
            Rounding::Nearest => nearest,
            _ if !nearest.is_finite() => nearest,
            Rounding::Up => nearest.next_up(),
            Rounding::Down => nearest.next_down(),
            Rounding::ToZero => libm::nextafter(nearest, 0.0),
        })
    }

    /// A sine or a cosine, which no rounding takes beyond 1.
    pub(super) fn wave(&self, x: Number, function: fn(f64) -> f64) -> Result<Number> {
        self.real(x, function).map(|value| Number::Float(value.to_float().clamp(-1.0, 1.0)))
    }

    pub(super) fn square_root(&self, x: Number) -> Result<Number> {
        let square = self.checked(x.to_float())?.to_float();
        let root = square.sqrt();
        // The exact root is on the same side of `root` as `square / root` is.
        self.rounded(root, || {
            let root = RBig::try_from(root).ok().filter(|root| !root.is_zero())?;
            Some(RBig::try_from(square).ok()? / root)
        })
    }

    /// `pi` or `e`, each of which lies just above its nearest float.
    pub(super) fn constant(&self, nearest: f64) -> Result<Number> {
        Ok(Number::Float(if self.rounding == Rounding::Up { nearest.next_up() } else { nearest }))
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
