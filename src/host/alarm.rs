//! Stopping work that takes too long.
//!
//! One [`Alarm`] rings both when someone asks for a stop and when a deadline has passed, so a long
//! loop anywhere has one question to ask. No thread watches the time: while there is a deadline,
//! every few of those questions read the clock.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::clock::Clock;

// The bits of an alarm's state.
const IS_STOPPED: u8 = 1;
const HAS_DEADLINE: u8 = 2;
const IS_LATE: u8 = 4;

const QUESTIONS_PER_READING: u8 = 16;

/// How often a thread that waits for another looks at the alarm.
const GLANCE: Duration = Duration::from_millis(10);
const MOST_WORKERS: usize = 4;

/// Clones are one alarm.
#[derive(Clone, Default)]
pub struct Alarm(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: AtomicU8,
    questions: AtomicU8,
    /// The bits of a float.
    deadline: AtomicU64,
    clock: Clock,
    /// Each thread of [`Alarm::unless_rung`] holds a share, so that abandoned ones cannot pile up.
    workers: Arc<()>,
}

/// Stops a session's query from any thread. [`Session::stopper`](crate::Session::stopper) gives one.
#[derive(Clone)]
pub struct Stopper(Alarm);

impl Stopper {
    /// Has the session's present query end in [`Error::Interrupted`](crate::Error::Interrupted).
    /// A query that is asked later is not affected.
    pub fn stop(&self) {
        self.0.0.state.fetch_or(IS_STOPPED, Relaxed);
    }

    /// Whether a stop has been asked for, which is then forgotten.
    #[doc(hidden)]
    pub fn take_stop(&self) -> bool {
        self.0.take_stop()
    }
}

impl Alarm {
    pub fn new(clock: Clock) -> Alarm {
        Alarm(Arc::new(Shared { clock, ..Shared::default() }))
    }

    pub fn clock(&self) -> Clock {
        self.0.clock
    }

    pub fn now(&self) -> f64 {
        (self.0.clock.now)()
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.clone())
    }

    /// Whether to stop. It is cheap enough for any loop, and may be a few questions late.
    #[inline(always)]
    pub fn rings(&self) -> bool {
        self.0.state.load(Relaxed) != 0 && self.rings_now_and_then()
    }

    #[cold]
    fn rings_now_and_then(&self) -> bool {
        let count = self.0.questions.load(Relaxed).wrapping_add(1);
        self.0.questions.store(count, Relaxed);
        let has_rung = self.0.state.load(Relaxed) != HAS_DEADLINE;
        (has_rung || count.is_multiple_of(QUESTIONS_PER_READING)) && self.rings_now()
    }

    /// The same, with a look at the clock.
    pub fn rings_now(&self) -> bool {
        let Shared { state, deadline, .. } = &*self.0;
        if state.load(Relaxed) == HAS_DEADLINE
            && self.now() >= f64::from_bits(deadline.load(Relaxed))
        {
            state.fetch_or(IS_LATE, Relaxed);
        }
        state.load(Relaxed) & (IS_STOPPED | IS_LATE) != 0
    }

    /// Whether a stop has been asked for, which is then forgotten.
    pub fn take_stop(&self) -> bool {
        self.0.state.fetch_and(!IS_STOPPED, Relaxed) & IS_STOPPED != 0
    }

    /// Sets the time to ring at, in place of any other. Infinity is never.
    pub fn set_deadline(&self, at: f64) {
        self.0.deadline.store(at.to_bits(), Relaxed);
        self.0.state.fetch_and(IS_STOPPED, Relaxed);
        if at < f64::INFINITY {
            self.0.state.fetch_or(HAS_DEADLINE, Relaxed);
        }
    }

    /// Does work that cannot ask the alarm, such as a library's, on a thread of its own if there
    /// can be one. Gives `None` as soon as the alarm rings, and leaves the thread to finish unheard.
    pub fn unless_rung<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let Clock { spawn: Some(spawn), nap, .. } = self.0.clock else { return Some(work()) };
        while Arc::strong_count(&self.0.workers) > MOST_WORKERS {
            if self.rings_now() {
                return None;
            }
            nap(GLANCE.as_secs_f64());
        }
        let ((sender, result), share) = (channel(), self.0.workers.clone());
        let run = move || {
            let _ = sender.send(work());
            drop(share);
        };
        spawn(Box::new(run)).ok()?;
        loop {
            match result.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Timeout) if !self.rings_now() => {}
                outcome => return outcome.ok(),
            }
        }
    }
}
