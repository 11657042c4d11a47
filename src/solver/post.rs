//! Adding a constraint in the simplest form that it has, and merging two variables.

use super::agenda::{ConstraintId, Event, flag};
use super::store::SMALL;
use super::{Constraint, Int, Linear, Operation, Relation, Solver, Step, Var};
use super::{Summand, propagators, require};

fn small(value: &Int) -> Option<i64> {
    value.small().filter(|value| (-SMALL..=SMALL).contains(value))
}

impl Solver {
    /// Adds a constraint, which takes full effect at the next [`Solver::propagate`].
    pub fn post(&mut self, constraint: Constraint) -> Step {
        match constraint {
            Constraint::Linear(linear) => self.post_linear(linear, Var::TRUE),
            Constraint::Reified { sides, truth } => {
                let [linear, _] = *sides;
                self.post_linear(linear, truth)
            }
            Constraint::Apart { x, y, offset: gap }
            | Constraint::NotAtDistance { x, y, distance: gap }
                if x == y =>
            {
                require(gap != 0)
            }
            Constraint::Function(mut f) if f.operation == Operation::Multiply && f.x == f.y => {
                (f.operation, f.y) = (Operation::Power, self.store.constant(&Int::Small(2)));
                self.install(Constraint::Function(f))
            }
            _ => self.install(constraint),
        }
    }

    /// Adds a linear constraint that holds exactly when `truth` is 1.
    pub fn post_linear(&mut self, mut linear: Linear, truth: Var) -> Step {
        if let Some(holds) = linear.simplify(&self.store) {
            return self.store.decide(truth, holds);
        }
        match self.store.truth(truth) {
            Some(true) => self.impose(linear),
            Some(false) => self.impose(linear.negated()),
            None => self.install(reification(linear, truth)),
        }
    }

    /// Adds a simplified linear constraint that must hold.
    fn impose(&mut self, linear: Linear) -> Step {
        if let [Summand { coefficient, var }] = &linear.summands[..] {
            let value = coefficient * &linear.constant;
            return match linear.relation {
                Relation::Equal => self.store.assign(*var, &value),
                Relation::Different => self.store.remove_int(*var, &value),
                Relation::AtMost if coefficient.is_negative() => {
                    self.store.keep_at_least(*var, &value)
                }
                Relation::AtMost => self.store.keep_at_most(*var, &value),
            };
        }
        match (linear.relation, linear.as_difference(), small(&linear.constant)) {
            (Relation::Equal, Some((x, y)), Some(0)) => self.store.equate(x, y),
            (Relation::Different, Some((x, y)), Some(offset)) => {
                self.install(Constraint::Apart { x, y, offset })
            }
            _ => self.install(Constraint::Linear(linear)),
        }
    }

    pub(super) fn install(&mut self, mut constraint: Constraint) -> Step {
        let (id, store) = (self.constraints.len() as ConstraintId, &mut self.store);
        if self.excluders == 0 {
            self.excluded = store.fixed.len();
        }
        self.excluders += usize::from(constraint.excludes());
        // A variable that is fixed already will not tell its new neighbours.
        let excluded = propagators::exclude_known_values(store, &constraint);
        constraint.link(store, id);
        let event = match &constraint {
            Constraint::Function(function) if function.needs_only_bounds(store) => {
                Some(Event::Bounds)
            }
            _ => constraint.event(),
        };
        let sees_holes = if event == Some(Event::Change) { flag::SEES_HOLES } else { 0 };
        store.agenda.add(constraint.slowness() | sees_holes);
        if let Some(event) = event {
            constraint.visit_vars(|var| store.watch(*var, event, id));
            store.agenda.wake(&[id]);
        }
        self.constraints.push(constraint);
        excluded
    }

    /// Makes two variables one, by posting the constraints on one of them again on the other.
    pub(super) fn merge(&mut self, x: Var, y: Var) -> Step {
        let store = &mut self.store;
        let (x, y) = (store.root(x), store.root(y));
        if x == y {
            return Ok(());
        }
        store.mirror(x, y, false, &Int::ZERO)?;
        if store.is_fixed(x) {
            return Ok(());
        }
        let weight =
            |var: Var| (store.is_named(var), store.watchers[var.index()].all().size_hint());
        let (kept, gone) = if weight(y) > weight(x) { (y, x) } else { (x, y) };
        store.forward(gone, kept);
        if store.is_named(gone) {
            self.merged.push((kept, gone));
        }
        for id in self.unretired_on(gone) {
            self.store.set_flag(id, flag::RETIRED);
            let mut constraint = self.constraint(id).clone();
            constraint.visit_vars(|var| *var = self.store.root(*var));
            self.post(constraint)?;
        }
        Ok(())
    }
}

/// The constraint that ties `truth` to a simplified linear constraint.
fn reification(linear: Linear, truth: Var) -> Constraint {
    if let ([Summand { coefficient, var }], Some(constant)) =
        (&linear.summands[..], small(&linear.constant))
        && linear.relation != Relation::AtMost
    {
        let value = if coefficient.is_negative() { -constant } else { constant };
        let is_equal = linear.relation == Relation::Equal;
        return Constraint::IsValue { x: *var, value, is_equal, truth };
    }
    let negation = linear.clone().negated();
    Constraint::Reified { sides: Box::new([linear, negation]), truth }
}
