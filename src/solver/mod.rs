//! The finite-domain solver behind `library(clpfd)`. It knows nothing of Prolog's terms.
//!
//! The [`Store`] holds a domain for each variable. A [`Constraint`] has a propagator, which
//! removes values that cannot be part of a solution. A change to a domain wakes the propagators
//! that watch it, and they run until none is left to wake. [`search`] tries the values that
//! remain.
//!
//! Everything is changed in place. [`Solver::checkpoint`] and [`Solver::restore`] take changes
//! back, newest first.

mod agenda;
mod compaction;
mod constraint;
mod domain;
mod int;
mod post;
mod propagation;
mod propagators;
mod search;
mod store;
#[cfg(test)]
mod tests;

pub use agenda::ConstraintId;
pub use constraint::Constraint;
pub use domain::Domain;
pub use int::Int;
pub use propagators::{Connective, Function, Linear, Operation, Relation, Summand, Task};
pub use search::{Branching, Order, Progress, Selection, Strategy};
pub use store::{SMALL, Store, Var};

use agenda::flag;
use propagators::Light;

use crate::host::Alarm;

/// Why the solver cannot go on. Unless it is only suspended, it must be restored to a checkpoint
/// before it is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The constraints have no solution.
    Failed,
    Interrupted,
    /// It has taken the steps that it was given. The same call goes on from there.
    Suspended,
    /// A value would not fit in memory.
    TooLarge,
}

pub type Step<T = ()> = Result<T, Stop>;

/// Fails unless `condition` holds.
#[inline]
pub fn require(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Stop::Failed) }
}

#[derive(PartialEq)]
struct Checkpoint {
    store: store::Mark,
    constraints: u32,
    searches: u32,
}

pub struct Solver {
    pub store: Store,
    /// Stops propagation and search.
    pub alarm: Alarm,
    /// How many more propagators may run before that stops them too.
    pub steps_left: u64,
    /// They are suspended when `steps_left` gets down to this, unless it is 0.
    pub suspends_at: u64,
    /// Pairs of named variables that have become one. The solver's user takes them.
    pub merged: Vec<(Var, Var)>,
    constraints: Vec<Constraint>,
    /// The light form of each constraint that has that flag.
    lights: Vec<Light>,
    checkpoints: Vec<Checkpoint>,
    /// One that is running has been taken out of its place.
    searches: Vec<Option<Box<search::Search>>>,
    /// How many of the store's fixed variables have been taken out of their neighbours.
    excluded: usize,
    /// How many constraints ask for that.
    excluders: usize,
    /// The [size](Solver::size) at which to look for finished work again.
    compact_at: usize,
}

impl Default for Solver {
    fn default() -> Solver {
        let mut store = Store::default();
        let truths = [Int::ZERO, Int::ONE].map(|value| store.constant(&value));
        debug_assert_eq!(truths, [Var::FALSE, Var::TRUE]);
        Solver {
            store,
            alarm: Alarm::default(),
            steps_left: u64::MAX,
            suspends_at: 0,
            merged: Vec::new(),
            constraints: Vec::new(),
            lights: Vec::new(),
            checkpoints: Vec::new(),
            searches: Vec::new(),
            excluded: 0,
            excluders: 0,
            compact_at: compaction::LEAST_GROWTH,
        }
    }
}

impl Solver {
    /// How many checkpoints there are.
    pub fn depth(&self) -> usize {
        self.checkpoints.len()
    }

    /// Notes the present state, in which nothing may be left to propagate.
    #[inline]
    pub fn checkpoint(&mut self) -> usize {
        let checkpoint = self.present();
        self.checkpoints.push(checkpoint);
        self.checkpoints.len() - 1
    }

    #[inline]
    fn present(&mut self) -> Checkpoint {
        Checkpoint {
            store: self.store.mark(),
            constraints: self.constraints.len() as u32,
            searches: self.searches.len() as u32,
        }
    }

    /// Drops the newest checkpoint if nothing has happened since.
    pub fn drop_idle_checkpoint(&mut self) {
        let present = self.present();
        self.checkpoints.pop_if(|newest| *newest == present);
    }

    /// Goes back to the state in which there were `depth` checkpoints.
    #[inline]
    pub fn restore(&mut self, depth: usize) {
        let Some(&Checkpoint { store, constraints, searches }) = self.checkpoints.get(depth) else {
            return;
        };
        self.checkpoints.truncate(depth);
        if self.constraints.len() > constraints as usize {
            for constraint in self.constraints.drain(constraints as usize..).rev() {
                constraint.unlink(&mut self.store);
                self.excluders -= usize::from(constraint.excludes());
            }
            self.lights.truncate(constraints as usize);
        }
        self.store.return_to(store);
        self.store.agenda.flags.truncate(constraints as usize);
        self.searches.truncate(searches as usize);
        self.merged.clear();
        self.excluded = self.store.fixed.len();
    }

    /// The variables that have been narrowed to one value, in order.
    pub fn fixed(&self) -> &[Var] {
        &self.store.fixed
    }

    /// How many of those there were at a checkpoint.
    pub fn fixed_at(&self, depth: usize) -> usize {
        self.checkpoints[depth].store.fixed as usize
    }

    /// Runs the woken propagators, and merges the variables that they find to be equal.
    pub fn propagate(&mut self) -> Step {
        self.run_propagators()?;
        while let Some((x, y)) = self.store.equal.pop() {
            self.merge(x, y)?;
            self.run_propagators()?;
        }
        Ok(())
    }

    pub fn constraint(&self, id: ConstraintId) -> &Constraint {
        &self.constraints[id as usize]
    }

    fn ever_on(&self, var: Var) -> Vec<ConstraintId> {
        let mut ids: Vec<_> = self.store.watchers[var.index()].all().collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// How many constraints a variable has been in, counting those that no longer matter.
    pub fn degree(&self, var: Var) -> usize {
        self.ever_on(var).len()
    }

    fn unretired_on(&self, var: Var) -> Vec<ConstraintId> {
        let mut ids = self.ever_on(var);
        ids.retain(|&id| !self.store.has_flag(id, flag::RETIRED));
        ids
    }

    /// The constraints on a variable that say more than the domains do, oldest first.
    pub fn constraints_on(&self, var: Var) -> Vec<ConstraintId> {
        let mut ids = self.unretired_on(var);
        ids.retain(|&id| !self.constraint(id).is_entailed(&self.store));
        ids
    }

    /// Whether this is the first time that anyone asks, as far as backtracking remembers.
    pub fn is_unreported(&mut self, id: ConstraintId) -> bool {
        let is_first = !self.store.has_flag(id, flag::REPORTED);
        if is_first {
            self.store.set_flag(id, flag::REPORTED);
        }
        is_first
    }

    /// Roughly how much memory is in use.
    pub fn bytes(&self) -> usize {
        let watchers = 2 * size_of::<agenda::Exclusion>();
        self.store.bytes()
            + self.constraints.len() * (size_of::<Constraint>() + watchers)
            + size_of_val(&self.lights[..])
            + size_of_val(&self.checkpoints[..])
    }
}
