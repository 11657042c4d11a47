//! The programs of `programs/`, embedded so that `[puzzles(queens)]` works in any folder.

use std::path::{Path, PathBuf};

use super::files::path_text;
use crate::term::{Cell, Error, Heap, Result};

/// They go by paths in a folder that is not on any disk.
const FOLDER: &str = "<puzzles>";

const PUZZLES: [(&str, &str); 4] = [
    ("eight_queens", include_str!("../../programs/eight_queens.pl")),
    ("queens", include_str!("../../programs/queens.pl")),
    ("send_more", include_str!("../../programs/send_more.pl")),
    ("knights_tour", include_str!("../../programs/knights_tour.pl")),
];

fn path_of(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name).with_extension("pl")
}

/// The path of `puzzles(Name)`, if that is what the term is.
pub fn locate(heap: &Heap, file: Cell) -> Result<Option<PathBuf>> {
    let Some(term) = heap
        .as_compound(file)
        .filter(|term| term.arity == 1 && heap.atoms.text(term.name) == "puzzles")
    else {
        return Ok(None);
    };
    let path = path_of(&path_text(heap, heap.arg(term, 0))?);
    if text(&path).is_none() {
        let names = PUZZLES.map(|(name, _)| name).join(", ");
        return Err(
            Error::existence("source_sink", file).because(format!("the puzzles are {names}"))
        );
    }
    Ok(Some(path))
}

pub fn text(path: &Path) -> Option<&'static str> {
    PUZZLES.into_iter().find(|(name, _)| path == path_of(name)).map(|(_, text)| text)
}
