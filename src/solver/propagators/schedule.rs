//! Tasks that share a resource.
//!
//! Both propagators look at the time that a task covers wherever it starts, and keep the other
//! tasks out of it.

use super::Outcome;
use crate::solver::{Int, Step, Store, Var, require};

/// A task that holds `usage` of a resource from `start` until just before `end`.
/// Another constraint must say that `start + duration = end`.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub start: Var,
    pub duration: Var,
    pub end: Var,
    pub usage: Var,
}

pub fn serialized(store: &mut Store, tasks: &[(Var, Int)]) -> Step<Outcome> {
    for (at, (start, duration)) in tasks.iter().enumerate() {
        let (earliest, latest) = store.bounds(*start);
        let last_covered = (&earliest + duration).previous();
        for (_, (other, length)) in tasks.iter().enumerate().filter(|(other, _)| *other != at) {
            store.remove_from_ends(*other, &(&latest - length).next(), &last_covered)?;
        }
    }
    Ok(Outcome::Open)
}

pub fn cumulative(store: &mut Store, tasks: &[Task], limit: &Int) -> Step<Outcome> {
    // What each task is sure to use, from when and until when.
    let cores: Vec<_> = tasks
        .iter()
        .map(|task| (store.min(task.usage), store.max(task.start), store.min(task.end)))
        .collect();
    let mut changes = Vec::new();
    for (usage, from, until) in cores.iter().filter(|(_, from, until)| from < until) {
        changes.extend([(from, usage.clone()), (until, -usage)]);
    }
    changes.sort_unstable();
    let mut load = Int::ZERO;
    for pair in changes.windows(2) {
        let (from, until) = (pair[0].0, pair[1].0);
        load = &load + &pair[0].1;
        if from == until {
            continue;
        }
        let spare = limit - &load;
        require(!spare.is_negative())?;
        for (task, (usage, core_from, core_until)) in tasks.iter().zip(&cores) {
            if core_from <= from && until <= core_until {
                store.keep_at_most(task.usage, &(usage + &spare))?;
            } else if *usage > spare {
                let first_clash = (from - &store.min(task.duration)).next();
                store.remove_from_ends(task.start, &first_clash, &until.previous())?;
            }
        }
    }
    tasks.iter().try_for_each(|task| store.keep_at_most(task.usage, limit))?;
    Ok(Outcome::Open)
}
