//! The user's end of a session: what it prints, what it reads, and its messages.

use std::io;

use crate::diagnostic::{Diagnostic, Picture, TracedPort};

/// What some text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Output,
    Error,
    /// The tracer's own words, which a terminal shows among the errors.
    Tracer,
}

/// The words of an answer that a console may set off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    True,
    False,
}

/// Stands behind `user_input`, `user_output` and `user_error`.
///
/// An implementation may hold output back, but it keeps the order of output, errors and
/// reports, and shows all of it before it waits for input. Ctrl-C while it waits is an error
/// of the kind [`io::ErrorKind::Interrupted`]. One that cannot wait gives
/// [`io::ErrorKind::WouldBlock`], and the query pauses until it is stepped again.
pub trait Console {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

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

    fn trace(&mut self, port: TracedPort) -> io::Result<()> {
        self.write(Channel::Tracer, &port.line(|_, text| text))
    }

    /// Whether [`draw`](Console::draw) shows anything. If not, pictures are written as text.
    fn draws(&self) -> bool {
        false
    }

    fn draw(&mut self, _picture: Picture) {}

    /// The rows and columns of the terminal, if it is one.
    fn size(&self) -> Option<(u16, u16)> {
        None
    }

    /// Whether output may have escape codes for colours.
    fn has_colours(&self) -> bool {
        false
    }

    fn emphasised(&self, _emphasis: Emphasis, text: &str) -> String {
        text.to_owned()
    }

    /// Starts or ends a time in which output must stay out of the way of a script that reads answers.
    fn set_output_aside(&mut self, _is_aside: bool) {}
}

/// Whether a console has said that it has no input yet.
pub fn is_blocked(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::WouldBlock && error.raw_os_error().is_none()
}
