//! Truth values: connectives, tests on one variable, and comparisons that give an order.

use super::Outcome;
use crate::solver::{Domain, Int, Step, Store, Var, require};

/// A function of two truth values. Bit `2p + q` of the number is its result for `p` and `q`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And = 0b1000,
    Or = 0b1110,
    Xor = 0b0110,
    Implies = 0b1011,
    Equivalent = 0b1001,
}

impl Connective {
    /// Keeps the values that some row of the truth table allows.
    pub(in crate::solver) fn propagate(self, store: &mut Store, vars: [Var; 3]) -> Step<Outcome> {
        // For each variable, a bit for each row in which it is 1.
        let columns = [0b1100, 0b1010, self as u8];
        let mut rows: u8 = if vars[0] == vars[1] { 0b1001 } else { 0b1111 };
        for (var, ones) in vars.into_iter().zip(columns) {
            rows &= store.truth(var).map_or(0b1111, |holds| if holds { ones } else { !ones });
        }
        require(rows != 0)?;
        let mut combinations = 1;
        for (var, ones) in vars.into_iter().zip(columns) {
            match (rows & ones != 0, rows & !ones != 0) {
                (true, true) => combinations *= 2,
                (holds, _) => store.decide(var, holds)?,
            }
        }
        Ok(match rows.count_ones() == combinations {
            true => Outcome::Entailed,
            false if vars[..2].contains(&vars[2]) => Outcome::Open,
            false => Outcome::Stable,
        })
    }
}

#[inline]
pub fn is_value(
    store: &mut Store,
    x: Var,
    value: i64,
    is_equal: bool,
    truth: Var,
) -> Step<Outcome> {
    match store.truth(truth) {
        Some(holds) if holds == is_equal => store.keep_range(x, value, value)?,
        Some(_) => store.remove(x, value)?,
        None if !store.contains(x, value) => store.decide(truth, !is_equal)?,
        None if store.is_fixed(x) => store.decide(truth, is_equal)?,
        None => return Ok(Outcome::Stable),
    }
    Ok(Outcome::Entailed)
}

pub fn member(store: &mut Store, x: Var, domain: &Domain, truth: Var) -> Step<Outcome> {
    match store.truth(truth) {
        Some(true) => store.restrict(x, domain)?,
        Some(false) => store.restrict(x, &domain.complement())?,
        None => {
            let own = store.domain(x);
            let common = own.intersection(domain);
            if !common.is_empty() && common != own {
                return Ok(Outcome::Stable);
            }
            store.decide(truth, !common.is_empty())?;
        }
    }
    Ok(Outcome::Entailed)
}

/// Narrows the bounds so that `x + gap` can be at most `y`, and tells whether it must be.
pub(super) fn precede(store: &mut Store, x: Var, gap: &Int, y: Var) -> Step<bool> {
    if x == y {
        return require(!gap.is_positive()).map(|()| true);
    }
    store.keep_at_most(x, &(&store.max(y) - gap))?;
    store.keep_at_least(y, &(&store.min(x) + gap))?;
    Ok(&store.max(x) + gap <= store.min(y))
}

pub fn compare(store: &mut Store, order: Var, x: Var, y: Var) -> Step<Outcome> {
    if x == y || (store.is_fixed(x) && store.value(x) == store.value(y)) {
        store.assign(order, &Int::ZERO)?;
    } else if store.max(x) < store.min(y) {
        store.assign(order, &Int::MINUS_ONE)?;
    } else if store.min(x) > store.max(y) {
        store.assign(order, &Int::ONE)?;
    } else {
        match store.range(order) {
            (-1, -1) => drop(precede(store, x, &Int::ONE, y)?),
            (1, 1) => drop(precede(store, y, &Int::ONE, x)?),
            (0, 0) => store.equate(x, y)?,
            _ => {}
        }
        return Ok(Outcome::Open);
    }
    Ok(Outcome::Entailed)
}

/// The first two elements that may differ must be in order.
pub fn lexical(store: &mut Store, xs: &[Var], ys: &[Var]) -> Step<Outcome> {
    let may_differ = |&(&x, &y): &(&Var, &Var)| {
        x != y && (!store.is_fixed(x) || store.value(x) != store.value(y))
    };
    let Some((&x, &y)) = xs.iter().zip(ys).find(may_differ) else { return Ok(Outcome::Entailed) };
    precede(store, x, &Int::ZERO, y)?;
    Ok(if store.max(x) < store.min(y) { Outcome::Entailed } else { Outcome::Open })
}
