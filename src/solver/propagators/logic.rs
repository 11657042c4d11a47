//! Truth values: connectives, tests on one variable, and comparisons that give an order.

use super::Outcome;
use crate::solver::store::ones;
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

/// What follows for the three variables of a connective. Bit `2n + t` says that variable `n` must be
/// `t`, and this one that nothing is left to check.
const SETTLED: u8 = 1 << 6;

/// Goes through the rows of a truth table that the variables allow. Each digit of `states`, in base
/// 3, is a variable's least value plus its greatest.
const fn verdict(table: u8, mut rows: u8, states: usize) -> u8 {
    // For each variable, a bit for each row in which it is 1.
    let (columns, states) = ([0b1100, 0b1010, table], [states / 9, states / 3 % 3, states % 3]);
    let mut at = 0;
    while at < 3 {
        rows &= [!columns[at], u8::MAX, columns[at]][states[at]];
        at += 1;
    }
    let (mut verdict, mut combinations) = (0, 1);
    while at > 0 {
        at -= 1;
        let forced = (rows & columns[at] == 0) as u8 | ((rows & !columns[at] == 0) as u8) << 1;
        if forced == 0 {
            combinations *= 2;
        } else if states[at] == 1 || rows == 0 {
            verdict |= forced << (2 * at);
        }
    }
    // With no variable open, nothing will wake it again.
    if rows.count_ones() == combinations && combinations > 1 { verdict | SETTLED } else { verdict }
}

/// By whether both arguments are one variable, then by the truth table, then by the states.
static VERDICTS: [[[u8; 27]; 16]; 2] = {
    let (mut all, mut at) = ([[[0; 27]; 16]; 2], 0);
    while at < 2 * 16 * 27 {
        let (is_same, table, states) = (at / (16 * 27), at / 27 % 16, at % 27);
        all[is_same][table][states] = verdict(table as u8, [0b1111, 0b1001][is_same], states);
        at += 1;
    }
    all
};

/// A connective's two arguments and its result.
pub struct Gate {
    vars: [Var; 3],
    verdicts: &'static [u8; 27],
}

impl Gate {
    pub(super) fn new(connective: Connective, vars: [Var; 3]) -> Gate {
        Gate { vars, verdicts: &VERDICTS[usize::from(vars[0] == vars[1])][connective as usize] }
    }

    /// Keeps the values that some row of the truth table allows.
    #[inline(always)]
    pub(super) fn propagate(&self, store: &mut Store) -> Step<Outcome> {
        let ranges = self.vars.iter().map(|&var| store.range(var));
        let states = ranges.fold(0, |states, (min, max)| 3 * states + min + max);
        let verdict = self.verdicts[states as usize];
        for bit in ones((verdict & !SETTLED).into()) {
            store.decide(self.vars[bit as usize / 2], bit & 1 == 1)?;
        }
        Ok(match verdict & SETTLED != 0 {
            true => Outcome::Entailed,
            false if self.vars[..2].contains(&self.vars[2]) => Outcome::Open,
            false => Outcome::Stable,
        })
    }
}

#[inline(always)]
pub(super) fn is_value(
    store: &mut Store,
    x: Var,
    value: i64,
    is_equal: bool,
    truth: Var,
) -> Step<Outcome> {
    match store.truth(truth) {
        Some(holds) if holds == is_equal => store.keep_range(x, value, value)?,
        Some(_) => store.remove(x, value)?,
        None if !store.contains(x, value) => store.fix_thin(truth, (!is_equal).into()),
        None if store.is_single(x) => store.fix_thin(truth, is_equal.into()),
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
