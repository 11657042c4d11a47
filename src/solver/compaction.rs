//! Forgetting finished work, so that a loop which posts and settles constraints needs no more
//! memory as it goes on.
//!
//! Whatever has happened since a checkpoint is taken back, and only its outcome is put in again:
//! the domains, and the variables and constraints that are still open.

use super::agenda::{ConstraintId, flag};
use super::{Constraint, Solver, Step, Var};

/// The least growth in size between two attempts.
pub const LEAST_GROWTH: usize = 1 << 15;

/// For each variable that there was, the one that it has become, unless it is forgotten.
pub type Renaming = Vec<Option<Var>>;

impl Solver {
    /// How many variables, constraints and checkpoints there are.
    pub(super) fn size(&self) -> usize {
        self.store.watchers.len() + self.constraints.len() + self.checkpoints.len()
    }

    #[inline]
    pub fn wants_compaction(&self) -> bool {
        self.size() >= self.compact_at
    }

    /// The oldest checkpoint from `depth` on that the first search since then does not need.
    pub fn past_search(&self, depth: usize) -> usize {
        let first = self.checkpoints.get(depth).map(|checkpoint| checkpoint.searches as usize);
        let needed =
            first.and_then(|first| self.searches.get(first)?.as_ref()?.newest_checkpoint());
        needed.map_or(depth, |needed| depth.max(needed + 1))
    }

    /// Makes the checkpoint at `depth` the newest, and forgets what has been finished since.
    /// Gives `None`, and changes nothing, if too little would be gained.
    #[cold]
    pub fn compact(&mut self, depth: usize) -> Step<Option<Renaming>> {
        self.compact_at = 2 * self.size() + LEAST_GROWTH;
        let Some(checkpoint) = self.checkpoints.get(depth) else { return Ok(None) };
        let (old_vars, old_constraints) = (checkpoint.store.slots as usize, checkpoint.constraints);
        let (is_kept, open) = self.find_open(old_vars, old_constraints);
        let kept =
            Vec::from_iter((0..is_kept.len()).filter(|&at| is_kept[at]).map(Var::from_index));
        if 4 * (kept.len() + old_constraints as usize + open.len()) > self.size() {
            return Ok(None);
        }

        let store = &self.store;
        let describe = |&var: &Var| (var, store.is_named(var), store.root(var), store.domain(var));
        let vars = Vec::from_iter(kept.iter().map(describe));
        let retired =
            Vec::from_iter((0..old_constraints).filter(|&id| store.has_flag(id, flag::RETIRED)));
        let open = Vec::from_iter(open.into_iter().map(|id| self.constraint(id).clone()));
        self.restore(depth);
        self.checkpoint();

        let mut renaming = vec![None; is_kept.len()];
        for (var, is_named, _, domain) in &vars {
            let renamed = match (var.index() < old_vars, is_named) {
                (true, _) => *var,
                (false, true) => self.store.new_named_var(),
                (false, false) => self.store.new_var(),
            };
            renaming[var.index()] = Some(renamed);
            self.store.restrict(renamed, domain)?;
        }
        let renamed = |var: Var| renaming[var.index()].expect("what is in use is kept");
        for &(var, _, root, _) in &vars {
            let (gone, root) = (self.store.root(renamed(var)), self.store.root(renamed(root)));
            if gone != root {
                self.store.forward(gone, root);
            }
        }
        for id in retired {
            if !self.store.has_flag(id, flag::RETIRED) {
                self.store.set_flag(id, flag::RETIRED);
            }
        }
        for mut constraint in open {
            constraint.visit_vars(|var| *var = renamed(*var));
            let sums = match &mut constraint {
                Constraint::Linear(linear) => std::slice::from_mut(linear),
                Constraint::Reified { sides, .. } => &mut sides[..],
                _ => &mut [],
            };
            sums.iter_mut().for_each(|sum| sum.rename_written(|var| renaming[var.index()]));
            self.install(constraint)?;
        }
        self.propagate()?;
        self.compact_at = 2 * self.size() + LEAST_GROWTH;
        Ok(Some(renaming))
    }

    /// Which variables are old or still in use, and the new constraints that can still fail.
    fn find_open(
        &mut self,
        old_vars: usize,
        first: ConstraintId,
    ) -> (Vec<bool>, Vec<ConstraintId>) {
        let store = &self.store;
        let is_needed = |var: Var| {
            var.index() < old_vars || store.is_named(var) && !store.is_fixed(store.root(var))
        };
        let mut is_kept =
            Vec::from_iter((0..store.watchers.len()).map(Var::from_index).map(is_needed));
        let mut open = Vec::new();
        for (id, constraint) in (first..).zip(&mut self.constraints[first as usize..]) {
            let mut is_settled = true;
            constraint.visit_vars(|var| is_settled &= store.is_fixed(*var));
            if !is_settled && !store.has_flag(id, flag::RETIRED) && !constraint.is_entailed(store) {
                constraint.visit_vars(|var| is_kept[var.index()] = true);
                open.push(id);
            }
        }
        for at in 0..is_kept.len() {
            if is_kept[at] {
                is_kept[store.root(Var::from_index(at)).index()] = true;
            }
        }
        (is_kept, open)
    }
}
