//! How a host tells the time, and passes it.

use std::io;

/// Starts some work on another thread.
pub type Spawn = fn(Box<dyn FnOnce() + Send>) -> io::Result<()>;

/// All times are in seconds.
#[derive(Clone, Copy)]
pub struct Clock {
    /// The time since 1970.
    pub now: fn() -> f64,
    /// The processor time used so far.
    pub cpu_time: fn() -> f64,
    /// Returns at once where a thread may not block, as in a browser.
    pub nap: fn(f64),
    /// `None` where there are no threads.
    pub spawn: Option<Spawn>,
}

impl Clock {
    /// For a place that has nothing but a way to read the time.
    pub const fn reading(now: fn() -> f64) -> Clock {
        Clock { now, cpu_time: now, nap: |_| (), spawn: None }
    }
}

impl Default for Clock {
    fn default() -> Clock {
        Clock::reading(|| 0.0)
    }
}
