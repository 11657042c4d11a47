//! What the search needs of whoever runs the examples. `session/trials.rs` provides it.

use super::outline::Outline;
use crate::diagnostic::Diagnostic;

/// How one example went.
#[derive(Clone, Default)]
pub struct Mark {
    pub passed: bool,
    /// For one that did not pass, how much of what it showed was right, from 0 to 1.
    pub closeness: f32,
    /// Whether it came to an end within its limits.
    pub has_ended: bool,
    pub inferences: u64,
    /// Whether it changed something that a later example could see.
    pub has_effect: bool,
    /// The arguments that `'$probe'/1` was called with.
    pub probes: Vec<usize>,
}

impl Mark {
    pub(super) fn score(&self) -> f32 {
        if self.passed { 1.0 } else { 0.5 * self.closeness + 0.1 * f32::from(self.has_ended) }
    }
}

pub trait Lab {
    /// How many examples there are.
    fn count(&self) -> usize;

    /// Reads a program without running it, and gives what `--lint` would say.
    fn review(&mut self, text: &str) -> (Outline, Vec<Diagnostic>);

    /// Loads a program into new sessions, and gives the number of errors.
    fn load(&mut self, text: &str) -> usize;

    /// The same for a program in two pieces. Sessions that have `rest` already may be used again.
    fn load_in_pieces(&mut self, rest: String, piece: &str) -> usize;

    /// Runs an example on the program that was loaded last.
    fn ask(&mut self, example: usize, most_inferences: u64) -> Mark;

    /// All that has been done so far, in inferences or their worth. It does not depend on time.
    fn work(&self) -> u64;
}
