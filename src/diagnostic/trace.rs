//! One stop of the tracer, as data.

use crate::source::Place;

/// The ways into and out of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Call,
    Exit,
    Redo,
    Fail,
    Exception,
}

impl Port {
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

pub struct TracedPort {
    pub port: Port,
    /// From 1.
    pub depth: usize,
    pub goal: String,
    /// Where the goal was written, unless that was in a query.
    pub place: Option<Place>,
    pub is_spied: bool,
    /// Whether the tracer now waits for a key.
    pub asks: bool,
}

/// The parts of a port's line that a terminal colours.
pub enum TracePart {
    Port,
    Place,
}

impl TracedPort {
    /// Such as `   Call: (2) p(X)  [file.pl:3] ? `.
    pub fn line(&self, style: impl Fn(TracePart, String) -> String) -> String {
        let port = style(TracePart::Port, format!("{:?}:", self.port));
        let place = self.place.as_ref().map(|place| format!("  [{}]", place.file_and_line()));
        let place = place.map(|place| style(TracePart::Place, place)).unwrap_or_default();
        let (mark, end) =
            (if self.is_spied { '*' } else { ' ' }, if self.asks { " ? " } else { "\n" });
        format!(" {mark} {port} ({}) {}{place}{end}", self.depth, self.goal)
    }
}
