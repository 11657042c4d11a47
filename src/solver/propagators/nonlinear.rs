//! What can be told about a product, a quotient or a power before its arguments are known.

use super::logic::precede;
use super::{Function, Operation, Outcome};
use crate::solver::{Domain, Int, Step, Store, Var};
use crate::term::nearest_size;

type Bounds = (Int, Int);

/// The most bits of a bound that is worked out as a power.
const MAX_BOUND_BITS: usize = 1 << 16;

/// How many values are tried at each end of a domain where no formula gives the bound.
const MAX_TRIALS: usize = 500;

/// The least and the greatest of some values. With none, bounds that hold nothing.
fn hull(values: impl IntoIterator<Item = Int>) -> Bounds {
    let widen = |(low, high): Bounds, value: Int| (low.min(value.clone()), high.max(value));
    values.into_iter().fold((Int::Sup, Int::Inf), widen)
}

fn mirrored((low, high): &Bounds) -> Bounds {
    (-high, -low)
}

/// The least and the greatest magnitude of a value between the bounds.
fn magnitudes((low, high): &Bounds) -> Bounds {
    (low.clone().max(-high).max(Int::ZERO), high.clone().max(-low))
}

fn keep(store: &mut Store, var: Var, (low, high): &Bounds) -> Step {
    store.keep_between(var, low, high)
}

/// The bounds of a division by each sign that the divisor may have, turned so that it is positive.
fn by_sign(dividend: Bounds, divisor: Bounds) -> impl Iterator<Item = (Bounds, Bounds)> {
    let turned = (mirrored(&dividend), mirrored(&divisor));
    let cases = [(dividend, divisor), turned].into_iter().filter(|(_, by)| by.1.is_positive());
    cases.map(|(dividend, (low, high))| (dividend, (low.max(Int::ONE), high)))
}

/// The result is just one of the arguments. Once the two are merged, nothing is left to say.
pub fn copy(store: &mut Store, argument: Var, result: Var) -> Step<Outcome> {
    store.equate(argument, result)?;
    Ok(if argument == result || store.is_fixed(result) {
        Outcome::Entailed
    } else {
        Outcome::Stable
    })
}

pub fn product(store: &mut Store, x: Var, y: Var, z: Var) -> Step<Outcome> {
    for (factor, other) in [(x, y), (y, x)] {
        match store.range(factor) {
            (0, 0) => return store.assign(z, &Int::ZERO).map(|()| Outcome::Entailed),
            (1, 1) => return copy(store, other, z),
            _ => {}
        }
    }
    if !store.contains(z, 0) {
        store.remove(x, 0)?;
        store.remove(y, 0)?;
    }
    product_bounds(store, x, y, z)?;
    for (factor, other) in [(x, y), (y, x)] {
        if let Some(scale) = store.value(factor).filter(|scale| !scale.is_zero()) {
            scale_holes(store, other, &scale, z)?;
        }
    }
    Ok(Outcome::Open)
}

fn product_bounds(store: &mut Store, x: Var, y: Var, z: Var) -> Step {
    let ((a, b), (c, d)) = (store.bounds(x), store.bounds(y));
    keep(store, z, &hull([&a * &c, &a * &d, &b * &c, &b * &d]))?;
    for (factor, other) in [(x, y), (y, x)] {
        if store.contains(z, 0) && store.contains(other, 0) {
            continue;
        }
        let ranges = by_sign(store.bounds(z), store.bounds(other)).map(|((low, high), (a, b))| {
            let least = low.ceiling_quotient(if low.is_negative() { &a } else { &b });
            (least, high.floor_quotient(if high.is_negative() { &b } else { &a }))
        });
        let ranges = ranges.filter(|(least, most)| least <= most);
        let bounds = hull(ranges.flat_map(|(least, most)| [least, most]));
        keep(store, factor, &bounds)?;
    }
    Ok(())
}

/// Carries holes across `x * scale = z`, one interval at a time.
///
/// They are wide in `z`, and costly to make, so it gets them only if someone can see them.
pub fn scale_holes(store: &mut Store, x: Var, scale: &Int, z: Var) -> Step {
    if !(store.has_holes(z) || store.has_holes(x) && store.is_named(z)) {
        return Ok(());
    }
    let size = scale.abs();
    let signed = |values: Domain| if scale.is_negative() { values.negated() } else { values };
    if store.has_holes(z) {
        let divide =
            |(low, high): &Bounds| (low.ceiling_quotient(&size), high.floor_quotient(&size));
        store.restrict(x, &signed(store.domain(z).intervals().iter().map(divide).collect()))?;
    }
    if store.has_holes(x) && store.is_named(z) {
        let multiply = |(low, high): &Bounds| (low * &size, high * &size);
        store.restrict(z, &signed(store.domain(x).intervals().iter().map(multiply).collect()))?;
    }
    Ok(())
}

/// Drops the values at each end of the divisor that give a known dividend no allowed result.
/// An end with too many of them is left as it is, since going on could take for ever.
fn trim_divisor(store: &mut Store, function: &Function) -> Step {
    let Function { operation, x, y, result, .. } = *function;
    let Some(dividend) = store.value(x) else { return Ok(()) };
    for sign in [Int::ONE, Int::MINUS_ONE] {
        let values = if sign.is_negative() { store.domain(y).negated() } else { store.domain(y) };
        let finite = values.intervals().iter().take_while(|(low, _)| low.is_finite());
        let rising = finite.flat_map(|(low, high)| {
            std::iter::successors(Some(low.clone()), move |value| {
                (value < high).then(|| value.next())
            })
        });
        let mut refused = None;
        for (trial, value) in rising.enumerate() {
            let quotient = operation.apply(&dividend, &(&value * &sign))?;
            if quotient.is_some_and(|quotient| store.contains_int(result, &quotient)) {
                break;
            }
            refused = Some(value).filter(|_| trial < MAX_TRIALS);
            if refused.is_none() {
                break;
            }
        }
        match refused {
            Some(last) if sign.is_negative() => store.keep_at_most(y, &(-&last).previous())?,
            Some(last) => store.keep_at_least(y, &last.next())?,
            None => {}
        }
    }
    Ok(())
}

pub fn quotient(store: &mut Store, function: &Function) -> Step {
    let Function { operation, x, y, result: z, .. } = *function;
    let rounds_down = operation == Operation::FloorQuotient;
    let divide = if rounds_down { Int::floor_quotient } else { Int::quotient };
    let ends = by_sign(store.bounds(x), store.bounds(y)).flat_map(|((low, high), (a, b))| {
        let least = divide(&low, if low.is_negative() { &a } else { &b });
        [least, divide(&high, if high.is_negative() { &b } else { &a })]
    });
    keep(store, z, &hull(ends))?;

    // With a positive divisor d, the dividend is at most d - 1 away from the quotient times d.
    let (low, high) = store.bounds(z);
    let (a, b) = store.bounds(y);
    if a.is_positive() || b.is_negative() {
        let (small, large) = magnitudes(&(a.clone(), b));
        let least = match rounds_down || low.is_positive() {
            true => &low * if low.is_negative() { &large } else { &small },
            false => (&low.previous() * &large).next(),
        };
        let most = match rounds_down || !high.is_negative() {
            true => (&high.next() * if high.is_negative() { &small } else { &large }).previous(),
            false => &high * &small,
        };
        let bounds = (least, most);
        keep(store, x, &if a.is_positive() { bounds } else { mirrored(&bounds) })?;
    }

    // A divisor that is larger than the dividend gives 0, or -1 when rounding down.
    let most_times = magnitudes(&(low.clone(), high.clone())).1;
    let times = if rounds_down { low.max((-&high).previous()) } else { magnitudes(&(low, high)).0 };
    if times.is_positive() {
        let largest = magnitudes(&store.bounds(x)).1.quotient(&times);
        store.keep_between(y, &-&largest, &largest)?;
    }
    let too_small = magnitudes(&store.bounds(x)).0.quotient(&most_times.next());
    store.remove_from_ends(y, &-&too_small, &too_small)?;
    trim_divisor(store, function)
}

pub fn remainder(store: &mut Store, function: &Function) -> Step {
    let Function { operation, x, y, result: z, .. } = *function;
    let (dividend, divisor) = (store.bounds(x), store.bounds(y));
    if operation == Operation::Modulo {
        let (mut low, mut high) =
            (divisor.0.next().min(Int::ZERO), divisor.1.previous().max(Int::ZERO));
        if !dividend.0.is_negative() {
            high = high.min(dividend.1.clone());
        }
        if !dividend.1.is_positive() {
            low = low.max(dividend.0.clone());
        }
        store.keep_between(z, &low, &high)?;
        match store.bounds(z) {
            (low, _) if low.is_positive() => store.keep_at_least(y, &low.next())?,
            (_, high) if high.is_negative() => store.keep_at_most(y, &high.previous())?,
            _ => {}
        }
    } else {
        let most = magnitudes(&divisor).1.previous();
        let low = dividend.0.clone().max(-&most).min(Int::ZERO);
        store.keep_between(z, &low, &dividend.1.clone().min(most).max(Int::ZERO))?;
        match store.bounds(z) {
            (low, _) if low.is_positive() => store.keep_at_least(x, &low)?,
            (_, high) if high.is_negative() => store.keep_at_most(x, &high)?,
            _ => {}
        }
    }
    let Some(divisor) = store.value(y) else { return trim_divisor(store, function) };
    let ((low, high), allowed) = (store.bounds(x), store.bounds(z));
    let least = first_with_remainder(operation, low, &divisor, &allowed);
    let most = first_with_remainder(operation, -&high, &-&divisor, &mirrored(&allowed));
    store.keep_between(x, &least, &-&most)
}

/// A lower bound on the numbers from `start` on whose remainder lies within `allowed`.
fn first_with_remainder(operation: Operation, start: Int, divisor: &Int, allowed: &Bounds) -> Int {
    if !start.is_finite() {
        return start;
    }
    let is_modulo = operation == Operation::Modulo;
    let rest = if is_modulo { start.modulo(divisor) } else { start.remainder(divisor) };
    let next = match &(&start - &rest) + &allowed.0 {
        in_this_period if rest < allowed.0 => in_this_period,
        in_this_period if rest > allowed.1 => &in_this_period + &divisor.abs(),
        _ => return start,
    };
    // Remainders toward zero start a new pattern there.
    if is_modulo || !start.is_negative() { next } else { next.min(Int::ZERO) }
}

/// A power of a base from 0 with an exponent from 0, or `None` if it is infinite or too large.
fn bounded_power(base: &Int, exponent: &Int) -> Option<Int> {
    if *base <= Int::ONE || exponent.is_zero() {
        return Some(if exponent.is_zero() { Int::ONE } else { base.clone() });
    }
    let exponent = usize::try_from(exponent.small()?).ok()?;
    let fits = base.is_finite() && exponent.saturating_mul(base.bit_length()) <= MAX_BOUND_BITS;
    fits.then(|| base.power(exponent))
}

pub fn power(store: &mut Store, function: &Function) -> Step<Outcome> {
    let Function { x, y, result: z, .. } = *function;
    match (store.range(x), store.range(y)) {
        ((1, 1), _) | (_, (0, 0)) => return store.assign(z, &Int::ONE).map(|()| Outcome::Entailed),
        (_, (1, 1)) => return copy(store, x, z),
        (_, (degree, max)) if degree == max && degree > 0 => {
            return fixed_power(store, x, nearest_size(degree), z).map(|()| Outcome::Open);
        }
        _ => {}
    }
    let (small, large) = magnitudes(&store.bounds(x));
    if store.max(y).is_negative() {
        store.keep_range(x, -1, 1)?;
    }
    if small > Int::ONE && (store.is_finite(y) || store.max(z).is_finite()) {
        store.keep_between(y, &Int::ZERO, &magnitudes(&store.bounds(z)).1.floor_log(&small))?;
        if large.is_finite() {
            let just_below = magnitudes(&store.bounds(z)).0.previous();
            store.keep_at_least(y, &just_below.floor_log(&large).next())?;
        }
    }
    let (low, high) = store.bounds(y);
    let most = bounded_power(&large.max(Int::ONE), &high.max(Int::ZERO)).unwrap_or(Int::Sup);
    let least = match store.min(x) {
        base if base.is_negative() => -&most,
        base if base.is_zero() => Int::ZERO,
        _ if !low.is_finite() => Int::Inf,
        base => bounded_power(&base, &low.clone().max(Int::ZERO)).unwrap_or(base),
    };
    store.keep_between(z, &least, &most)?;
    if let Some(degree @ 1..) = low.small() {
        let largest = magnitudes(&store.bounds(z)).1.floor_root(nearest_size(degree));
        store.keep_between(x, &-&largest, &largest)?;
    }
    Ok(Outcome::Open)
}

fn fixed_power(store: &mut Store, x: Var, degree: usize, z: Var) -> Step {
    let is_even = degree.is_multiple_of(2);
    let (low, high) = if is_even { magnitudes(&store.bounds(x)) } else { store.bounds(x) };
    let raised = |base: &Int| {
        let power = bounded_power(&base.abs(), &Int::Small(degree as i64))?;
        Some(if base.is_negative() { -&power } else { power })
    };
    let least = raised(&low).unwrap_or(if low.is_negative() { Int::Inf } else { low });
    let most = raised(&high).unwrap_or(if high.is_negative() { high } else { Int::Sup });
    store.keep_between(z, &least, &most)?;
    if !store.contains(z, 0) {
        store.remove(x, 0)?;
    }
    let (low, high) = (store.min(z).ceiling_root(degree), store.max(z).floor_root(degree));
    if is_even {
        store.keep_between(x, &-&high, &high)?;
        let remove =
            if store.is_fixed(z) { Store::remove_between } else { Store::remove_from_ends };
        remove(store, x, &(-&low).next(), &low.previous())
    } else {
        store.keep_between(x, &low, &high)
    }
}

pub fn extreme(store: &mut Store, function: &Function) -> Step<Outcome> {
    let Function { operation, x, y, result: z, .. } = *function;
    if x == y {
        return copy(store, x, z);
    }
    let is_maximum = operation == Operation::Maximum;
    for (this, other) in [(x, y), (y, x)] {
        let (lower, upper) = if is_maximum { (this, z) } else { (z, this) };
        precede(store, lower, &Int::ZERO, upper)?;
        if store.max(lower) < store.min(upper) {
            return copy(store, other, z);
        }
    }
    match is_maximum {
        true => store.keep_at_most(z, &store.max(x).max(store.max(y)))?,
        false => store.keep_at_least(z, &store.min(x).min(store.min(y)))?,
    }
    Ok(Outcome::Open)
}

pub fn absolute(store: &mut Store, x: Var, z: Var) -> Step<Outcome> {
    let outcome =
        |store: &Store| if store.is_fixed(z) { Outcome::Entailed } else { Outcome::Stable };
    if store.is_compact(x) {
        let (min, max) = store.range(x);
        let either_sign = |of: Var| {
            move |store: &Store, start: i64| {
                store.window(of, start) | store.window(of, -start - 63).reverse_bits()
            }
        };
        store.keep_range(z, min.max(-max).max(0), max.max(-min))?;
        store.keep_bits(z, either_sign(x))?;
        store.keep_bits(x, either_sign(z))?;
        return Ok(outcome(store));
    }
    let values = store.domain(x);
    let naturals = Domain::interval(Int::ZERO, Int::Sup);
    store.restrict(z, &values.union(&values.negated()).intersection(&naturals))?;
    let sizes = store.domain(z);
    store.restrict(x, &sizes.union(&sizes.negated()))?;
    Ok(outcome(store))
}
