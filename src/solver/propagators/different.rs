//! Constraints on how often values occur: disequalities, distinct groups, circuits and counts.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Outcome;
use super::flow::{Assignment, Graph};
use crate::solver::agenda::{ConstraintId, flag};
use crate::solver::store::ones;
use crate::solver::{Constraint, Domain, Int, Step, Store, Var, require};

/// Takes the value of a newly fixed variable out of those that must differ from it.
#[inline(always)]
pub fn exclude_value(store: &mut Store, constraints: &[Constraint], var: Var) -> Step {
    let watchers = &store.watchers[var.index()];
    let (has_apart, groups) = (!watchers.apart.is_empty(), watchers.groups.len());
    if has_apart {
        exclude_from_neighbours(store, var)?;
    }
    for at in 0..groups {
        let (id, position) = store.watchers[var.index()].groups[at];
        exclude_from_group(store, constraints[id as usize].group(), position as usize)?;
    }
    Ok(())
}

#[inline(never)]
fn exclude_from_neighbours(store: &mut Store, var: Var) -> Step {
    // Lent out while the store changes, which never touches this list.
    let apart = std::mem::take(&mut store.watchers[var.index()].apart);
    let step = match store.range(var) {
        (value, max) if value == max => apart.iter().try_for_each(|it| store.exclude(it, value)),
        _ => apart.iter().try_for_each(|it| {
            ones(it.offsets.into()).try_for_each(|n| keep_apart(store, it.other, var, it.least + n))
        }),
    };
    store.watchers[var.index()].apart = apart;
    step
}

/// Does the same for a new constraint, whose variables may have been fixed long ago.
pub fn exclude_known_values(store: &mut Store, constraint: &Constraint) -> Step {
    let mut step = Ok(());
    constraint.disequalities(|x, y, offset| {
        step = step
            .and_then(|()| keep_apart(store, x, y, offset))
            .and_then(|()| keep_apart(store, y, x, -offset));
    });
    let group = constraint.group();
    for (at, &var) in group.iter().enumerate() {
        if store.is_fixed(var) {
            exclude_from_group(store, group, at)?;
        }
    }
    step
}

fn keep_apart(store: &mut Store, x: Var, y: Var, offset: i64) -> Step {
    store.value(y).map_or(Ok(()), |value| store.remove_int(x, &(&value + &Int::Small(offset))))
}

#[inline(never)]
fn exclude_from_group(store: &mut Store, group: &[Var], position: usize) -> Step {
    let (value, max) = store.range(group[position]);
    if value != max || group.len() > 64 {
        return exclude_one_by_one(store, group, position);
    }
    // Which of them have the value cannot be predicted, so they are first found with no branch.
    let holders = group.iter().rfold(0, |all, &var| 2 * all + store.might_hold(var, value));
    ones(holders & !(1 << position)).try_for_each(|at| store.remove(group[at as usize], value))
}

#[inline(never)]
fn exclude_one_by_one(store: &mut Store, group: &[Var], position: usize) -> Step {
    let value = store.min(group[position]);
    let mut others = group[..position].iter().chain(&group[position + 1..]);
    others.try_for_each(|&other| store.remove_int(other, &value))
}

/// Once one of the two is fixed, the other loses the values near it.
pub fn far_apart(store: &mut Store, x: Var, y: Var, distance: i64) -> Step<Outcome> {
    require(x != y)?;
    let reach = Int::Small(distance - 1);
    for (known, other) in [(x, y), (y, x)] {
        if let Some(value) = store.value(known) {
            store.remove_between(other, &(&value - &reach), &(&value + &reach))?;
            return Ok(Outcome::Entailed);
        }
    }
    Ok(Outcome::Stable)
}

/// Removes each value that no matching of variables to different values uses.
///
/// A variable with as many values as there are variables can always be placed last, so it stays
/// out of the matching and only loses the values that the others cannot do without.
pub fn all_distinct(store: &mut Store, vars: &[Var]) -> Step<Outcome> {
    let open: Vec<Var> = vars.iter().copied().filter(|&var| !store.is_fixed(var)).collect();
    let plenty = Int::Small(open.len() as i64);
    let (tight, loose): (Vec<Var>, Vec<Var>) =
        open.iter().partition(|&&var| store.is_small(var) && store.size(var) < plenty);
    if tight.len() < 2 {
        return Ok(Outcome::Stable);
    }
    let mut values = IndexSet::<i64, FxBuildHasher>::default();
    let mut options = Graph::new();
    for &var in &tight {
        options.add_node(store.values(var).map(|value| values.insert_full(value).0));
    }
    let assignment = Assignment::find(&options, &vec![(0, 1); values.len()])?;
    for (at, &var) in tight.iter().enumerate() {
        for &value in options.successors(at).iter().filter(|&&value| !assignment.allows(at, value))
        {
            store.remove(var, values[value])?;
        }
    }
    for value in assignment.vital_values() {
        loose.iter().try_for_each(|&var| store.remove(var, values[value]))?;
    }
    Ok(Outcome::Stable)
}

/// The successors are distinct, and every node can still reach every other.
pub fn circuit(store: &mut Store, successors: &[Var]) -> Step<Outcome> {
    let events = store.events;
    for (node, &successor) in (1..).zip(successors) {
        store.keep_range(successor, 1, successors.len() as i64)?;
        if successors.len() > 1 {
            store.remove(successor, node)?;
        }
    }
    if store.events != events {
        return Ok(Outcome::Open);
    }
    all_distinct(store, successors)?;
    let mut graph = Graph::new();
    for &successor in successors {
        graph.add_node(store.values(successor).map(|node| node as usize - 1));
    }
    require(graph.components().windows(2).all(|pair| pair[0] == pair[1]))?;
    Ok(Outcome::Open)
}

/// Each count lies between the variables that have its key and those that may have it.
pub fn cardinality(
    store: &mut Store,
    id: ConstraintId,
    vars: &[Var],
    counts: &[(Int, Var)],
    is_thorough: bool,
) -> Step<Outcome> {
    // Domains only shrink, so this is needed once.
    if !store.has_flag(id, flag::BEGUN) {
        store.set_flag(id, flag::BEGUN);
        let keys: Domain = counts.iter().map(|(key, _)| key.clone()).collect();
        vars.iter().try_for_each(|&var| store.restrict(var, &keys))?;
    }
    let mut options = Graph::new();
    let mut tallies = vec![(0, 0); counts.len()];
    for (at, &var) in vars.iter().enumerate() {
        options.add_node((0..counts.len()).filter(|&key| store.contains_int(var, &counts[key].0)));
        for &key in options.successors(at) {
            tallies[key].0 += i64::from(store.is_fixed(var));
            tallies[key].1 += 1;
        }
    }
    let (mut quotas, events) = (Vec::with_capacity(counts.len()), store.events);
    for ((key, count), (sure, possible)) in counts.iter().zip(tallies) {
        store.keep_range(*count, sure, possible)?;
        let (min, max) = store.range(*count);
        quotas.push((min as usize, max as usize));
        if sure < possible && (max == sure || min == possible) {
            for &var in vars {
                match store.is_fixed(var) || !store.contains_int(var, key) {
                    true => {}
                    false if max == sure => store.remove_int(var, key)?,
                    false => store.assign(var, key)?,
                }
            }
        }
    }
    if store.events != events {
        return Ok(Outcome::Open);
    } else if vars.iter().all(|&var| store.is_fixed(var)) {
        return Ok(Outcome::Entailed);
    }
    // The counts add up to the number of variables.
    let total = vars.len() as i64;
    let (least, most) = quotas.iter().fold((0, 0), |sum, quota| (sum.0 + quota.0, sum.1 + quota.1));
    for ((_, count), &(min, max)) in counts.iter().zip(&quotas) {
        store.keep_range(*count, total - (most - max) as i64, total - (least - min) as i64)?;
    }
    if is_thorough {
        let assignment = Assignment::find(&options, &quotas)?;
        for (at, &var) in vars.iter().enumerate() {
            for &key in options.successors(at).iter().filter(|&&key| !assignment.allows(at, key)) {
                store.remove_int(var, &counts[key].0)?;
            }
        }
    }
    Ok(Outcome::Open)
}
