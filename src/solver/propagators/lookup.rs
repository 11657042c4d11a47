//! Constraints that look a value up: in a list by its index, or among the rows of a table.

use super::Outcome;
use crate::solver::store::ones;
use crate::solver::{Domain, Int, Step, Store, Var};

pub fn element(store: &mut Store, index: Var, list: &[Var], value: Var) -> Step<Outcome> {
    store.keep_range(index, 1, list.len() as i64)?;
    let item_at = |position: i64| list[position as usize - 1];
    let is_compact = |var| store.is_compact(var);
    if is_compact(index) && is_compact(value) && store.values(index).map(item_at).all(is_compact) {
        let meets = |store: &Store, item: Var| match store.range(item) {
            (known, max) if known == max => store.contains(value, known),
            _ => store.can_meet_small(item, value, 0),
        };
        store.keep_bits(index, |store, start| {
            let possible = ones(store.window(index, start));
            possible.filter(|&at| meets(store, item_at(start + at))).map(|at| 1 << at).sum()
        })?;
        store.keep_bits(value, |store, start| {
            store
                .values(index)
                .fold(0, |bits, position| bits | store.window(item_at(position), start))
        })?;
    } else {
        let mut reachable = Vec::new();
        for position in Vec::from_iter(store.values(index)) {
            let item = item_at(position);
            match store.value(item) {
                Some(known) if store.contains_int(value, &known) => {
                    reachable.push((known.clone(), known))
                }
                None if store.can_meet(item, value, &Int::ZERO) => {
                    reachable.extend_from_slice(store.domain(item).intervals());
                }
                _ => store.remove(index, position)?,
            }
        }
        store.restrict(value, &Domain::from_iter(reachable))?;
    }
    if store.is_fixed(index) {
        let item = list[store.range(index).0 as usize - 1];
        store.equate(item, value)?;
        if store.is_fixed(item) && store.is_fixed(value) {
            return Ok(Outcome::Entailed);
        }
    }
    Ok(Outcome::Open)
}

/// Whether each value of a row is still open to its variable.
fn is_possible(store: &Store, tuple: &[Var], row: &[Int]) -> bool {
    let agrees =
        |at: usize| (0..at).all(|before| tuple[before] != tuple[at] || row[before] == row[at]);
    row.len() == tuple.len()
        && tuple.iter().zip(row).all(|(&var, value)| store.contains_int(var, value))
        && (1..tuple.len()).all(agrees)
}

pub fn table(store: &mut Store, tuple: &[Var], rows: &[Vec<Int>], truth: Var) -> Step<Outcome> {
    let possible: Vec<_> = rows.iter().filter(|row| is_possible(store, tuple, row)).collect();
    if possible.is_empty() || tuple.iter().all(|&var| store.is_fixed(var)) {
        store.decide(truth, !possible.is_empty())?;
        return Ok(Outcome::Entailed);
    }
    let mut open = (0..tuple.len()).filter(|&at| !store.is_fixed(tuple[at]));
    let only_open = open.next().filter(|_| open.next().is_none());
    let column = |at: usize| possible.iter().map(|row| row[at].clone()).collect::<Domain>();
    match (store.truth(truth), only_open) {
        (Some(true), _) => {
            for (at, &var) in tuple.iter().enumerate() {
                if !store.is_fixed(var) {
                    store.restrict(var, &column(at))?;
                }
            }
            // Each value that is left of a pair's open side has its row.
            let is_settled = tuple.len() <= 2 && only_open.is_some();
            Ok(if is_settled { Outcome::Entailed } else { Outcome::Stable })
        }
        (Some(false), Some(at)) => {
            store.restrict(tuple[at], &column(at).complement())?;
            Ok(Outcome::Entailed)
        }
        _ => Ok(Outcome::Stable),
    }
}
