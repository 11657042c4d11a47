//! Integers of any size, with the two infinities that bound an unlimited domain.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::IBig;

/// An integer in the first form that can hold it, or an infinity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Inf,
    Small(i64),
    Big(Rc<IBig>),
    Sup,
}

use Int::{Big, Inf, Small, Sup};

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i64::try_from(&value).map_or_else(|_| Big(Rc::new(value)), Small)
    }
}

impl Int {
    pub const ZERO: Int = Small(0);
    pub const ONE: Int = Small(1);
    pub const MINUS_ONE: Int = Small(-1);

    #[inline]
    pub fn small(&self) -> Option<i64> {
        if let Small(value) = self { Some(*value) } else { None }
    }

    #[inline]
    pub fn is_finite(&self) -> bool {
        !matches!(self, Inf | Sup)
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline]
    pub fn is_unit(&self) -> bool {
        matches!(self, Small(1 | -1))
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match self {
            Inf => true,
            Small(value) => *value < 0,
            Big(value) => **value < IBig::ZERO,
            Sup => false,
        }
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        !self.is_negative() && !self.is_zero()
    }

    pub fn is_odd(&self) -> bool {
        !self.modulo(&Small(2)).is_zero()
    }

    /// The value of a finite integer.
    pub fn to_big(&self) -> IBig {
        match self {
            Small(value) => (*value).into(),
            Big(value) => (**value).clone(),
            Inf | Sup => unreachable!("an infinity has no value"),
        }
    }

    /// How many bits the magnitude of a finite integer takes.
    pub fn bit_length(&self) -> usize {
        match self {
            Small(value) => value.unsigned_abs().bit_len(),
            _ => self.to_big().unsigned_abs().bit_len(),
        }
    }

    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn next(&self) -> Int {
        self + &Int::ONE
    }

    pub fn previous(&self) -> Int {
        self + &Int::MINUS_ONE
    }

    fn infinity(is_negative: bool) -> Int {
        if is_negative { Inf } else { Sup }
    }

    /// The quotient rounded toward zero. The divisor is not zero.
    pub fn quotient(&self, divisor: &Int) -> Int {
        match (self, divisor) {
            (Small(a), Small(b)) if *a != i64::MIN => Small(a / b),
            (Inf | Sup, _) => Int::infinity(self.is_negative() != divisor.is_negative()),
            (_, Inf | Sup) => Int::ZERO,
            _ => (self.to_big() / divisor.to_big()).into(),
        }
    }

    /// The quotient rounded down. An infinite divisor stands for ever larger ones.
    pub fn floor_quotient(&self, divisor: &Int) -> Int {
        let quotient = self.quotient(divisor);
        let is_negative = self.is_negative() != divisor.is_negative();
        if is_negative && &quotient * divisor != *self { quotient.previous() } else { quotient }
    }

    pub fn ceiling_quotient(&self, divisor: &Int) -> Int {
        -&(-self).floor_quotient(divisor)
    }

    /// The remainder with the sign of the dividend. Both are finite.
    pub fn remainder(&self, divisor: &Int) -> Int {
        self - &(&self.quotient(divisor) * divisor)
    }

    /// The remainder with the sign of the divisor. Both are finite.
    pub fn modulo(&self, divisor: &Int) -> Int {
        self - &(&self.floor_quotient(divisor) * divisor)
    }

    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Small(0), value) | (value, Small(0)) => value.abs(),
            (Small(a), Small(b)) if *a != i64::MIN => {
                Small(a.unsigned_abs().gcd(b.unsigned_abs()) as i64)
            }
            _ => IBig::from(self.to_big().gcd(other.to_big())).into(),
        }
    }

    pub fn power(&self, exponent: usize) -> Int {
        let small = || self.small()?.checked_pow(exponent.try_into().ok()?);
        match self {
            _ if exponent == 0 => Int::ONE,
            Inf | Sup => Int::infinity(self.is_negative() && exponent % 2 == 1),
            _ => small().map_or_else(|| self.to_big().pow(exponent).into(), Small),
        }
    }

    /// The greatest integer whose power is at most this. An even root needs a value from 0.
    pub fn floor_root(&self, degree: usize) -> Int {
        match self {
            Inf | Sup | Small(0) => self.clone(),
            _ if self.is_negative() => -&(-self).ceiling_root(degree),
            Small(value) if degree == 2 => Small(value.isqrt()),
            _ if degree >= self.bit_length() => Int::ONE,
            _ => self.to_big().nth_root(degree).into(),
        }
    }

    pub fn ceiling_root(&self, degree: usize) -> Int {
        if self.is_negative() { -&(-self).floor_root(degree) } else { self.root_above(degree) }
    }

    fn root_above(&self, degree: usize) -> Int {
        if self.is_zero() { Int::ZERO } else { self.previous().floor_root(degree).next() }
    }

    /// The greatest exponent at which `base`, from 2, stays within this value; -1 if none does.
    pub fn floor_log(&self, base: &Int) -> Int {
        match self {
            Sup => Sup,
            _ if !self.is_positive() => Int::MINUS_ONE,
            _ => Small(self.to_big().ilog(&base.to_big().unsigned_abs()) as i64),
        }
    }

    #[cold]
    fn add_slowly(&self, other: &Int) -> Int {
        (self.to_big() + other.to_big()).into()
    }

    fn multiply_slowly(&self, other: &Int) -> Int {
        match (self, other) {
            (Small(0), _) | (_, Small(0)) => Int::ZERO,
            (Inf | Sup, _) | (_, Inf | Sup) => {
                Int::infinity(self.is_negative() != other.is_negative())
            }
            _ => (self.to_big() * other.to_big()).into(),
        }
    }

    fn compare_slowly(&self, other: &Int) -> Ordering {
        let rank = |value: &Int| match value {
            Inf => -2,
            Big(_) if value.is_negative() => -1,
            Small(_) => 0,
            Big(_) => 1,
            Sup => 2,
        };
        match (self, other) {
            (Big(a), Big(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

/// Opposite infinities are never added: a lower bound meets only lower bounds.
impl Add for &Int {
    type Output = Int;

    #[inline]
    fn add(self, other: &Int) -> Int {
        match (self, other) {
            (Small(a), Small(b)) if let Some(sum) = a.checked_add(*b) => Small(sum),
            (Inf, _) | (_, Inf) => Inf,
            (Sup, _) | (_, Sup) => Sup,
            _ => self.add_slowly(other),
        }
    }
}

impl Sub for &Int {
    type Output = Int;

    #[inline]
    fn sub(self, other: &Int) -> Int {
        self + &-other
    }
}

impl Mul for &Int {
    type Output = Int;

    #[inline]
    fn mul(self, other: &Int) -> Int {
        match (self, other) {
            (Small(a), Small(b)) if let Some(product) = a.checked_mul(*b) => Small(product),
            _ => self.multiply_slowly(other),
        }
    }
}

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        match self {
            Small(value) if *value != i64::MIN => Small(-value),
            _ => self.multiply_slowly(&Int::MINUS_ONE),
        }
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.compare_slowly(other),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
