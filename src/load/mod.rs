//! From source text to predicates in the database.
//!
//! The run loop never calls itself, so loading cannot simply run a directive. [`consult`] reads
//! and stores clauses until it meets one, then hands it back to the loop in
//! `library/system/load.pl`. Hornbook's own libraries have only declarations, so [`libraries`]
//! can load one in the middle of a call.

mod checks;
pub mod clauses;
pub mod consult;
pub mod declarations;
mod declarative;
pub mod files;
pub mod grammar;
pub mod libraries;
pub mod near_names;
pub mod no_effect;
pub mod operators;
pub mod progress;
mod protected;
pub mod puzzles;
pub mod reports;
pub mod scope;
pub mod single_sided;
pub mod storing;
pub mod wrappers;

pub use protected::{is_iso, is_protected};
