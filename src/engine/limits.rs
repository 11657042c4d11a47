//! Limits on a goal's time and inferences. The poll checks them, so other code pays nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Machine;
use super::poll::CALLS_BETWEEN_POLLS;
use crate::host::alarm::Timer;
use crate::host::clock;
use crate::term::{Error, ErrorKind, Result};

#[derive(Default)]
pub struct Limits {
    /// When each `call_with_time_limit/2` in progress runs out, or one outside it does if that
    /// is sooner. Innermost last.
    deadlines: Vec<f64>,
    /// Sets the machine's `interrupt` at the earliest of them.
    timer: Option<Timer>,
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
        let left = self.inferences_left();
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

    /// How many more inferences are allowed.
    pub fn inferences_left(&self) -> u64 {
        self.limits.inferences.map_or(u64::MAX, |limit| limit.saturating_sub(self.inferences()))
    }

    /// For a built-in whose own steps have used up [`Machine::inferences_left`].
    pub fn run_out_of_inferences(&mut self) -> Result<()> {
        self.replace_inference_limit(None);
        self.exceed("inference_limit_exceeded")
    }

    /// Makes this the flag that stops a query.
    pub fn share_interrupt(&mut self, flag: Arc<AtomicBool>) {
        (self.interrupt, self.evaluator.interrupt) = (flag.clone(), flag);
    }

    /// Starts a time limit, and gives the count of those outside it.
    pub fn push_deadline(&mut self, seconds: f64) -> Result<usize> {
        if self.limits.timer.is_none() {
            let timer = Timer::start(&self.interrupt);
            let refused =
                |error: std::io::Error| Error::resource("timer").because(error.to_string());
            self.limits.timer = Some(timer.map_err(refused)?);
        }
        let outer = self.limits.deadlines.last().copied().unwrap_or(f64::INFINITY);
        self.limits.deadlines.push(outer.min(clock::now() + seconds));
        self.set_timer();
        Ok(self.limits.deadlines.len() - 1)
    }

    /// Ends all time limits but the outermost `count`.
    pub fn keep_deadlines(&mut self, count: usize) {
        self.limits.deadlines.truncate(count);
        self.set_timer();
    }

    fn set_timer(&self) {
        let earliest = self.limits.deadlines.last().copied().unwrap_or(f64::INFINITY);
        self.limits.timer.iter().for_each(|timer| timer.set(earliest));
    }

    /// Clears `interrupt`, and gives the error for whoever set it.
    #[cold]
    pub(super) fn answer_interrupt(&mut self) -> Result<()> {
        if !self.limits.timer.as_ref().is_some_and(Timer::has_rung) {
            self.interrupt.store(false, Ordering::Relaxed);
            return Err(ErrorKind::Interrupt.into());
        }
        // A limit is raised only once, so that cleanup handlers can run.
        let (deadlines, now) = (&mut self.limits.deadlines, clock::now());
        let running = deadlines.partition_point(|&deadline| deadline > now);
        let outer = deadlines[..running].last().copied().unwrap_or(f64::INFINITY);
        deadlines[running..].fill(outer);
        self.set_timer();
        self.exceed("time_limit_exceeded")
    }

    fn exceed(&mut self, ball: &str) -> Result<()> {
        Err(ErrorKind::Ball(self.heap.atom(ball)).into())
    }
}
