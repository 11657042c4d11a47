//! The line that says a long query is still running.
//!
//! A thread draws it, so that it keeps time inside a long built-in too. Whoever writes to the
//! screen takes the same lock and wipes the line first, so the two never mix.

use std::io::Write;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use console::{Style, Term};

use crate::session::Progress;

const QUIET_AT_FIRST: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(200);

/// The part of the screen that the status line has to respect.
#[derive(Default)]
pub struct Screen {
    /// What is on the cursor's line.
    pub unfinished_line: String,
    /// When the query last got the machine's attention, and how many inferences had been made.
    running: Option<(Instant, u64)>,
    progress: Arc<Progress>,
    is_status_shown: bool,
    /// The line is drawn only in a pause of the program's output.
    was_written_to: bool,
}

#[derive(Clone, Default)]
pub struct StatusLine(Arc<Mutex<Screen>>);

impl StatusLine {
    /// Starts the thread. Without one, queries simply run with no status line.
    pub fn start(&self, in_colour: bool) {
        let screen = self.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(TICK);
                screen.lock().refresh(in_colour);
            }
        });
    }

    fn lock(&self) -> MutexGuard<'_, Screen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The screen, with no status line on it for as long as the result is held.
    pub fn cleared(&self) -> MutexGuard<'_, Screen> {
        let mut screen = self.lock();
        screen.was_written_to = true;
        if std::mem::take(&mut screen.is_status_shown) {
            screen.put("");
        }
        screen
    }

    pub fn follow(&self, progress: &Arc<Progress>) {
        self.lock().progress = progress.clone();
        self.set_running(true);
    }

    /// Stops the clock while the user is being waited for, and starts it afresh afterwards.
    pub fn set_running(&self, is_running: bool) {
        let mut screen = self.cleared();
        screen.running = is_running
            .then(|| (Instant::now(), screen.progress.inferences.load(Ordering::Relaxed)));
    }
}

impl Screen {
    /// Keeps track of the cursor's line as text is written.
    pub fn note(&mut self, text: &str) {
        match text.rsplit_once(['\n', '\r']) {
            Some((_, last)) => last.clone_into(&mut self.unfinished_line),
            None => self.unfinished_line += text,
        }
    }

    fn refresh(&mut self, in_colour: bool) {
        let was_written_to = std::mem::take(&mut self.was_written_to);
        let Some((since, before)) =
            self.running.filter(|(since, _)| since.elapsed() >= QUIET_AT_FIRST && !was_written_to)
        else {
            return;
        };
        let millions =
            self.progress.inferences.load(Ordering::Relaxed).saturating_sub(before) as f64 / 1e6;
        let megabytes = self.progress.bytes.load(Ordering::Relaxed).div_ceil(1 << 20);
        let mut text = format!(
            "% {} s, {millions:.1} million inferences, {megabytes} MB. Ctrl-C to stop.",
            since.elapsed().as_secs()
        );
        text.truncate(usize::from(Term::stderr().size().1).saturating_sub(1));
        self.put(&Style::new().dim().force_styling(in_colour).apply_to(text).to_string());
        self.is_status_shown = true;
    }

    /// Replaces the status line, which is the first free one, and puts the cursor back.
    fn put(&self, text: &str) {
        let control = match console::measure_text_width(&self.unfinished_line) {
            0 => format!("\r{text}\u{1b}[K\r"),
            width => {
                let column = width % usize::from(Term::stderr().size().1).max(1);
                format!("\n\r{text}\u{1b}[K\u{1b}[A\u{1b}[{}G", column + 1)
            }
        };
        // A status that cannot be shown is not missed.
        let _ = std::io::stderr().write_all(control.as_bytes());
    }
}
