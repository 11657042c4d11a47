//! A short path through the commonest functions, for numbers that fit a machine word.
//!
//! It gives `None` for anything unusual: an overflow, an error, or a result that some flag has a
//! say in. The general evaluator then starts again.

use std::cmp::Ordering;

use super::{Body, Evaluator, elementary};
use crate::term::{Atom, Cell, Functor, Heap, Number, Tag, Term};

/// The most parts of an expression that it looks at, and how deep its recursion may go.
const MOST_PARTS: u32 = 1 << 14;
const DEEPEST: u32 = 200;

/// The functions that have a short path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// `//`.
    Divide,
    Modulo,
    Minimum,
    Maximum,
    Absolute,
    Negate,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    /// `/`.
    Ratio,
    /// `div`.
    DivideDown,
    Power,
    CommonDivisor,
    SquareRoot,
    Truncate,
    Round,
    Floor,
    Ceiling,
    Float,
    Sign,
    Sine,
    Cosine,
    Exponential,
    Logarithm,
    Other,
}

impl Operator {
    #[inline]
    pub fn of(functor: Functor) -> Operator {
        match (functor.name, functor.arity) {
            (Atom::PLUS, 2) => Operator::Add,
            (Atom::MINUS, 2) => Operator::Subtract,
            (Atom::STAR, 2) => Operator::Multiply,
            (Atom::DOUBLE_SLASH, 2) => Operator::Divide,
            (Atom::MOD, 2) => Operator::Modulo,
            (Atom::MIN, 2) => Operator::Minimum,
            (Atom::MAX, 2) => Operator::Maximum,
            (Atom::ABS, 1) => Operator::Absolute,
            (Atom::MINUS, 1) => Operator::Negate,
            (Atom::REM, 2) => Operator::Remainder,
            (Atom::BIT_AND, 2) => Operator::And,
            (Atom::BIT_OR, 2) => Operator::Or,
            (Atom::XOR, 2) => Operator::Xor,
            (Atom::SHIFT_LEFT, 2) => Operator::ShiftLeft,
            (Atom::SHIFT_RIGHT, 2) => Operator::ShiftRight,
            (Atom::SLASH, 2) => Operator::Ratio,
            (Atom::DIV, 2) => Operator::DivideDown,
            (Atom::CARET | Atom::DOUBLE_STAR, 2) => Operator::Power,
            (Atom::GCD, 2) => Operator::CommonDivisor,
            (Atom::SQRT, 1) => Operator::SquareRoot,
            (Atom::TRUNCATE, 1) => Operator::Truncate,
            (Atom::ROUND | Atom::INTEGER, 1) => Operator::Round,
            (Atom::FLOOR, 1) => Operator::Floor,
            (Atom::CEILING, 1) => Operator::Ceiling,
            (Atom::FLOAT, 1) => Operator::Float,
            (Atom::SIGN, 1) => Operator::Sign,
            (Atom::SIN, 1) => Operator::Sine,
            (Atom::COS, 1) => Operator::Cosine,
            (Atom::EXP, 1) => Operator::Exponential,
            (Atom::LOG, 1) => Operator::Logarithm,
            _ => Operator::Other,
        }
    }

    fn gives_float(self) -> bool {
        use Operator::*;
        matches!(self, SquareRoot | Float | Sine | Cosine | Exponential | Logarithm)
    }

    /// The result for two floats, if it is a finite one. A unary operator ignores `b`.
    #[inline(always)]
    pub fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        let result = match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Ratio => a / b,
            Operator::Negate => -a,
            Operator::Absolute => a.abs(),
            Operator::SquareRoot => a.sqrt(),
            _ => return None,
        };
        result.is_finite().then_some(result)
    }

    /// The result for integers of two words, as hashes and bit boards need, if it fits them too.
    #[inline]
    pub fn on_wide_integers(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b),
            Operator::Modulo if b > 0 => Some(a.rem_euclid(b)),
            Operator::And => Some(a & b),
            Operator::Or => Some(a | b),
            Operator::Xor => Some(a ^ b),
            Operator::ShiftLeft if (0..127).contains(&b) => a.checked_mul(1 << b),
            Operator::ShiftRight if (0..128).contains(&b) => Some(a >> b),
            Operator::Power => a.checked_pow(b.try_into().ok()?),
            _ => None,
        }
    }

    /// The result for two integers, if it is one that fits. A unary operator ignores `b`.
    #[inline(always)]
    fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b),
            Operator::Modulo if b > 0 => Some(a.rem_euclid(b)),
            Operator::DivideDown if b > 0 => Some(a.div_euclid(b)),
            Operator::Minimum => Some(a.min(b)),
            Operator::Maximum => Some(a.max(b)),
            Operator::Absolute => a.checked_abs(),
            Operator::Negate => a.checked_neg(),
            Operator::Remainder => a.checked_rem(b),
            Operator::And => Some(a & b),
            Operator::Or => Some(a | b),
            Operator::Xor => Some(a ^ b),
            Operator::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
            Operator::ShiftRight if (0..64).contains(&b) => Some(a >> b),
            Operator::Ratio if a.checked_rem(b) == Some(0) => Some(a / b),
            Operator::Power => a.checked_pow(b.try_into().ok()?),
            Operator::CommonDivisor => {
                let (mut a, mut b) = (a.checked_abs()?, b.checked_abs()?);
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                Some(a)
            }
            Operator::Truncate | Operator::Round | Operator::Floor | Operator::Ceiling => Some(a),
            Operator::Sign => Some(a.signum()),
            _ => None,
        }
    }
}

/// A number that stays in the processor's registers.
#[derive(Clone, Copy)]
pub enum Word {
    Int(i64),
    Float(f64),
}

impl From<Word> for Number {
    fn from(word: Word) -> Number {
        match word {
            Word::Int(value) => Number::Int(value),
            Word::Float(value) => Number::Float(value),
        }
    }
}

impl Word {
    fn to_float(self) -> f64 {
        match self {
            Word::Int(value) => value as f64,
            Word::Float(value) => value,
        }
    }

    #[inline]
    pub fn compare(self, other: Word) -> Option<Ordering> {
        match (self, other) {
            (Word::Int(a), Word::Int(b)) => Some(a.cmp(&b)),
            _ => self.to_float().partial_cmp(&other.to_float()),
        }
    }

    #[inline]
    pub fn put_on(self, heap: &mut Heap) -> Cell {
        match self {
            Word::Int(value) => heap.integer(value),
            Word::Float(value) => heap.float(value),
        }
    }
}

/// The commonest expression that a program builds: operators between small integers.
#[inline(always)]
fn integer_within(cells: &[Cell], mut term: Cell, depth: u32, parts: &mut u32) -> Option<i64> {
    if term.is_var() {
        term = *cells.get(term.index())?;
    }
    term.as_int().or_else(|| integer_of_call(cells, term, depth, parts))
}

fn integer_of_call(cells: &[Cell], call: Cell, depth: u32, parts: &mut u32) -> Option<i64> {
    const fn binary(name: Atom) -> Cell {
        Cell::header(Functor::new(name, 2))
    }
    let whole = cells.get(call.index()..call.index() + 3).filter(|_| call.tag() == Tag::Struct)?;
    let (header, depth) = (whole[0], depth.checked_sub(1)?);
    *parts = parts.checked_sub(1).filter(|_| header.functor().arity == 2)?;
    let a = integer_within(cells, whole[1], depth, parts)?;
    let b = integer_within(cells, whole[2], depth, parts)?;
    match header {
        _ if header == binary(Atom::PLUS) => a.checked_add(b),
        _ if header == binary(Atom::STAR) => a.checked_mul(b),
        _ if header == binary(Atom::MINUS) => a.checked_sub(b),
        _ => other_integer(header.functor(), a, b),
    }
}

#[inline(never)]
fn other_integer(functor: Functor, a: i64, b: i64) -> Option<i64> {
    Operator::of(functor).on_integers(a, b)
}

impl Evaluator {
    #[inline]
    pub fn evaluate_word(&mut self, heap: &Heap, expression: Cell) -> Option<Word> {
        match integer_within(heap.cells(), heap.resolve(expression), DEEPEST, &mut { MOST_PARTS }) {
            Some(value) => Some(Word::Int(value)),
            None => self.word_within(heap, expression, DEEPEST, &mut { MOST_PARTS }),
        }
    }

    #[inline(always)]
    fn word_within(
        &mut self,
        heap: &Heap,
        term: Cell,
        depth: u32,
        parts: &mut u32,
    ) -> Option<Word> {
        let term = heap.resolve(term);
        match term.as_int() {
            Some(value) => Some(Word::Int(value)),
            None if term.tag() == Tag::Struct => self.word_of_call(heap, term, depth, parts),
            None => match heap.view(term) {
                Term::Float(value) => Some(Word::Float(value)),
                Term::Big => heap.big_as_word(term).map(Word::Int),
                Term::Atom(name) => self.word_by_table(heap, Functor::new(name, 0), &[]),
                _ => None,
            },
        }
    }

    fn word_of_call(
        &mut self,
        heap: &Heap,
        call: Cell,
        depth: u32,
        parts: &mut u32,
    ) -> Option<Word> {
        let [header, ref args @ ..] = heap.cells()[call.index()..] else { return None };
        let (functor, depth) = (header.functor(), depth.checked_sub(1)?);
        *parts = parts.checked_sub(1).filter(|_| matches!(functor.arity, 1 | 2))?;
        let a = self.word_within(heap, args[0], depth, parts)?;
        let b = if functor.arity == 1 { a } else { self.word_within(heap, args[1], depth, parts)? };
        let operator = Operator::of(functor);
        self.apply_to_words(operator, a, b).or_else(|| match (a, b) {
            // The result may be vast, and should be worked out only once.
            (Word::Int(_), Word::Int(_)) if operator != Operator::Other => None,
            _ => self.word_by_table(heap, functor, &[a, b]),
        })
    }

    /// Applies a function that has no short path, so that the rest of the expression keeps its own.
    #[inline(never)]
    fn word_by_table(&mut self, heap: &Heap, functor: Functor, args: &[Word]) -> Option<Word> {
        let function = self.function(&heap.atoms, functor)?;
        // If the general evaluator starts again, it must not draw a second random number.
        let refused = std::mem::replace(&mut self.refuses_chance, true);
        let value = match (function.body(), args) {
            (Body::Constant(body), _) => body(self).ok(),
            (Body::Unary(body), &[a, _]) => body(self, a.into()).ok(),
            (Body::Binary(body), &[a, b]) => body(self, a.into(), b.into()).ok(),
            _ => None,
        };
        self.refuses_chance = refused;
        match value? {
            Number::Int(value) => Some(Word::Int(value)),
            Number::Float(value) => Some(Word::Float(value)),
            _ => None,
        }
    }

    /// A unary operator takes its operand twice.
    pub fn apply_to_words(&self, operator: Operator, a: Word, b: Word) -> Option<Word> {
        if let (Word::Int(a), Word::Int(b)) = (a, b) {
            if let Some(result) = operator.on_integers(a, b) {
                return Some(Word::Int(result));
            }
            let is_fraction =
                operator == Operator::Ratio && a != i64::MIN && !self.prefer_rationals;
            if !is_fraction && !operator.gives_float() {
                return None;
            }
        }
        let (a, b) = (a.to_float(), b.to_float());
        let whole = |value: f64| (value.abs() < 9e18).then_some(Word::Int(value as i64));
        let result = match operator {
            Operator::Truncate => return whole(a),
            Operator::Round => return whole(libm::round(a)),
            Operator::Floor => return whole(a.floor()),
            Operator::Ceiling => return whole(a.ceil()),
            Operator::Float => Some(a),
            Operator::Sine => Some(elementary::sin(a)),
            Operator::Cosine => Some(elementary::cos(a)),
            Operator::Exponential => Some(elementary::exp(a)),
            Operator::Logarithm => Some(elementary::log(a)),
            _ => operator.on_floats(a, b),
        };
        result
            .filter(|it| self.has_plain_floats && it.is_finite() && a.is_finite())
            .map(Word::Float)
    }
}
