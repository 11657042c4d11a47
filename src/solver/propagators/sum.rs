//! The rules of [`linear`](super::linear) on machine words, for sums that cannot overflow.

use std::hint::select_unpredictable;

use dashu_base::Gcd;

use super::{Linear, Outcome, Relation};
use crate::solver::agenda::ConstraintId;
use crate::solver::{Step, Store, Var, require};

/// A variable times `size`, or times `-size`.
struct Term {
    var: Var,
    is_negative: bool,
    size: i64,
}

/// `UNITS` says that every size is 1, which saves multiplying and dividing.
impl Term {
    /// Its least value, and how far its greatest is above that.
    #[inline(always)]
    fn least_and_width<const UNITS: bool>(&self, store: &Store) -> (i64, i64) {
        let (size, (min, max)) = (if UNITS { 1 } else { self.size }, store.range(self.var));
        (size * select_unpredictable(self.is_negative, -max, min), size * (max - min))
    }

    /// Keeps it within `rise` of its least value and within `fall` of its greatest, one of which is
    /// less than its width. Gives its new width.
    #[inline(always)]
    fn shrink<const UNITS: bool>(&self, store: &mut Store, rise: i64, fall: i64) -> Step<i64> {
        let (min, max) = store.range(self.var);
        let steps = |room: i64| match UNITS || self.size == 1 {
            true => room,
            false if room >= self.size * (max - min) => max - min,
            false => room / self.size,
        };
        let (up, down) = select_unpredictable(self.is_negative, (fall, rise), (rise, fall));
        store.cut_ends(self.var, max - steps(down), min + steps(up))?;
        Ok(self.least_and_width::<UNITS>(store).1)
    }

    /// The value of its variable that makes it `total`.
    fn value_for(&self, total: i64) -> Option<i64> {
        let total = if self.is_negative { -total } else { total };
        if self.size == 1 {
            Some(total)
        } else {
            (total % self.size == 0).then(|| total / self.size)
        }
    }
}

/// What one pass over the terms finds.
struct Survey<'a> {
    /// How far the constant is above the sum's least value, and below its greatest.
    rise: i64,
    fall: i64,
    widest: i64,
    /// How many terms are not fixed.
    open: usize,
    terms: &'a [Term],
}

#[inline(always)]
fn survey<'a, const UNITS: bool>(terms: &'a [Term], constant: i64, store: &Store) -> Survey<'a> {
    let (mut rise, mut total, mut widest, mut open) = (constant, 0, 0, 0);
    for term in terms {
        let (least, width) = term.least_and_width::<UNITS>(store);
        (rise, total, widest) = (rise - least, total + width, widest.max(width));
        open += usize::from(width != 0);
    }
    Survey { rise, fall: total - rise, widest, open, terms }
}

impl<'a> Survey<'a> {
    /// The last two terms that are not fixed, the later one first.
    #[inline(always)]
    fn last(&self, store: &Store) -> [&'a Term; 2] {
        self.terms.iter().fold([&self.terms[0]; 2], |[later, earlier], term| {
            let is_open = !store.is_single(term.var);
            [
                select_unpredictable(is_open, term, later),
                select_unpredictable(is_open, later, earlier),
            ]
        })
    }

    /// What some terms must make up, if they are all that are not fixed.
    #[inline(always)]
    fn rest<const UNITS: bool>(&self, open: &[&Term], store: &Store) -> i64 {
        self.rise + open.iter().map(|term| term.least_and_width::<UNITS>(store).0).sum::<i64>()
    }
}

type Rule = fn(&Sum, &mut Store, ConstraintId) -> Step<Outcome>;

/// A linear constraint that is *light*: no sum of its terms comes near the limit of a word.
pub struct Sum {
    terms: Box<[Term]>,
    constant: i64,
    rule: Rule,
}

/// For a number of terms that is not fixed.
const ANY: usize = 0;

impl Sum {
    /// Domains only shrink, so a constraint stays light once it is.
    pub(super) fn is_light(linear: &Linear, store: &Store) -> bool {
        let reach = linear.summands.iter().try_fold(0_i64, |reach, summand| {
            let (min, max) = store.range(summand.var);
            let size = summand.coefficient.small()?.checked_abs()?;
            reach.checked_add(size.checked_mul(max.max(-min).max(1))?)
        });
        [reach, linear.constant.abs().small()].iter().all(|v| v.is_some_and(|v| v < 1 << 60))
    }

    /// The same as a constraint that is light.
    pub(super) fn of(linear: &Linear) -> Sum {
        let terms = Box::from_iter(linear.summands.iter().map(|summand| {
            let factor = summand.coefficient.small().unwrap_or_default();
            Term { var: summand.var, is_negative: factor < 0, size: factor.abs() }
        }));
        // The commonest shapes have code of their own, with no loop over the terms.
        let rule = match (linear.relation, terms.iter().all(|term| term.size == 1), terms.len()) {
            (Relation::Equal, true, 2) => equal::<true, 2>,
            (Relation::Equal, true, 3) => equal::<true, 3>,
            (Relation::Equal, true, 4) => equal::<true, 4>,
            (Relation::Equal, true, _) => equal::<true, ANY>,
            (Relation::Equal, false, 3) => equal::<false, 3>,
            (Relation::Equal, false, _) => equal::<false, ANY>,
            (Relation::AtMost, true, 2) => at_most::<true, 2>,
            (Relation::AtMost, true, 3) => at_most::<true, 3>,
            (Relation::AtMost, ..) => at_most::<false, ANY>,
            (Relation::Different, ..) => different,
        };
        Sum { terms, constant: linear.constant.small().unwrap_or_default(), rule }
    }

    #[inline(always)]
    fn terms<const COUNT: usize>(&self) -> &[Term] {
        if COUNT == ANY { &self.terms } else { &self.terms[..COUNT] }
    }

    #[inline(always)]
    pub(super) fn propagate(&self, store: &mut Store, id: ConstraintId) -> Step<Outcome> {
        (self.rule)(self, store, id)
    }

    /// Whether the sum is in this relation to its constant, if the domains settle that.
    pub(super) fn truth(&self, relation: Relation, store: &Store) -> Option<bool> {
        let found = survey::<false>(&self.terms, self.constant, store);
        if relation == Relation::AtMost {
            return (found.fall <= 0 || found.rise < 0).then_some(found.rise >= 0);
        }
        let can_be_equal = found.rise.min(found.fall) >= 0
            && match (found.open, found.last(store)) {
                (1, [x, _]) => {
                    let value = x.value_for(found.rest::<false>(&[x], store));
                    value.is_some_and(|value| store.contains(x.var, value))
                }
                (2, [x, y]) if (x.size, y.size, x.is_negative) == (1, 1, !y.is_negative) => {
                    let (x, y) = if x.is_negative { (y, x) } else { (x, y) };
                    store.can_meet_small(x.var, y.var, found.rest::<true>(&[x, y], store))
                }
                _ => true,
            };
        (!can_be_equal || found.open == 0).then_some(can_be_equal == (relation == Relation::Equal))
    }
}

fn at_most<const UNITS: bool, const COUNT: usize>(
    sum: &Sum,
    store: &mut Store,
    _: ConstraintId,
) -> Step<Outcome> {
    let terms = sum.terms::<COUNT>();
    let Survey { rise, mut fall, widest, .. } = survey::<UNITS>(terms, sum.constant, store);
    require(rise >= 0)?;
    if widest > rise {
        for term in terms {
            let width = term.least_and_width::<UNITS>(store).1;
            if width > rise {
                fall -= width - term.shrink::<UNITS>(store, rise, width)?;
            }
        }
    }
    Ok(if fall <= 0 { Outcome::Entailed } else { Outcome::Stable })
}

fn equal<const UNITS: bool, const COUNT: usize>(
    sum: &Sum,
    store: &mut Store,
    id: ConstraintId,
) -> Step<Outcome> {
    let terms = sum.terms::<COUNT>();
    let found = survey::<UNITS>(terms, sum.constant, store);
    let Survey { rise, fall, widest, open, .. } = found;
    let room = rise.min(fall);
    require(room >= 0)?;
    if open == 0 {
        return Ok(Outcome::Stable);
    } else if open <= 2 {
        let [y, x] = found.last(store);
        if open == 1 {
            return y.shrink::<UNITS>(store, rise, fall).map(|_| Outcome::Stable);
        } else if UNITS || (x.size, y.size) == (1, 1) {
            let rest = found.rest::<true>(&[x, y], store);
            let offset = select_unpredictable(x.is_negative, -rest, rest);
            return mirrored(store, id, [x.var, y.var], x.is_negative == y.is_negative, offset);
        }
    }
    if widest > room {
        let (mut is_exact, mut left_open) = (true, open);
        for term in terms {
            let width = term.least_and_width::<UNITS>(store).1;
            if width > room {
                let kept = term.shrink::<UNITS>(store, rise, fall)?;
                // A hole or a rounding may take more than the other terms have allowed for.
                is_exact &= kept == rise.min(width) + fall.min(width) - width;
                left_open -= usize::from(kept == 0);
            }
        }
        if !is_exact || (left_open != open && (!UNITS || left_open == 2)) {
            return Ok(Outcome::Open);
        }
    }
    require(UNITS || can_make(terms, rise, store)).map(|()| Outcome::Stable)
}

/// Whether `total` is a multiple of every number that divides the sizes of all open terms.
#[inline]
fn can_make(terms: &[Term], total: i64, store: &Store) -> bool {
    let sizes = terms.iter().filter(|term| !store.is_fixed(term.var)).map(|term| term.size as u64);
    sizes.clone().any(|size| size == 1)
        || sizes
            .reduce(|a, b| a.gcd(b))
            .is_none_or(|divisor| (total as u64).is_multiple_of(divisor))
}

/// `x = y + offset`, or `x = offset - y` if `is_reversed`, which carries holes across too.
#[inline(always)]
pub(super) fn mirrored(
    store: &mut Store,
    id: ConstraintId,
    [x, y]: [Var; 2],
    is_reversed: bool,
    offset: i64,
) -> Step<Outcome> {
    store.mirror_small(x, y, is_reversed, offset)?;
    store.watch_holes(id, &[x, y]);
    if offset == 0 && !is_reversed {
        store.equal.push((x, y));
    }
    Ok(Outcome::Stable)
}

fn different(sum: &Sum, store: &mut Store, _: ConstraintId) -> Step<Outcome> {
    let found = survey::<false>(&sum.terms, sum.constant, store);
    match (found.open, found.last(store)[0]) {
        (0, _) => require(found.rise != 0)?,
        (1, last) if let Some(value) = last.value_for(found.rest::<false>(&[last], store)) => {
            store.remove(last.var, value)?
        }
        (1, _) => {}
        _ => return Ok(Outcome::Stable),
    }
    Ok(Outcome::Entailed)
}
