//! Sums, products and quotients of fractions.
//!
//! The operands are in their lowest terms, so only a few of their parts can have a common divisor.
//! Finding it there is far quicker than reducing the whole result.

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig, Word};
use dashu_ratio::Relaxed;

use crate::term::Number;

/// A numerator and a denominator.
pub type Fraction = (IBig, UBig);

fn number(above: IBig, below: UBig) -> Number {
    Number::in_lowest_terms(Relaxed::from_parts(above, below))
}

/// Both, divided by the greatest divisor that `above` shares with `part`, which divides `below`.
fn cancelled(above: IBig, below: UBig, part: &UBig) -> Fraction {
    let common = if part.is_one() { UBig::ONE } else { common_divisor(&above, part) };
    if common.is_one() { (above, below) } else { (above / &common, below / common) }
}

fn common_divisor(x: &IBig, y: &UBig) -> UBig {
    match u32::try_from(y) {
        Ok(small) if x.bit_len() > 2048 => {
            remainder(x.as_sign_words().1, small.into()).gcd(u64::from(small)).into()
        }
        _ => x.gcd(y),
    }
}

/// A long number modulo one of 32 bits. Dividing digit by digit makes each step wait for the last.
/// This multiplies each digit by the remainder of its place instead, and divides at the end.
#[allow(clippy::useless_conversion, reason = "a digit has 32 bits on some targets")]
fn remainder(digits: &[Word], divisor: u64) -> u64 {
    const ROW: usize = 8;
    let base = (u64::from(Word::MAX) % divisor + 1) % divisor;
    let mut places = [1; ROW + 1];
    (0..ROW).for_each(|at| places[at + 1] = places[at] * base % divisor);
    let beyond_64_bits = places[ROW] * ((u64::MAX % divisor + 1) % divisor) % divisor;
    let times = |a: u64, b: u64| u128::from(a) * u128::from(b);
    let add_row = |higher: u128, row: &[Word]| {
        let own: u128 =
            row.iter().zip(places).map(|(&digit, place)| times(digit.into(), place)).sum();
        own + times(higher as u64, places[ROW]) + times((higher >> 64) as u64, beyond_64_bits)
    };
    let (rows, highest) = digits.as_chunks::<ROW>();
    let total = rows.iter().rfold(add_row(0, highest), |higher, row| add_row(higher, row));
    (total % u128::from(divisor)) as u64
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
