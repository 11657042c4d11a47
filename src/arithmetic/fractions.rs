//! Sums, products and quotients of fractions.
//!
//! The operands are in their lowest terms, so only a few of their parts can have a common divisor.
//! Finding it there is far quicker than reducing the whole result.

use dashu_base::{BitTest, Gcd, UnsignedAbs};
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
    if common.is_one() {
        return (above, below);
    }
    let (sign, above) = above.into_parts();
    (sign * exact_quotient(&above, &common), exact_quotient(&below, &common))
}

/// The divisor, if it is short and the number is long, as in a sum of many small fractions.
fn short_divisor(x: &impl BitTest, divisor: &UBig) -> Option<u32> {
    u32::try_from(divisor).ok().filter(|_| x.bit_len() > 2048)
}

fn common_divisor(x: &IBig, y: &UBig) -> UBig {
    match short_divisor(x, y).map(u64::from) {
        Some(short) => remainder(x.as_sign_words().1, short).gcd(short).into(),
        None => x.gcd(y),
    }
}

/// A quotient that is known to leave no remainder. For a short divisor, each digit of it takes one
/// multiplication by the divisor's inverse, from the lowest up. The two halves go side by side.
#[allow(clippy::useless_conversion, reason = "a digit has 32 bits on some targets")]
fn exact_quotient(x: &UBig, divisor: &UBig) -> UBig {
    let Some(short) = short_divisor(x, divisor) else { return x / divisor };
    let twos = short.trailing_zeros();
    let odd = Word::from(short >> twos);
    // Each round of Newton's method doubles the bits that are right, and three are at the start.
    let inverse =
        (0..5).fold(odd, |it, _| it.wrapping_mul(Word::wrapping_sub(2, odd.wrapping_mul(it))));
    let divide = |digit: &mut Word, borrow: Word| {
        let (rest, is_under) = digit.overflowing_sub(borrow);
        *digit = rest.wrapping_mul(inverse);
        digit.carrying_mul(odd, 0).1 + Word::from(is_under)
    };
    let half = x.as_words().len().div_ceil(2);
    let mut digits = [x.as_words(), &[0]].concat();
    let (low, high) = digits[..2 * half].split_at_mut(half);
    // What the lower half will borrow from the higher is the higher's remainder.
    let borrows = (0, remainder(high, odd.into()) as Word);
    low.iter_mut().zip(high).fold(borrows, |(a, b), (low, high)| (divide(low, a), divide(high, b)));
    UBig::from_words(&digits) >> twos as usize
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
    let common = common_divisor(b.as_ibig(), &d);
    if common.is_one() {
        return number(a * &d + c * &b, b * d);
    }
    let (share, rest) = (exact_quotient(&b, &common), d / &common);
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
