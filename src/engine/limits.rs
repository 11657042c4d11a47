//! Limits on a goal's time and inferences. The poll checks them, so other code pays nothing.

use super::Machine;
use super::poll::CALLS_BETWEEN_POLLS;
use crate::term::{ErrorKind, Result};

#[derive(Default)]
pub struct Limits {
    /// When each `call_with_time_limit/2` in progress runs out, or one outside it does if that
    /// is sooner. Innermost last.
    deadlines: Vec<f64>,
    /// When the time for the whole query is up.
    query_deadline: Option<f64>,
    /// When a stop that was put off is asked for again.
    reminder: Option<f64>,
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

    pub(super) fn plan_next_poll(&mut self) {
        let now = self.inferences();
        let left = self.inferences_left().min(self.budget_left());
        self.polling.calls_left = left.clamp(1, CALLS_BETWEEN_POLLS.into()) as u32;
        self.polling.calls_counted = now + u64::from(self.polling.calls_left);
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

    /// Starts a time limit, and gives the count of those outside it.
    pub fn push_deadline(&mut self, seconds: f64) -> usize {
        let outer = self.limits.deadlines.last().copied().unwrap_or(f64::INFINITY);
        self.limits.deadlines.push(outer.min(self.alarm.now() + seconds));
        self.set_alarm();
        self.limits.deadlines.len() - 1
    }

    /// Ends all time limits but the outermost `count`.
    pub fn keep_deadlines(&mut self, count: usize) {
        self.limits.deadlines.truncate(count);
        self.set_alarm();
    }

    /// Ends the query after so many seconds, whatever it catches.
    pub fn limit_query_time(&mut self, seconds: Option<f64>) {
        self.limits.query_deadline = seconds.map(|seconds| self.alarm.now() + seconds);
        self.set_alarm();
    }

    /// Interrupts the query after so many seconds.
    pub fn remind(&mut self, seconds: Option<f64>) {
        self.limits.reminder = seconds.map(|seconds| self.alarm.now() + seconds);
        self.set_alarm();
    }

    pub(super) fn drop_limits(&mut self) {
        self.limits = Limits::default();
        self.set_alarm();
    }

    fn set_alarm(&self) {
        let Limits { deadlines, query_deadline, reminder, .. } = &self.limits;
        let all = deadlines.last().into_iter().chain(query_deadline).chain(reminder);
        self.alarm.set_deadline(all.fold(f64::INFINITY, |earliest, &at| at.min(earliest)));
    }

    /// Silences the alarm, and gives the error for whatever rang it.
    #[cold]
    pub(super) fn answer_alarm(&mut self) -> Result<()> {
        let (limits, now) = (&mut self.limits, self.alarm.now());
        let running = limits.deadlines.partition_point(|&deadline| deadline > now);
        let outcome = if limits.query_deadline.take_if(|at| *at <= now).is_some() {
            Err(ErrorKind::OutOfTime.into())
        } else if self.alarm.take_stop() || limits.reminder.take_if(|at| *at <= now).is_some() {
            Err(ErrorKind::Interrupt.into())
        } else if running < limits.deadlines.len() {
            // A limit is raised only once, so that cleanup handlers can run.
            let outer = limits.deadlines[..running].last().copied().unwrap_or(f64::INFINITY);
            limits.deadlines[running..].fill(outer);
            self.exceed("time_limit_exceeded")
        } else {
            Ok(())
        };
        self.set_alarm();
        outcome
    }

    fn exceed(&mut self, ball: &str) -> Result<()> {
        Err(ErrorKind::Ball(self.heap.atom(ball)).into())
    }
}
