//! From source text to predicates in the database.
//!
//! The run loop never calls itself, so loading cannot simply run a directive. [`consult`] reads
//! and stores clauses until it meets one, then hands it back to the loop in
//! `library/system/load.pl`. Hornbook's own libraries have only declarations, so [`libraries`]
//! can load one in the middle of a call.

pub mod clauses;
pub mod consult;
pub mod consults;
pub mod declarations;
mod declarative;
pub mod files;
pub mod given;
pub mod grammar;
pub mod libraries;
pub mod mistakes;
pub mod no_effect;
pub mod operators;
pub mod passages;
pub mod progress;
mod protected;
pub mod puzzles;
pub mod reports;
pub mod single_sided;
pub mod storing;
pub mod wrappers;

pub use protected::{is_iso, is_protected};

use crate::engine::{Part, Parts};
use crate::term::AtomMarks;

/// What is known of the files and libraries that have been loaded, or are being loaded.
#[derive(Default)]
pub struct Loader {
    pub loads: progress::Loads,
    pub files: files::LoadedFiles,
    pub libraries: libraries::Libraries,
    pub exports: declarations::Exports,
    pub reports: reports::Reports,
    pub protected: given::Protected,
    pub reviewer: mistakes::Reviewer,
    pub tabled: wrappers::Tabled,
    wrappers: wrappers::Declared,
    noted: no_effect::Noted,
}

impl Part for Loader {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.exports.mark_atoms(marks);
    }
}

impl Parts {
    pub fn loader(&mut self) -> &mut Loader {
        self.loader.get()
    }
}
