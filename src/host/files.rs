//! The file system.

pub use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    std::fs::read(path)
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::write(path, bytes)
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_directory(path: &Path) -> bool {
    path.is_dir()
}

/// One name for a file, however it was reached.
pub fn absolute(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// What a file is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    /// Writing, after emptying it.
    Write,
    /// Writing at its end.
    Append,
    /// Writing over its start.
    Update,
}

pub fn open(path: &Path, mode: Mode) -> io::Result<File> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let writes = mode != Mode::Read;
    let mut options = File::options();
    options.read(!writes).write(writes).create(writes);
    options.truncate(mode == Mode::Write).append(mode == Mode::Append).open(path)
}

pub fn size(path: &Path) -> io::Result<u64> {
    Ok(path.metadata()?.len())
}

pub fn delete(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}
