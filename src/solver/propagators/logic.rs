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
        let ranges = vars.map(|var| store.range(var));
        let (mut rows, mut supported) = (0, [0_u8; 3]);
        for p in ranges[0].0..=ranges[0].1 {
            for q in ranges[1].0..=ranges[1].1 {
                let row = [p, q, self as i64 >> (2 * p + q) & 1];
                if (ranges[2].0..=ranges[2].1).contains(&row[2]) && (p == q || vars[0] != vars[1]) {
                    rows += 1;
                    (0..3).for_each(|at| supported[at] |= 1 << row[at]);
                }
            }
        }
        require(rows > 0)?;
        let mut combinations = 1;
        for (var, values) in vars.into_iter().zip(supported) {
            match values {
                0b11 => combinations *= 2,
                _ => store.decide(var, values == 0b10)?,
            }
        }
        Ok(if rows == combinations { Outcome::Entailed } else { Outcome::Open })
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
