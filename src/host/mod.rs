//! The one door to the world outside: the user, files, clocks and randomness.
//!
//! Nothing else but `cli` asks the operating system for anything, so this folder is all that
//! another home, such as a browser, would have to replace.

pub mod alarm;
pub mod clock;
mod console;
pub mod file_names;
pub mod files;
pub mod process;
pub mod sandbox;

pub use console::{Channel, Console, StandardConsole};

/// A different number in each run, to start the random generator from.
pub fn random_seed() -> u64 {
    fastrand::u64(..)
}
