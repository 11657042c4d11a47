//! The loop that runs the woken propagators, until no domain changes.

use super::agenda::{ConstraintId, flag};
use super::propagators::{self, Light, Outcome};
use super::{Solver, Step, Stop};

const STEPS_BETWEEN_CHECKS: u64 = 16;

impl Solver {
    pub(super) fn run_propagators(&mut self) -> Step {
        let mut check_at =
            self.suspends_at.max(self.steps_left - self.steps_left % STEPS_BETWEEN_CHECKS);
        let has_exclusions = self.excluders > 0;
        loop {
            while has_exclusions && let Some(&var) = self.store.fixed.get(self.excluded) {
                self.excluded += 1;
                propagators::exclude_value(&mut self.store, &self.constraints, var)?;
            }
            if self.steps_left <= check_at {
                if self.steps_left <= self.suspends_at || self.alarm.rings() {
                    let is_suspended = (1..=self.suspends_at).contains(&self.steps_left);
                    return Err(if is_suspended { Stop::Suspended } else { Stop::Interrupted });
                }
                check_at =
                    self.suspends_at.max(self.steps_left.saturating_sub(STEPS_BETWEEN_CHECKS));
            }
            self.steps_left -= 1;
            let Some((id, flags)) = self.store.agenda.take() else { return Ok(()) };
            let events = self.store.events;
            let outcome = self.run(id, flags);
            let store = &mut self.store;
            if outcome == Ok(Outcome::Entailed) {
                store.retire_running(id);
                continue;
            }
            store.agenda.release(id);
            match outcome? {
                Outcome::Open if store.events != events => store.agenda.wake(&[id]),
                Outcome::Stable if cfg!(debug_assertions) && store.events != events => {
                    // A false claim would lose solutions, or let wrong ones through.
                    let (events, flags) = (store.events, store.agenda.flags[id as usize]);
                    let is_stable = self.run(id, flags).is_ok() && self.store.events == events;
                    assert!(is_stable, "{:?} is stale", self.constraints[id as usize]);
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, id: ConstraintId, flags: u8) -> Step<Outcome> {
        if flags & (flag::LIGHT | flag::RETIRED) != flag::LIGHT
            && let Some(outcome) = self.run_unless_light(id)
        {
            return outcome;
        }
        self.lights[id as usize].propagate(&mut self.store, id)
    }

    /// Runs a constraint's general form, unless it can be given a light one now.
    #[inline(never)]
    fn run_unless_light(&mut self, id: ConstraintId) -> Option<Step<Outcome>> {
        let (at, store) = (id as usize, &mut self.store);
        if store.has_flag(id, flag::RETIRED) {
            return Some(Ok(Outcome::Stable));
        }
        let Some(light) = Light::of(&self.constraints[at], store) else {
            return Some(self.constraints[at].propagate(store, id));
        };
        store.set_flag(id, flag::LIGHT);
        self.lights.resize_with(self.lights.len().max(at + 1), Light::default);
        self.lights[at] = light;
        None
    }
}
