//! The programs of `programs/`, embedded so that `[puzzles(queens)]` works in any folder.

use std::path::{Path, PathBuf};

use crate::term::{Cell, Error, Result};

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

/// The path of the puzzle with this name. `file` is the term that asked for it.
pub fn locate(name: &str, file: Cell) -> Result<PathBuf> {
    Some(path_of(name)).filter(|path| text(path).is_some()).ok_or_else(|| {
        let names = PUZZLES.map(|(name, _)| name).join(", ");
        Error::existence("source_sink", file).because(format!("the puzzles are {names}"))
    })
}

pub fn text(path: &Path) -> Option<&'static str> {
    PUZZLES.into_iter().find(|(name, _)| path == path_of(name)).map(|(_, text)| text)
}
