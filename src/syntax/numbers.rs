//! Numbers as text, in both directions.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::characters::run_length;
use super::error::Problem;
use super::quoting;
use crate::term::Number;

type Scanned = (usize, Result<Number, Problem>);

/// The length and the value of the number that starts `text`, whose first byte is a digit.
pub fn scan(text: &str) -> Scanned {
    let radix = match text.as_bytes() {
        [b'0', b'\'', ..] => return character_code(text),
        [b'0', b'x', ..] => 16,
        [b'0', b'o', ..] => 8,
        [b'0', b'b', ..] => 2,
        _ => return decimal(text),
    };
    match digits(&text[2..], radix) {
        "" => (2, Err(Problem::IllegalNumber)),
        digits => (2 + digits.len(), Ok(integer(digits, radix))),
    }
}

/// `0'a`.
fn character_code(text: &str) -> Scanned {
    let rest = &text[2..];
    let (length, character) = match rest.chars().next() {
        Some('\\') => {
            let (length, character) = quoting::escape(rest);
            (length, character.ok().flatten())
        }
        _ if rest.starts_with("''") => (2, Some('\'')),
        character => (character.map_or(0, char::len_utf8), character),
    };
    (2 + length, character.map(|c| Number::Int(c as i64)).ok_or(Problem::IllegalNumber))
}

/// The digits that start `text`. They may be in groups, as in `1_000` or `1 000`.
fn digits(text: &str, radix: u32) -> &str {
    let is_digit = |c: char| c.is_digit(radix);
    let mut end = run_length(text, is_digit);
    while end > 0 {
        let next_group = match text.as_bytes().get(end) {
            Some(b'_') => text[end + 1..].trim_start(),
            Some(b' ') if radix <= 10 => &text[end + 1..],
            _ => break,
        };
        match run_length(next_group, is_digit) {
            0 => break,
            length => end = text.len() - next_group.len() + length,
        }
    }
    &text[..end]
}

fn integer(digits: &str, radix: u32) -> Number {
    i64::from_str_radix(digits, radix).map(Number::Int).unwrap_or_else(|_| {
        let digits: String = digits.chars().filter(char::is_ascii_alphanumeric).collect();
        IBig::from_str_radix(&digits, radix).unwrap_or_default().into()
    })
}

/// A number that starts in base ten: `12`, `16'ff`, `1r3` or a float.
fn decimal(text: &str) -> Scanned {
    let whole = digits(text, 10);
    let (value, rest) = (integer(whole, 10), &text[whole.len()..]);
    match (rest.bytes().next(), &value) {
        (Some(b'\''), &Number::Int(radix @ 2..=36)) => match digits(&rest[1..], radix as u32) {
            "" => {}
            digits => return (whole.len() + 1 + digits.len(), Ok(integer(digits, radix as u32))),
        },
        (Some(b'r'), _) => match digits(&rest[1..], 10) {
            "" => {}
            below => return (whole.len() + 1 + below.len(), fraction(&value, &integer(below, 10))),
        },
        (Some(b'.' | b'e' | b'E'), _) if whole.bytes().all(|byte| byte.is_ascii_digit()) => {
            if let Some(float) = float(text, whole.len()) {
                return float;
            }
        }
        _ => {}
    }
    (whole.len(), Ok(value))
}

fn fraction(above: &Number, below: &Number) -> Result<Number, Problem> {
    let below = below.to_big().and_then(|below| UBig::try_from(below).ok());
    match (above.to_big(), below) {
        (Some(above), Some(below)) if !below.is_zero() => Ok(RBig::from_parts(above, below).into()),
        _ => Err(Problem::IllegalNumber),
    }
}

/// The float that starts `text`, if a fraction or an exponent follows its `whole` digits.
fn float(text: &str, whole: usize) -> Option<Scanned> {
    // Moves `end` past one of `marks` and the digits after it, if there are both.
    let past = |end: usize, marks: &[&str]| {
        let rest = marks.iter().find_map(|mark| text[end..].strip_prefix(mark)).unwrap_or("");
        match run_length(rest, |c| c.is_ascii_digit()) {
            0 => end,
            length => text.len() - rest.len() + length,
        }
    };
    let end = past(whole, &["."]);
    if end > whole && text[end..].starts_with("Inf") {
        return Some((end + 3, Ok(Number::Float(f64::INFINITY))));
    }
    if end > whole && text[end..].starts_with("NaN") {
        let is_nan = text[..end].parse().is_ok_and(|value: f64| 1.0 < value && value < 2.0);
        let value = if is_nan { Ok(Number::Float(f64::NAN)) } else { Err(Problem::IllegalNumber) };
        return Some((end + 3, value));
    }
    let end = past(end, &["e+", "e-", "e", "E+", "E-", "E"]);
    let value: f64 = text[..end].parse().ok().filter(|_| end > whole)?;
    Some((end, if value.is_finite() { Ok(Number::Float(value)) } else { Err(Problem::HugeFloat) }))
}

pub fn negated(number: Number) -> Number {
    match number {
        Number::Int(value) => Number::Int(-value),
        Number::Big(value) => (-value).into(),
        Number::Rational(value) => Number::in_lowest_terms(-*value),
        Number::Float(value) if value.is_nan() => number,
        Number::Float(value) => Number::Float(-value),
    }
}

/// The number that is the whole of `text`, with an optional sign and no layout.
pub fn parse_number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (length, number) = scan(unsigned);
    let number = number.ok().filter(|_| length == unsigned.len())?;
    Some(if text.starts_with('-') { negated(number) } else { number })
}

/// The shortest text that reads back as the same float.
pub fn format_float(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".to_owned();
    }
    if value.is_infinite() {
        return if value < 0.0 { "-1.0Inf" } else { "1.0Inf" }.to_owned();
    }
    let point = |digits: &str| if digits.contains('.') { "" } else { ".0" };
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        let digits = value.to_string();
        return format!("{digits}{}", point(&digits));
    }
    let scientific = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{digits}{}e{sign}{exponent}", point(digits))
}

pub fn format_number(number: &Number) -> String {
    match number {
        Number::Int(value) => itoa::Buffer::new().format(*value).to_owned(),
        Number::Big(value) => value.to_string(),
        Number::Rational(value) => format!("{}r{}", value.numerator(), value.denominator()),
        Number::Float(value) => format_float(*value),
    }
}
