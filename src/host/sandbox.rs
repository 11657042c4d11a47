//! What a program may not do under `--sandbox`. Each function of this folder that reaches a file,
//! the shell or the environment asks here first.
//!
//! The sandbox holds for the whole process, and cannot be left.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The folders that may be read, with links worked out.
static FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// From now on, allows only reading under these programs' folders, or else the working folder.
pub fn enter(programs: &[PathBuf]) {
    let here = Path::new(".");
    let beside = |program: &PathBuf| here.join(program.parent().unwrap_or(here));
    let folders = programs.iter().map(beside).chain(programs.is_empty().then(|| here.to_owned()));
    FOLDERS.get_or_init(|| folders.filter_map(|folder| folder.canonicalize().ok()).collect());
}

/// In bytes.
const LONGEST_PATH: usize = 1 << 15;

fn refusal(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, format!("the sandbox allows no {what}"))
}

/// An error in the sandbox, which allows no `what`.
pub fn forbid(what: &str) -> io::Result<()> {
    FOLDERS.get().map_or(Ok(()), |_| Err(refusal(what)))
}

/// The path, if it may be changed.
pub fn for_writing(path: &Path) -> io::Result<&Path> {
    forbid("changes to files").map(|()| path)
}

/// The path, if it may be looked at. A refusal does not tell whether it exists.
pub fn for_reading(path: &Path) -> io::Result<&Path> {
    let Some(folders) = FOLDERS.get() else { return Ok(path) };
    // Trying each folder of a vast path would take hours.
    if path.as_os_str().len() > LONGEST_PATH {
        return Err(refusal("path of that length"));
    }
    // A file that is not there is judged by the nearest folder that is.
    let whole = Path::new(".").join(path);
    let nearest = whole.ancestors().find(|part| part.symlink_metadata().is_ok());
    let real = nearest.and_then(|part| part.canonicalize().ok());
    let is_inside = real.is_some_and(|real| folders.iter().any(|folder| real.starts_with(folder)));
    if is_inside { Ok(path) } else { Err(refusal("reading outside the program's folder")) }
}
