//! SWISH notebooks: their cells, and the program that each cell runs with.
//!
//! As in SWISH, each query gets a Prolog of its own, with the background programs and the nearest
//! program above it.

mod cells;

pub use cells::{ENDING, Kind, NotebookCell, Reach, parse, program_of};

use crate::session::{Answers, Session};

impl NotebookCell {
    /// What messages call it, in the notebook `file`.
    pub fn name_in(&self, file: &str) -> String {
        format!("{file}#{}", self.name)
    }

    /// The text of a query, without the prompt that it may be written with.
    pub fn query(&self) -> &str {
        self.text.trim().trim_start_matches("?-").trim_start()
    }
}

/// The query that loads the program of the cell at `index` into a new session. A program has its
/// say once, at its own place, and is loaded silently for any other cell.
pub fn loading<'a>(
    session: &'a mut Session,
    file: &str,
    cells: &[NotebookCell],
    index: usize,
) -> Answers<'a> {
    let programs = program_of(cells, index);
    let names: Vec<String> = programs.iter().map(|program| program.name_in(file)).collect();
    let parts: Vec<_> = names.iter().zip(programs).map(|(name, it)| (&**name, &*it.text)).collect();
    let is_program = matches!(cells[index].kind, Kind::Program(_));
    session.hide_underscored();
    session.loading_parts(&parts, parts.len() - usize::from(is_program))
}
