//! The table of evaluable functions.

use std::f64::consts;
use std::fmt;
use std::sync::LazyLock;

use dashu_ratio::Relaxed;
use rustc_hash::FxHashMap;

use super::{Evaluator, elementary, floats, integers, mixed, powers};
use crate::term::{Number, Result};
use Body::*;

/// An evaluable function, by its row in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Function(u8);

#[derive(Clone, Copy)]
pub(super) enum Body {
    Constant(fn(&mut Evaluator) -> Result<Number>),
    Unary(fn(&mut Evaluator, Number) -> Result<Number>),
    Binary(fn(&mut Evaluator, Number, Number) -> Result<Number>),
    Ternary(fn(Number, Number, Number) -> Result<Number>),
}

static FUNCTIONS: &[(&str, Body)] = &[
    ("+", Binary(mixed::add)),
    ("-", Binary(mixed::subtract)),
    ("*", Binary(mixed::multiply)),
    ("/", Binary(mixed::divide)),
    ("**", Binary(powers::power)),
    ("^", Binary(powers::power)),
    ("-", Unary(|_, x| Ok(mixed::negate(x)))),
    ("+", Unary(|_, x| Ok(x))),
    ("eval", Unary(|_, x| Ok(x))),
    ("abs", Unary(|_, x| Ok(mixed::with_sign(x, false)))),
    ("sign", Unary(|_, x| Ok(mixed::sign(x)))),
    ("copysign", Binary(|_, x, y| Ok(mixed::with_sign(x, mixed::is_negative(&y))))),
    ("max", Binary(|_, x, y| Ok(mixed::extreme(x, y, std::cmp::Ordering::Greater)))),
    ("min", Binary(|_, x, y| Ok(mixed::extreme(x, y, std::cmp::Ordering::Less)))),
    // Integers.
    ("//", Binary(|_, x, y| integers::quotient(x, y))),
    ("rem", Binary(|_, x, y| integers::remainder(x, y))),
    ("div", Binary(|_, x, y| Ok(integers::divide_with_remainder(x, y, "div")?.0))),
    ("mod", Binary(|_, x, y| Ok(integers::divide_with_remainder(x, y, "mod")?.1))),
    ("gcd", Binary(|_, x, y| integers::gcd(x, y))),
    ("lcm", Binary(|_, x, y| integers::lcm(x, y))),
    ("powm", Ternary(powers::modular_power)),
    ("<<", Binary(|e, x, y| integers::shift(e, x, y, "<<"))),
    (">>", Binary(|e, x, y| integers::shift(e, x, y, ">>"))),
    ("/\\", Binary(|_, x, y| integers::bitwise(x, y, "/\\", |a, b| a & b, |a, b| a & b))),
    ("\\/", Binary(|_, x, y| integers::bitwise(x, y, "\\/", |a, b| a | b, |a, b| a | b))),
    ("xor", Binary(|_, x, y| integers::bitwise(x, y, "xor", |a, b| a ^ b, |a, b| a ^ b))),
    ("\\", Unary(|_, x| Ok((!integers::integer(x, "\\", 1)?).into()))),
    ("msb", Unary(|_, x| integers::highest_bit(x))),
    ("lsb", Unary(|_, x| integers::lowest_bit(x))),
    ("popcount", Unary(|_, x| integers::count_bits(x))),
    ("getbit", Binary(|_, x, y| integers::bit(x, y))),
    ("random", Unary(|e, x| integers::random(e.take_chance()?, x))),
    // Conversions. MinGW's own `round` takes the float just below a half up to 1.
    ("integer", Unary(|_, x| Ok(mixed::to_integer(x, libm::round, Relaxed::round)))),
    ("round", Unary(|_, x| Ok(mixed::to_integer(x, libm::round, Relaxed::round)))),
    ("truncate", Unary(|_, x| Ok(mixed::to_integer(x, f64::trunc, Relaxed::trunc)))),
    ("floor", Unary(|_, x| Ok(mixed::to_integer(x, f64::floor, Relaxed::floor)))),
    ("ceiling", Unary(|_, x| Ok(mixed::to_integer(x, f64::ceil, Relaxed::ceil)))),
    ("ceil", Unary(|_, x| Ok(mixed::to_integer(x, f64::ceil, Relaxed::ceil)))),
    ("float", Unary(|e, x| e.rounded(e.float(&x)?, || x.to_rational()))),
    ("float_integer_part", Unary(mixed::integer_part)),
    ("float_fractional_part", Unary(|_, x| Ok(mixed::fractional_part(x)))),
    ("rational", Unary(|_, x| Ok(mixed::exact(&x)?.into()))),
    ("rationalize", Unary(|_, x| mixed::simplest(x))),
    ("numerator", Unary(|_, x| Ok(mixed::fraction(x, "numerator", 1)?.0.into()))),
    ("denominator", Unary(|_, x| mixed::denominator(x))),
    ("rdiv", Binary(|_, x, y| mixed::divide_exactly(x, y))),
    // Floats.
    ("sqrt", Unary(|e, x| e.square_root(x))),
    ("exp", Unary(|e, x| e.real(x, elementary::exp))),
    ("log", Unary(|e, x| e.real(x, elementary::log))),
    ("log10", Unary(|e, x| e.real(x, f64::log10))),
    ("sin", Unary(|e, x| e.wave(x, elementary::sin))),
    ("cos", Unary(|e, x| e.wave(x, elementary::cos))),
    ("tan", Unary(|e, x| e.real(x, elementary::tan))),
    ("asin", Unary(|e, x| e.real(x, elementary::asin))),
    ("acos", Unary(|e, x| e.real(x, elementary::acos))),
    ("atan", Unary(|e, x| e.real(x, elementary::atan))),
    ("atan", Binary(|e, y, x| e.widened(elementary::atan2(e.float(&y)?, e.float(&x)?)))),
    ("atan2", Binary(|e, y, x| e.widened(elementary::atan2(e.float(&y)?, e.float(&x)?)))),
    ("sinh", Unary(|e, x| e.real(x, f64::sinh))),
    ("cosh", Unary(|e, x| e.real(x, f64::cosh))),
    ("tanh", Unary(|e, x| e.real(x, f64::tanh))),
    ("asinh", Unary(|e, x| e.real(x, libm::asinh))),
    ("acosh", Unary(|e, x| e.real(x, libm::acosh))),
    ("atanh", Unary(|e, x| e.real(x, libm::atanh))),
    ("erf", Unary(|e, x| e.real(x, libm::erf))),
    ("erfc", Unary(|e, x| e.real(x, libm::erfc))),
    ("lgamma", Unary(|e, x| e.real(x, libm::lgamma))),
    ("nexttoward", Binary(|e, x, y| e.checked(libm::nextafter(x.to_float(), y.to_float())))),
    ("pi", Constant(|e| e.constant(consts::PI))),
    ("e", Constant(|e| e.constant(consts::E))),
    ("inf", Constant(|_| Ok(Number::Float(f64::INFINITY)))),
    ("nan", Constant(|_| Ok(Number::Float(f64::NAN)))),
    ("epsilon", Constant(|_| Ok(Number::Float(f64::EPSILON)))),
    ("cputime", Constant(Evaluator::cpu_time)),
    ("random_float", Constant(|e| Ok(floats::random(e.take_chance()?)))),
];

impl Body {
    pub(super) fn arity(self) -> usize {
        match self {
            Constant(_) => 0,
            Unary(_) => 1,
            Binary(_) => 2,
            Ternary(_) => 3,
        }
    }
}

impl Function {
    pub fn name(self) -> &'static str {
        FUNCTIONS[usize::from(self.0)].0
    }

    /// Whether its time is only in proportion to the length of the integers.
    pub(super) fn is_linear(self) -> bool {
        matches!(self.name(), "+" | "-" | "max" | "min" | "/\\" | "\\/" | "xor")
    }

    pub(super) fn body(self) -> Body {
        FUNCTIONS[usize::from(self.0)].1
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.name(), self.body().arity())
    }
}

/// The function that applies to evaluated arguments. `roundtoward/2` is none, because it
/// changes how its argument is evaluated: only [`Evaluator::evaluate`] knows it.
pub fn function_named(name: &str, arity: usize) -> Option<Function> {
    static BY_NAME: LazyLock<FxHashMap<(&str, usize), Function>> = LazyLock::new(|| {
        let rows = FUNCTIONS.iter().zip(0..);
        rows.map(|(&(name, body), row)| ((name, body.arity()), Function(row))).collect()
    });
    BY_NAME.get(&(name, arity)).copied()
}

/// The name and arity of everything that can be evaluated.
pub fn function_names() -> impl Iterator<Item = (&'static str, usize)> {
    FUNCTIONS.iter().map(|&(name, body)| (name, body.arity())).chain([("roundtoward", 2)])
}
