//! A clock that runs only while this process does, so that a busy computer costs a program nothing.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::host::{Clock, Host, NativeHost};

/// Processor time takes a system call to read, and a program asks the time very often.
const BETWEEN_READINGS: Duration = Duration::from_millis(1);

static REAL: LazyLock<Clock> = LazyLock::new(|| NativeHost::new().clock());
static STARTED: LazyLock<f64> = LazyLock::new(|| (REAL.now)());
static SLEPT_MICROSECONDS: AtomicU64 = AtomicU64::new(0);

thread_local!(static READING: Cell<Option<(Instant, f64)>> = const { Cell::new(None) });

pub fn processor_seconds() -> f64 {
    let recent = READING.get().filter(|(at, _)| at.elapsed() < BETWEEN_READINGS);
    let reading = recent.unwrap_or_else(|| (Instant::now(), (REAL.cpu_time)()));
    READING.set(Some(reading));
    reading.1
}

/// On this clock `sleep/1` takes its time, but nobody waits for it.
pub fn of_work() -> Clock {
    Clock {
        now: || {
            *STARTED + processor_seconds() + SLEPT_MICROSECONDS.load(Ordering::Relaxed) as f64 / 1e6
        },
        nap: |seconds| {
            _ = SLEPT_MICROSECONDS.fetch_add((seconds * 1e6).ceil() as u64, Ordering::Relaxed)
        },
        ..*REAL
    }
}
