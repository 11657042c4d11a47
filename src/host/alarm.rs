//! Stopping work that takes too long.
//!
//! One flag asks for a stop, whether Ctrl-C or a [`Timer`] set it. So a long loop anywhere has
//! only that flag to look at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use super::clock;

/// How often a waiting thread looks at the flag.
const GLANCE: Duration = Duration::from_millis(10);
const MOST_WORKERS: usize = 4;

/// Sets the flag when a time has come.
pub struct Timer {
    shared: Arc<(Mutex<Setting>, Condvar)>,
    flag: Arc<AtomicBool>,
}

struct Setting {
    at: f64,
    has_rung: bool,
    is_dropped: bool,
}

impl Timer {
    pub fn start(flag: &Arc<AtomicBool>) -> std::io::Result<Timer> {
        let setting = Setting { at: f64::INFINITY, has_rung: false, is_dropped: false };
        let shared = Arc::new((Mutex::new(setting), Condvar::new()));
        let timer = Timer { shared: shared.clone(), flag: flag.clone() };
        let flag = flag.clone();
        std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
            let mut setting = shared.0.lock().expect("nothing panics with the lock");
            while !setting.is_dropped {
                if setting.at <= clock::now() {
                    (setting.at, setting.has_rung) = (f64::INFINITY, true);
                    flag.store(true, Ordering::Relaxed);
                }
                let wait = Duration::from_secs_f64((setting.at - clock::now()).clamp(0.0, 60.0));
                setting = shared.1.wait_timeout(setting, wait).expect("nor does this").0;
            }
        })?;
        Ok(timer)
    }

    fn setting(&self) -> MutexGuard<'_, Setting> {
        self.shared.0.lock().expect("nothing panics with the lock")
    }

    /// Whether it was the timer that set the flag.
    pub fn has_rung(&self) -> bool {
        self.setting().has_rung
    }

    /// Sets the time to ring at, and takes back a ring that nobody has answered.
    pub fn set(&self, at: f64) {
        let mut setting = self.setting();
        if std::mem::take(&mut setting.has_rung) {
            self.flag.store(false, Ordering::Relaxed);
        }
        if at < std::mem::replace(&mut setting.at, at) {
            self.shared.1.notify_one();
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.set(f64::INFINITY);
        self.setting().is_dropped = true;
        self.shared.1.notify_one();
    }
}

/// Does work that cannot look at the flag, such as a library's, on a thread of its own.
/// Gives `None` as soon as the flag is set, and leaves the thread to finish unheard.
pub fn unless_stopped<T: Send + 'static>(
    flag: &AtomicBool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    // Each thread holds a share of this, so that abandoned ones cannot pile up.
    static WORKERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
    while Arc::strong_count(&WORKERS) > MOST_WORKERS {
        if flag.load(Ordering::Relaxed) {
            return None;
        }
        std::thread::sleep(GLANCE);
    }
    let ((sender, result), share) = (channel(), WORKERS.clone());
    let run = move || {
        let _ = sender.send(work());
        drop(share);
    };
    std::thread::Builder::new().spawn(run).ok()?;
    loop {
        match result.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) if !flag.load(Ordering::Relaxed) => {}
            outcome => return outcome.ok(),
        }
    }
}
