//! Relations between numbers, beyond `is/2` and the comparisons.

use std::num::FpCategory;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::IBig;

use crate::arithmetic::{divide_with_remainder, function_names};
use crate::builtins::arguments::slow_numbers::stoppably;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::term::{Cell, Error, ErrorKind, Functor, Heap, Number, Result, nearest_size};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "succ(?Before, ?After)",
        succ,
        "After is Before + 1, and neither is negative.",
    ),
    Builtin::det(
        Pure,
        "plus(?X, ?Y, ?Sum)",
        plus,
        "Sum is X + Y, for integers of which two are known.",
    ),
    Builtin::control(
        Pure,
        "between(+Low, +High, ?N)",
        between,
        "N is an integer from Low to High. High may be inf.",
    ),
    Builtin::det(
        Pure,
        "divmod(+X, +Y, -Quotient, -Remainder)",
        divmod,
        "Quotient is X div Y, and Remainder is X mod Y.",
    ),
    Builtin::det(
        Pure,
        "nth_integer_root_and_remainder(+N, +X, -Root, -Remainder)",
        root,
        "X is Root^N + Remainder, with Root as large as can be.",
    ),
    Builtin::det(Pure, "rational(@Term)", rational, "Term is an integer or a fraction."),
    Builtin::det(
        Pure,
        "rational(@Term, -Numerator, -Denominator)",
        rational,
        "Term is the fraction Numerator/Denominator.",
    ),
    Builtin::det(
        Pure,
        "float_class(+Float, -Class)",
        float_class,
        "Class is nan, infinite, zero, subnormal or normal.",
    ),
    Builtin::det(
        Pure,
        "float_parts(+Float, -Mantissa, ?Base, -Exponent)",
        float_parts,
        "Float is Mantissa * 2^Exponent.",
    ),
    Builtin::det(
        Pure,
        "bounded_number(-Low, -High, +Number)",
        bounded_number,
        "Low and High are the nearest numbers on either side of Number.",
    ),
    Builtin::det(
        Reads,
        "getrand(-State)",
        getrand,
        "State is where the random numbers have got to.",
    ),
    Builtin::det(
        Database,
        "setrand(+State)",
        setrand,
        "Takes the random numbers back to a State of getrand/1.",
    ),
    Builtin::det(
        Database,
        "set_random(+Option)",
        set_random,
        "Restarts the random numbers from seed(Integer) or seed(random).",
    ),
    Builtin::control(
        Pure,
        "current_arithmetic_function(?Head)",
        current_function,
        "Head is a function that is/2 can evaluate.",
    ),
];

fn expect_big(heap: &Heap, term: Cell) -> Result<IBig> {
    let integer = heap.as_number(term).and_then(|number| number.to_big());
    integer.ok_or_else(|| heap.expected("integer", term))
}

fn optional_big(heap: &Heap, term: Cell) -> Result<Option<IBig>> {
    if term.is_var() { Ok(None) } else { expect_big(heap, term).map(Some) }
}

fn unify_number(machine: &mut Machine, term: Cell, number: impl Into<Number>) -> bool {
    let value = machine.heap.number(&number.into());
    machine.unify(term, value)
}

fn succ(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if let Some(before @ 0..Cell::MAX_INT) = args[0].as_int().filter(|_| args[1].is_var()) {
        return Ok(machine.unify(args[1], Cell::int(before + 1)));
    }
    if let Some(after @ 1..) = args[1].as_int().filter(|_| args[0].is_var()) {
        return Ok(machine.unify(args[0], Cell::int(after - 1)));
    }
    let natural = |term| match optional_big(&machine.heap, term)? {
        Some(value) if value < IBig::ZERO => Err(Error::domain("not_less_than_zero", term)),
        value => Ok(value),
    };
    match (natural(args[0])?, natural(args[1])?) {
        (Some(before), _) => Ok(unify_number(machine, args[1], before + IBig::ONE)),
        (_, Some(after)) => {
            Ok(!after.is_zero() && unify_number(machine, args[0], after - IBig::ONE))
        }
        _ => Err(Error::instantiation()),
    }
}

fn plus(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if let (Some(x), Some(y), true) = (args[0].as_int(), args[1].as_int(), args[2].is_var()) {
        let sum = machine.heap.integer(x + y);
        return Ok(machine.unify(args[2], sum));
    }
    let known = |position: usize| optional_big(&machine.heap, args[position]);
    match (known(0)?, known(1)?, known(2)?) {
        (Some(x), Some(y), _) => Ok(unify_number(machine, args[2], x + y)),
        (Some(x), _, Some(sum)) => Ok(unify_number(machine, args[1], sum - x)),
        (_, Some(y), Some(sum)) => Ok(unify_number(machine, args[0], sum - y)),
        _ => Err(Error::instantiation()),
    }
}

fn between(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (low, high, value) = (args[0], args[1], args[2]);
    let is_endless = matches!(machine.heap.atom_text(high), Some("inf" | "infinite"));
    // From here, it would take centuries to count past the small integers.
    let is_far_from_end = low.as_int().is_some_and(|first| first < Cell::MAX_INT / 2);
    let last = if is_endless && is_far_from_end { Some(Cell::MAX_INT) } else { high.as_int() };
    if let (Some(first), Some(last), true) = (low.as_int(), last, value.is_var()) {
        if first < last {
            machine.push_integers(value, first + 1, last);
        }
        return Ok((first <= last && machine.unify(value, low)).into());
    }
    let first = expect_big(&machine.heap, low)?;
    let last = (!is_endless).then(|| expect_big(&machine.heap, high)).transpose()?;
    let is_in_range =
        |value: &IBig| first <= *value && last.as_ref().is_none_or(|last| value <= last);
    if let Some(value) = optional_big(&machine.heap, value)? {
        return Ok(is_in_range(&value).into());
    }
    let second = &first + IBig::ONE;
    if is_in_range(&second) {
        let second = machine.heap.number(&second.into());
        machine.push_retry(between, &[second, high, value]);
    }
    Ok((is_in_range(&first) && machine.unify(value, low)).into())
}

fn divmod(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (x, y) = (expect_big(&machine.heap, args[0])?, expect_big(&machine.heap, args[1])?);
    let divide = |x: IBig, y: IBig| divide_with_remainder(x.into(), y.into(), "divmod");
    let (quotient, remainder) = if y.is_zero() {
        divide(x, y).map_err(|error| error.blaming("divmod", 4))?
    } else {
        stoppably(machine, y.bit_len(), move || divide(x, y).ok())?.ok_or(ErrorKind::Interrupt)?
    };
    Ok(unify_number(machine, args[2], quotient) && unify_number(machine, args[3], remainder))
}

fn root(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let degree = match machine.heap.expect_integer(args[0])? {
        degree @ 1.. => nearest_size(degree),
        _ => return Err(Error::domain("not_less_than_one", args[0])),
    };
    let whole = expect_big(&machine.heap, args[1])?;
    if whole.sign() == Sign::Negative && degree % 2 == 0 {
        return Err(Error::evaluation("undefined"));
    }
    let size = (&whole).unsigned_abs();
    let (root, power) = if degree < size.bit_len() {
        let sign = whole.sign();
        // A root of a high degree takes many rounds, so it is slow on a smaller number.
        stoppably(machine, size.bit_len().saturating_mul(degree), move || {
            let root = IBig::from_parts(sign, size.nth_root(degree));
            (root.clone(), root.pow(degree))
        })?
    } else {
        (whole.signum(), whole.signum())
    };
    Ok(unify_number(machine, args[2], root) && unify_number(machine, args[3], whole - power))
}

fn rational(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let exact =
        machine.heap.as_number(args[0]).filter(|number| !matches!(number, Number::Float(_)));
    let Some(fraction) = exact.and_then(|number| number.to_rational()) else { return Ok(false) };
    let (above, below) = fraction.into_parts();
    let parts = [above, below.into()];
    Ok(args[1..].iter().zip(parts).all(|(&term, part)| unify_number(machine, term, part)))
}

fn expect_float(heap: &Heap, term: Cell) -> Result<f64> {
    heap.as_number(term).map(|number| number.to_float()).ok_or_else(|| heap.expected("float", term))
}

fn float_class(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let class = machine.heap.atom(match expect_float(&machine.heap, args[0])?.classify() {
        FpCategory::Nan => "nan",
        FpCategory::Infinite => "infinite",
        FpCategory::Zero => "zero",
        FpCategory::Subnormal => "subnormal",
        FpCategory::Normal => "normal",
    });
    Ok(machine.unify(args[1], class))
}

fn float_parts(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (mantissa, exponent) = libm::frexp(expect_float(&machine.heap, args[0])?);
    Ok(unify_number(machine, args[1], Number::Float(mantissa))
        && machine.unify(args[2], Cell::int(2))
        && machine.unify(args[3], Cell::int(exponent.into())))
}

fn bounded_number(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (low, high): (Number, Number) = match machine.heap.as_number(args[2]) {
        Some(Number::Float(x)) if !x.is_finite() => return Ok(false),
        Some(Number::Float(x)) => (Number::Float(x.next_down()), Number::Float(x.next_up())),
        Some(Number::Rational(x)) => (x.floor().into(), x.ceil().into()),
        Some(_) => {
            let x = expect_big(&machine.heap, args[2])?;
            ((&x - IBig::ONE).into(), (x + IBig::ONE).into())
        }
        None => return Err(machine.heap.expected("number", args[2])),
    };
    Ok(unify_number(machine, args[0], low) && unify_number(machine, args[1], high))
}

fn getrand(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let state = machine.heap.integer(machine.evaluator.random.get_seed() as i64);
    Ok(machine.unify(args[0], state))
}

fn setrand(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.evaluator.random.seed(machine.heap.expect_integer(args[0])? as u64);
    Ok(true)
}

fn set_random(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let option = heap.as_compound(args[0]).filter(|option| option.arity == 1);
    let option = option.ok_or_else(|| heap.expected("random_option", args[0]))?;
    if heap.atoms.text(option.name) != "seed" {
        return Err(Error::domain("random_option", args[0]));
    }
    let seed = heap.arg(option, 0);
    machine.evaluator.random.seed(match heap.as_number(seed) {
        Some(Number::Int(seed)) => seed as u64,
        Some(seed) => seed.to_float().to_bits(),
        None if heap.atom_text(seed) == Some("random") => machine.streams.outside.seed(),
        None => return Err(heap.expected("seed", seed)),
    });
    Ok(true)
}

fn current_function(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let heap = &mut machine.heap;
    let head = |(name, arity)| match heap.atoms.intern(name) {
        name if arity == 0 => name.into(),
        name => heap.skeleton(Functor::new(name, arity)),
    };
    let heads: Vec<Cell> = function_names().map(head).collect();
    machine.unify_each(args[0], &heads)
}
