//! The user's end of a session: what it prints, what it reads, and its messages.

use std::io::{self, BufRead, Write};

use crate::diagnostic::{Diagnostic, printable};

/// Which of the two standard outputs some text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Output,
    Error,
}

/// Stands behind `user_input`, `user_output` and `user_error`.
///
/// An implementation may hold output back, but it keeps the order of output, errors and
/// reports, and shows all of it before it waits for input. Ctrl-C while it waits is an error
/// of the kind [`io::ErrorKind::Interrupted`].
pub trait Console {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()>;

    /// The next line with its `\n`, or `None` at the end of the input.
    /// The prompt is for a person at a terminal, and is not shown otherwise.
    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>>;

    /// Whether there is a keyboard for [`read_key`](Console::read_key) to ask.
    fn has_keys(&self) -> bool {
        false
    }

    /// One key, without waiting for Enter. `None` if there is no keyboard to ask.
    fn read_key(&mut self) -> io::Result<Option<char>> {
        Ok(None)
    }

    fn report(&mut self, diagnostic: Diagnostic);
}

/// The process's standard streams, with messages as plain lines.
pub struct StandardConsole;

impl Console for StandardConsole {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        match channel {
            Channel::Output => io::stdout().write_all(text.as_bytes()),
            Channel::Error => self.flush().and_then(|()| io::stderr().write_all(text.as_bytes())),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.flush()?;
        let mut line = Vec::new();
        let length = io::stdin().lock().read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| crate::source::decode(&line, None).text))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // There is nowhere left to report that a report could not be written.
        let _ = self.write(Channel::Error, &printable(&format!("{diagnostic}\n")));
    }
}
