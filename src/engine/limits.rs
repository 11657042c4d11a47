//! Limits on a goal's time and inferences. The poll checks them, so other code pays nothing.

use super::Machine;
use super::poll::CALLS_BETWEEN_POLLS;
use crate::host::clock;
use crate::term::{ErrorKind, Result};

#[derive(Default)]
pub struct Limits {
    /// When each `call_with_time_limit/2` in progress runs out, innermost last.
    pub deadlines: Vec<f64>,
    /// The count of inferences that must not be passed.
    inferences: Option<u64>,
}

impl Machine {
    /// Whether a limit on time or inferences will stop the running goal.
    pub fn has_limits(&self) -> bool {
        self.limits.inferences.is_some() || !self.limits.deadlines.is_empty()
    }

    /// Sets the count at which `inference_limit_exceeded` is thrown, and gives the one before.
    pub fn replace_inference_limit(&mut self, limit: Option<u64>) -> Option<u64> {
        let before = std::mem::replace(&mut self.limits.inferences, limit);
        self.plan_next_poll();
        before
    }

    fn plan_next_poll(&mut self) {
        let now = self.inferences();
        let left = self.limits.inferences.map_or(u64::MAX, |limit| limit.saturating_sub(now));
        self.calls_until_poll = left.clamp(1, CALLS_BETWEEN_POLLS.into()) as u32;
        self.calls_counted = now + u64::from(self.calls_until_poll);
    }

    /// Starts a new count of calls, when the last has run out.
    pub(super) fn check_inferences(&mut self) -> Result<()> {
        let now = self.inferences();
        let passed = self.limits.inferences.take_if(|limit| now >= *limit);
        self.plan_next_poll();
        passed.map_or(Ok(()), |_| self.exceed("inference_limit_exceeded"))
    }

    pub(super) fn check_deadlines(&mut self) -> Result<()> {
        let passed = self.limits.deadlines.iter_mut().find(|deadline| **deadline <= clock::now());
        let Some(deadline) = passed else { return Ok(()) };
        // Only once, so that cleanup handlers can run.
        *deadline = f64::INFINITY;
        self.exceed("time_limit_exceeded")
    }

    fn exceed(&mut self, ball: &str) -> Result<()> {
        Err(ErrorKind::Ball(self.heap.atom(ball)).into())
    }
}
