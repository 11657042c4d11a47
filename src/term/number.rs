//! Numbers off the heap, as arithmetic works on them, and their order.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};

/// A number in the first form that can hold it, which `From` chooses.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    /// An integer that does not fit 64 bits.
    Big(IBig),
    /// A fraction in its lowest terms that is no integer. Making an `RBig` would reduce it again.
    Rational(Box<Relaxed>),
    Float(f64),
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        Number::in_lowest_terms(value.relax())
    }
}

impl Number {
    /// A fraction whose parts are known to have no common divisor.
    pub fn in_lowest_terms(value: Relaxed) -> Number {
        match value.denominator().is_one() {
            true => value.into_parts().0.into(),
            false => Number::Rational(Box::new(value)),
        }
    }

    /// An exact number's numerator and denominator.
    pub fn into_fraction(self) -> Option<(IBig, UBig)> {
        match self {
            Number::Int(value) => Some((value.into(), UBig::ONE)),
            Number::Big(value) => Some((value, UBig::ONE)),
            Number::Rational(value) => Some(value.into_parts()),
            Number::Float(_) => None,
        }
    }

    /// The value of an integer of any size.
    pub fn to_big(&self) -> Option<IBig> {
        match self {
            Number::Int(value) => Some((*value).into()),
            Number::Big(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// The exact value; `None` for an infinity or NaN.
    pub fn to_rational(&self) -> Option<RBig> {
        match self {
            Number::Rational(value) => Some((**value).clone().canonicalize()),
            Number::Float(value) => RBig::try_from(*value).ok(),
            integer => integer.to_big().map(RBig::from),
        }
    }

    /// Roughly the room that it takes.
    #[inline]
    pub fn bits(&self) -> usize {
        match self {
            Number::Int(_) | Number::Float(_) => 64,
            Number::Big(value) => value.bit_len(),
            Number::Rational(value) => value.numerator().bit_len() + value.denominator().bit_len(),
        }
    }

    /// The nearest float, which is infinite if the number is too large.
    pub fn to_float(&self) -> f64 {
        match self {
            Number::Int(value) => *value as f64,
            Number::Big(value) => value.to_f64().value(),
            Number::Rational(value) => value.to_f64().value(),
            Number::Float(value) => *value,
        }
    }

    /// Compares by value; `None` if either is NaN. Beside a float, a number counts as a float.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Big(a), Number::Big(b)) => Some(a.cmp(b)),
            (Number::Float(_), _) | (_, Number::Float(_)) => {
                self.to_float().partial_cmp(&other.to_float())
            }
            (Number::Big(a), Number::Int(_)) => Some(a.cmp(&IBig::ZERO)),
            (Number::Int(_), Number::Big(b)) => Some(IBig::ZERO.cmp(b)),
            _ => {
                let ((a, b), (c, d)) =
                    self.clone().into_fraction().zip(other.clone().into_fraction())?;
                Some((a * d).cmp(&(c * b)))
            }
        }
    }

    /// The standard order of terms: by value, with NaN first and a float before its equal.
    pub fn standard_order(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Number::Float(a), Number::Float(b)) => {
                b.is_nan().cmp(&a.is_nan()).then(a.total_cmp(b))
            }
            (Number::Float(_), _) => {
                self.compare(other).filter(|o| o.is_ne()).unwrap_or(Ordering::Less)
            }
            (_, Number::Float(_)) => other.standard_order(self).reverse(),
            _ => self.compare(other).unwrap_or(Ordering::Equal),
        }
    }
}

/// An integer as a size or a position. One beyond a `usize`, which has 32 bits in a browser,
/// becomes the nearest that fits, and so is still too large for whatever it measures.
#[inline(always)]
pub fn nearest_size(value: i64) -> usize {
    usize::try_from(value.max(0)).unwrap_or(usize::MAX)
}
