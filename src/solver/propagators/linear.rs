//! Sums of multiples of variables, compared with a constant.
//!
//! They reason on bounds, until an equation has two variables left with coefficients of 1 or -1:
//! then holes are carried across too. The rules here work on integers of any size, and
//! [`sum`](super::sum) has the same on machine words.

use rustc_hash::FxHashMap;

use super::Outcome;
use crate::solver::agenda::ConstraintId;
use crate::solver::{Int, Step, Store, Var, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Different,
    AtMost,
}

#[derive(Clone, Debug)]
pub struct Summand {
    pub coefficient: Int,
    pub var: Var,
}

/// The sum of the summands stands in `relation` to `constant`.
#[derive(Clone, Debug)]
pub struct Linear {
    pub summands: Vec<Summand>,
    pub relation: Relation,
    pub constant: Int,
    /// `[a, b, c]` if it was stated as `a + b` against `c`, to show it the same way.
    pub written: Option<[Var; 3]>,
}

impl Summand {
    fn bounds(&self, store: &Store) -> (Int, Int) {
        let (min, max) = store.bounds(self.var);
        let (a, b) = (&self.coefficient * &min, &self.coefficient * &max);
        if self.coefficient.is_negative() { (b, a) } else { (a, b) }
    }
}

impl Linear {
    pub fn new(summands: Vec<Summand>, relation: Relation, constant: Int) -> Linear {
        Linear { summands, relation, constant, written: None }
    }

    pub(in crate::solver) fn vars_mut(&mut self) -> impl Iterator<Item = &mut Var> {
        self.summands.iter_mut().map(|summand| &mut summand.var)
    }

    /// Gives the variables of the written form other numbers, and drops it if one has none.
    pub(in crate::solver) fn rename_written(&mut self, renamed: impl Fn(Var) -> Option<Var>) {
        self.written =
            self.written.and_then(|[a, b, c]| Some([renamed(a)?, renamed(b)?, renamed(c)?]));
    }

    pub fn negated(mut self) -> Linear {
        self.relation = match self.relation {
            Relation::Equal => Relation::Different,
            Relation::Different => Relation::Equal,
            Relation::AtMost => {
                self.summands.iter_mut().for_each(|s| s.coefficient = -&s.coefficient);
                self.constant = (-&self.constant).previous();
                Relation::AtMost
            }
        };
        self
    }

    /// `(x, y)` if the sum is `x - y`.
    pub fn as_difference(&self) -> Option<(Var, Var)> {
        let [a, b] = &self.summands[..] else { return None };
        match (a.coefficient.small()?, b.coefficient.small()?) {
            (1, -1) => Some((a.var, b.var)),
            (-1, 1) => Some((b.var, a.var)),
            _ => None,
        }
    }

    /// Moves fixed variables into the constant, joins repeated ones, and divides by the greatest
    /// common divisor. Gives the constraint's truth if that settles it.
    pub fn simplify(&mut self, store: &Store) -> Option<bool> {
        self.join_repeats();
        let mut divisor = Int::ZERO;
        self.summands.retain(|Summand { coefficient, var }| {
            if let Some(value) = store.value(*var) {
                self.constant = &self.constant - &(coefficient * &value);
                return false;
            }
            if divisor != Int::ONE {
                divisor = divisor.gcd(coefficient);
            }
            !coefficient.is_zero()
        });
        if divisor.is_zero() {
            return Some(match self.relation {
                Relation::Equal => self.constant.is_zero(),
                Relation::Different => !self.constant.is_zero(),
                Relation::AtMost => !self.constant.is_negative(),
            });
        }
        if divisor != Int::ONE {
            if self.relation != Relation::AtMost && !self.constant.modulo(&divisor).is_zero() {
                return Some(self.relation == Relation::Different);
            }
            self.summands.iter_mut().for_each(|s| s.coefficient = s.coefficient.quotient(&divisor));
            self.constant = self.constant.floor_quotient(&divisor);
        }
        None
    }

    /// Adds each coefficient to that of the variable's first occurrence, and leaves a zero.
    fn join_repeats(&mut self) {
        let mut firsts = FxHashMap::default();
        for at in 0..self.summands.len() {
            let var = self.summands[at].var;
            let first = match self.summands.len() {
                ..32 => self.summands.iter().position(|s| s.var == var).unwrap_or(at),
                _ => *firsts.entry(var).or_insert(at),
            };
            if first != at {
                let moved = std::mem::replace(&mut self.summands[at].coefficient, Int::ZERO);
                self.summands[first].coefficient = &self.summands[first].coefficient + &moved;
                self.written = None;
            }
        }
    }

    pub(in crate::solver) fn propagate(
        &self,
        store: &mut Store,
        id: ConstraintId,
    ) -> Step<Outcome> {
        match self.relation {
            Relation::Different => self.differ(store),
            Relation::Equal => self.equal(store, id),
            Relation::AtMost => {
                if self.bounds(store).1 <= self.constant {
                    return Ok(Outcome::Entailed);
                }
                self.limit_each(store, &Int::ONE)?;
                Ok(Outcome::Open)
            }
        }
    }

    fn bounds(&self, store: &Store) -> (Int, Int) {
        let bounds = self.summands.iter().map(|summand| summand.bounds(store));
        bounds.fold((Int::ZERO, Int::ZERO), |(low, high), (min, max)| (&low + &min, &high + &max))
    }

    /// The summands that are not fixed, and what they must make up.
    fn remainder<'a>(&'a self, store: &Store) -> (usize, [&'a Summand; 2], Int) {
        let (mut count, mut open, mut rest) = (0, [&self.summands[0]; 2], self.constant.clone());
        for summand in &self.summands {
            if let Some(value) = store.value(summand.var) {
                rest = &rest - &(&summand.coefficient * &value);
            } else {
                open[count.min(1)] = summand;
                count += 1;
            }
        }
        (count, open, rest)
    }

    /// Fails if the open summands can only make multiples of a number that the rest is none of.
    fn check_divisor(&self, store: &Store) -> Step {
        let mut divisor = Int::ZERO;
        for summand in self.summands.iter().filter(|summand| !store.is_fixed(summand.var)) {
            divisor = divisor.gcd(&summand.coefficient);
            if divisor == Int::ONE {
                return Ok(());
            }
        }
        let rest = self.remainder(store).2;
        require(rest.is_zero() || (!divisor.is_zero() && rest.modulo(&divisor).is_zero()))
    }

    fn equal(&self, store: &mut Store, id: ConstraintId) -> Step<Outcome> {
        self.check_divisor(store)?;
        let (count, open, rest) = self.remainder(store);
        if count < 2 {
            if count == 1 {
                store.assign(open[0].var, &rest.quotient(&open[0].coefficient))?;
            }
            return Ok(Outcome::Entailed);
        }
        if count == 2 && open.iter().all(|summand| summand.coefficient.is_unit()) {
            for (to, from) in [(open[0], open[1]), (open[1], open[0])] {
                let (min, max) = from.bounds(store);
                match to.coefficient.is_negative() {
                    true => store.keep_between(to.var, &(&min - &rest), &(&max - &rest))?,
                    false => store.keep_between(to.var, &(&rest - &max), &(&rest - &min))?,
                }
            }
            // A hole may have taken more from the second than the first allowed for.
            let ((low, high), (min, max)) = (open[0].bounds(store), open[1].bounds(store));
            if low != &rest - &max || high != &rest - &min {
                return Ok(Outcome::Open);
            }
            return equal_pair(store, id, open, &rest);
        }
        self.limit_each(store, &Int::ONE)?;
        self.limit_each(store, &Int::MINUS_ONE)?;
        Ok(Outcome::Open)
    }

    /// Narrows each variable so that `sign` times the sum is at most `sign` times the constant.
    fn limit_each(&self, store: &mut Store, sign: &Int) -> Step {
        let least = |store: &Store, summand: &Summand| {
            let (min, max) = summand.bounds(store);
            if sign.is_negative() { -&max } else { min }
        };
        let (mut room, mut unbounded) = (sign * &self.constant, None);
        for (at, summand) in self.summands.iter().enumerate() {
            match least(store, summand) {
                Int::Inf if unbounded.is_some() => return Ok(()),
                Int::Inf => unbounded = Some(at),
                least => room = &room - &least,
            }
        }
        let limited = unbounded.map_or(&self.summands[..], |at| &self.summands[at..=at]);
        limited.iter().try_for_each(|summand| {
            let most =
                if unbounded.is_some() { room.clone() } else { &room + &least(store, summand) };
            let coefficient = sign * &summand.coefficient;
            match coefficient.is_negative() {
                true => store.keep_at_least(summand.var, &most.ceiling_quotient(&coefficient)),
                false => store.keep_at_most(summand.var, &most.floor_quotient(&coefficient)),
            }
        })
    }

    fn differ(&self, store: &mut Store) -> Step<Outcome> {
        match self.remainder(store) {
            (0, _, rest) => require(!rest.is_zero())?,
            (1, [last, _], rest) if rest.modulo(&last.coefficient).is_zero() => {
                store.remove_int(last.var, &rest.quotient(&last.coefficient))?;
            }
            (1, ..) => {}
            _ => return Ok(Outcome::Stable),
        }
        Ok(Outcome::Entailed)
    }

    /// Whether the constraint holds, if the domains settle that.
    fn truth(&self, store: &Store) -> Option<bool> {
        let (low, high) = self.bounds(store);
        if self.relation == Relation::AtMost {
            return (high <= self.constant || low > self.constant).then(|| high <= self.constant);
        }
        let can_be_equal = (&low..=&high).contains(&&self.constant)
            && match self.remainder(store) {
                (1, [x, _], rest) => {
                    rest.modulo(&x.coefficient).is_zero()
                        && store.contains_int(x.var, &rest.quotient(&x.coefficient))
                }
                (2, [x, y], rest)
                    if x.coefficient.is_unit() && x.coefficient == -&y.coefficient =>
                {
                    store.can_meet(x.var, y.var, &(&rest * &x.coefficient))
                }
                _ => true,
            };
        (!can_be_equal || low == high).then_some(can_be_equal == (self.relation == Relation::Equal))
    }
}

/// The last two summands of an equation, whose bounds agree and whose coefficients are 1 or -1, must
/// add up to `rest`.
fn equal_pair(
    store: &mut Store,
    id: ConstraintId,
    [a, b]: [&Summand; 2],
    rest: &Int,
) -> Step<Outcome> {
    store.watch_holes(id, &[a.var, b.var]);
    let is_reversed = a.coefficient == b.coefficient;
    if store.has_holes(a.var) || store.has_holes(b.var) {
        store.mirror(a.var, b.var, is_reversed, &(rest * &a.coefficient))?;
    }
    if rest.is_zero() && !is_reversed {
        store.equal.push((a.var, b.var));
    }
    Ok(Outcome::Stable)
}

/// `sides` holds a constraint and its negation, and `truth` says which of them is in force.
pub fn reified(
    store: &mut Store,
    id: ConstraintId,
    sides: &[Linear; 2],
    truth: Var,
) -> Step<Outcome> {
    if let Some(holds) = store.truth(truth) {
        return sides[usize::from(!holds)].propagate(store, id);
    }
    let Some(holds) = sides[0].truth(store) else { return Ok(Outcome::Stable) };
    store.decide(truth, holds)?;
    Ok(Outcome::Entailed)
}
