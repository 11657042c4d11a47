//! Sums, products and quotients of fractions.
//!
//! The operands are in their lowest terms, so only a few of their parts can have a common divisor.
//! Finding it there is far quicker than reducing the whole result.

use dashu_base::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::Relaxed;

use crate::term::Number;

/// A numerator and a denominator.
pub type Fraction = (IBig, UBig);

fn number(above: IBig, below: UBig) -> Number {
    Number::in_lowest_terms(Relaxed::from_parts(above, below))
}

/// Both, divided by the greatest divisor that `above` shares with `part`, which divides `below`.
fn cancelled(above: IBig, below: UBig, part: &UBig) -> Fraction {
    let common = if part.is_one() { UBig::ONE } else { (&above).gcd(part) };
    if common.is_one() { (above, below) } else { (above / &common, below / common) }
}

pub fn add(x: Fraction, y: Fraction) -> Number {
    let ((a, b), (c, d)) = if x.1 < y.1 { (y, x) } else { (x, y) };
    // Division is the slow part, and this one serves both for the divisor and for the share.
    let (times, left) = (&b).div_rem(&d);
    let common = (&left).gcd(&d);
    if common.is_one() {
        return number(a * &d + c * &b, b * d);
    }
    let rest = d / &common;
    let share = times * &rest + left / &common;
    let (above, below) = cancelled(a * &rest + c * share, b * rest, &common);
    number(above, below)
}

pub fn subtract(x: Fraction, (c, d): Fraction) -> Number {
    add(x, (-c, d))
}

pub fn multiply((a, b): Fraction, (c, d): Fraction) -> Number {
    let ((a, d), (c, b)) = (cancelled(a, d.clone(), &d), cancelled(c, b.clone(), &b));
    number(a * c, b * d)
}

/// `None` if the divisor is zero.
pub fn divide(x: Fraction, (c, d): Fraction) -> Option<Number> {
    (!c.is_zero()).then(|| multiply(x, (c.sign() * d, c.unsigned_abs())))
}
