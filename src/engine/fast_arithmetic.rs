//! Arithmetic and tests in compiled code: a short path for small integers, and a long one that
//! hands everything else to the general evaluator.
//!
//! The short paths work on tagged words. A small integer is its value times eight, so two of
//! them add, subtract and compare as they are, and overflow of the word is overflow of the type.

use std::cmp::Ordering;

use super::hot::{Followed, Hot};
use super::{Address, Machine};
use crate::arithmetic::{Function, Operator};
use crate::compile::{Reg, TypeTest};
use crate::term::{BoxKind, Cell, Result, Tag};

/// The result for two tagged small integers, if it is one too. A unary operator ignores `b`.
#[inline(always)]
pub fn small_result(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b >> 3),
        Operator::Divide => a.checked_div(b)?.checked_mul(8),
        Operator::Modulo => {
            a.checked_rem(b).map(|rest| if rest != 0 && (rest ^ b) < 0 { rest + b } else { rest })
        }
        Operator::Minimum => Some(a.min(b)),
        Operator::Maximum => Some(a.max(b)),
        Operator::Absolute => a.checked_abs(),
        Operator::Negate => a.checked_neg(),
        Operator::Remainder => a.checked_rem(b),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
        Operator::ShiftLeft if (0..60).contains(&(b >> 3)) => a.checked_mul(1 << (b >> 3)),
        Operator::ShiftRight if (0..64).contains(&(b >> 3)) => Some(a >> (b >> 3) & !7),
        _ => None,
    }
}

/// Whether the bits of `accept`, for less, equal, greater and unordered, include an outcome.
#[inline(always)]
pub fn accepts(accept: u8, order: Option<Ordering>) -> bool {
    accept >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
}

#[inline(always)]
pub fn accepts_small(accept: u8, a: i64, b: i64) -> bool {
    (accept & 1 != 0 && a < b) | (accept & 2 != 0 && a == b) | (accept & 4 != 0 && a > b)
}

impl Machine {
    /// Does the arithmetic instruction at `at` the general way, and gives the address to go on at.
    #[inline(never)]
    pub(super) unsafe fn compute(
        &mut self,
        at: Address,
        to: Reg,
        function: Option<(Operator, Function)>,
        a: Cell,
        b: Option<Cell>,
    ) -> Result<Address> {
        if !self.polling.woken.is_empty() {
            return self.wake_before(at);
        }
        let (evaluator, heap) = (&mut self.evaluator, &mut self.heap);
        let word = evaluator.evaluate_word(heap, a).and_then(|x| {
            let Some((operator, _)) = function else { return Some(x) };
            let y = b.map_or(Some(x), |b| evaluator.evaluate_word(heap, b))?;
            evaluator.apply_to_words(operator, x, y)
        });
        let wide = || {
            let ((operator, _), b) = function.zip(b)?;
            operator.on_wide_integers(heap.as_wide_integer(a)?, heap.as_wide_integer(b)?)
        };
        let result = match word {
            Some(word) => word.put_on(heap),
            None if let Some(wide) = wide() => heap.wide_integer(wide),
            None => {
                let a = evaluator.evaluate(heap, a)?;
                let number = match (function, b) {
                    (None, _) => a,
                    (Some((_, function)), None) => evaluator.apply1(function, a)?,
                    (Some((_, function)), Some(b)) => {
                        let b = evaluator.evaluate(heap, b)?;
                        evaluator.apply2(function, a, b)?
                    }
                };
                heap.number(&number)
            }
        };
        self.set_register(to, result);
        self.keep_margin();
        Ok(at.wrapping_add(1))
    }

    #[inline(never)]
    pub(super) fn compare_numbers(&mut self, a: Cell, b: Cell, accept: u8) -> Result<bool> {
        if let Some(a) = self.evaluator.evaluate_word(&self.heap, a)
            && let Some(b) = self.evaluator.evaluate_word(&self.heap, b)
        {
            return Ok(accepts(accept, a.compare(b)));
        }
        let a = self.evaluator.evaluate(&self.heap, a)?;
        let b = self.evaluator.evaluate(&self.heap, b)?;
        Ok(accepts(accept, a.compare(&b)))
    }

    #[inline(always)]
    pub(super) unsafe fn has_type(&self, hot: Hot, term: Cell, test: TypeTest) -> bool {
        let Followed::Bound(term) = hot.follow(term) else { return test == TypeTest::Var };
        let is_atom = || term.as_atom().is_some_and(|atom| !self.heap.atoms.is_symbol(atom));
        let boxed = || (term.tag() == Tag::Boxed).then(|| hot.part(term, Tag::Boxed, 0).box_kind());
        match test {
            TypeTest::Var => false,
            TypeTest::Nonvar => true,
            TypeTest::Atom => is_atom(),
            TypeTest::Atomic => term.is_atomic(),
            TypeTest::Compound => !term.is_atomic(),
            TypeTest::Callable => !term.is_atomic() || is_atom(),
            TypeTest::Number => {
                term.tag() == Tag::Int || boxed().is_some_and(|kind| kind != BoxKind::String)
            }
            TypeTest::Integer => term.tag() == Tag::Int || boxed() == Some(BoxKind::Big),
            TypeTest::Float => boxed() == Some(BoxKind::Float),
        }
    }
}
