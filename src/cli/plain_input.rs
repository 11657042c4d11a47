//! Reads lines from a terminal that cannot be edited on, such as Emacs's or one behind `tee`.
//!
//! Ctrl-C does not end a read that has begun, so a thread does the reading, and the wait for it
//! can be given up. That thread's line then goes to whoever asks next.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::host::{Console, StandardConsole};

/// How often the wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct PlainInput {
    reading: Option<Receiver<io::Result<Option<String>>>>,
}

impl PlainInput {
    pub fn read_line(&mut self, is_stopped: impl Fn() -> bool) -> io::Result<Option<String>> {
        let reading = self.reading.take().unwrap_or_else(|| {
            let (sender, line) = channel();
            std::thread::spawn(move || sender.send(StandardConsole.read_line("")));
            line
        });
        while !is_stopped() {
            match reading.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.unwrap_or(Ok(None)),
            }
        }
        self.reading = Some(reading);
        Err(io::ErrorKind::Interrupted.into())
    }
}
