//! The digits that the numeric directives write. They are exact for numbers of any size.

use dashu_base::{Abs, EstimatedLog2, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::term::Number;

/// `value` with a point before its last `decimals` digits, and the rest in `groups` of some
/// size with some separator.
pub fn decimal(value: &IBig, decimals: usize, groups: Option<(usize, char)>) -> String {
    let digits = value.unsigned_abs().to_string();
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if value.sign() == Sign::Negative { "-" } else { "" });
    for (position, digit) in whole.char_indices() {
        let starts_group = |&(size, _): &(usize, char)| (whole.len() - position) % size == 0;
        text.extend(groups.filter(|_| position > 0).filter(starts_group).map(|(_, mark)| mark));
        text.push(digit);
    }
    if decimals > 0 { text + "." + fraction } else { text }
}

/// What `~e`, `~f` or `~g` writes, with this many digits.
pub fn real(value: &Number, letter: char, digits: usize) -> String {
    let Some(exact) = value.to_rational() else {
        return value.to_float().to_string().to_lowercase();
    };
    let is_float = matches!(value, Number::Float(_));
    let is_negative =
        exact.sign() == Sign::Negative || is_float && value.to_float().is_sign_negative();
    let size = exact.abs();
    let text = match letter {
        'f' => decimal(&scaled(&size, digits as isize, is_float), digits, None),
        'e' => {
            let (mantissa, exponent) = scientific(&size, digits);
            format!("{}e{exponent:+03}", decimal(&mantissa, digits, None))
        }
        _ => general(&size, digits.max(1) - 1),
    };
    if is_negative { format!("-{text}") } else { text }
}

fn power_of_ten(exponent: isize) -> RBig {
    let power = RBig::from(UBig::from(10_u8).pow(exponent.unsigned_abs()));
    if exponent < 0 { RBig::ONE / power } else { power }
}

/// `size` times ten to the `exponent`, rounded. A half goes up, or to the even neighbour.
fn scaled(size: &RBig, exponent: isize, half_to_even: bool) -> IBig {
    let exact = size * power_of_ten(exponent);
    let rounded = exact.round();
    let is_half = *exact.denominator() == UBig::from(2_u8);
    if half_to_even && is_half { rounded & IBig::from(-2) } else { rounded }
}

/// The first digit of `size` and `decimals` more, and the power of ten of the first.
fn scientific(size: &RBig, decimals: usize) -> (IBig, isize) {
    if size.is_zero() {
        return (IBig::ZERO, 0);
    }
    let too_long = IBig::from(10).pow(decimals + 1);
    let mut exponent = (f64::from(size.log2_bounds().0) * std::f64::consts::LOG10_2) as isize - 2;
    loop {
        let mantissa = scaled(size, decimals as isize - exponent, true);
        if mantissa < too_long {
            return (mantissa, exponent);
        }
        exponent += 1;
    }
}

/// The plain or the scientific form, whichever suits the size, without zeros at the end.
fn general(size: &RBig, decimals: usize) -> String {
    let (mantissa, exponent) = scientific(size, decimals);
    let trimmed = |decimals| match decimal(&mantissa, decimals, None) {
        text if decimals == 0 => text,
        text => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
    };
    if (-4..=decimals as isize).contains(&exponent) {
        trimmed((decimals as isize - exponent) as usize)
    } else {
        format!("{}e{exponent:+03}", trimmed(decimals))
    }
}
