//! The file system. A test such as [`is_file`] is false for what the sandbox hides.

pub use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::file_names::name_of;
use super::sandbox::{for_reading, for_writing};

/// The largest file that is read whole.
const MAX_BYTES: u64 = 1 << 30;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let path = for_reading(path)?;
    if size(path)? > MAX_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GB"));
    }
    std::fs::read(path)
}

pub fn is_file(path: &Path) -> bool {
    for_reading(path).is_ok_and(Path::is_file)
}

pub fn is_directory(path: &Path) -> bool {
    for_reading(path).is_ok_and(Path::is_dir)
}

/// One name for a file, however it was reached.
pub fn absolute(path: &Path) -> PathBuf {
    // On Windows, `std` would give a form of path in which `/` separates nothing.
    let real = for_reading(path).and_then(dunce::canonicalize);
    real.or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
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
    let path = if mode == Mode::Read { for_reading(path) } else { for_writing(path) }?;
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let writes = mode != Mode::Read;
    let mut options = File::options();
    options.read(!writes).write(writes).create(writes);
    options.truncate(mode == Mode::Write).append(mode == Mode::Append).open(path)
}

pub fn size(path: &Path) -> io::Result<u64> {
    Ok(for_reading(path)?.metadata()?.len())
}

pub fn delete(path: &Path) -> io::Result<()> {
    std::fs::remove_file(for_writing(path)?)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(for_writing(from)?, to)
}

/// The path from the root, with `.` and `..` worked out and links left as they are.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    let mut full = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path))?.components() {
        match part {
            std::path::Component::ParentDir => drop(full.pop()),
            part => full.push(part),
        }
    }
    Ok(full)
}

/// Whether it is a folder, and not a link to one.
pub fn is_real_directory(path: &Path) -> bool {
    for_reading(path).and_then(Path::symlink_metadata).is_ok_and(|metadata| metadata.is_dir())
}

pub fn is_readable(path: &Path) -> bool {
    let Ok(path) = for_reading(path) else { return false };
    if path.is_dir() { path.read_dir().is_ok() } else { path.exists() && File::open(path).is_ok() }
}

/// Whether it can be written, or made if it is not there.
pub fn is_writable(path: &Path) -> bool {
    let Ok(path) = for_writing(path) else { return false };
    if path.is_file() {
        return File::options().append(true).open(path).is_ok();
    }
    let folder = if path.exists() {
        Some(path.to_owned())
    } else {
        absolute(path).parent().map(Path::to_owned)
    };
    folder.and_then(|folder| folder.metadata().ok()).is_some_and(|it| !it.permissions().readonly())
}

pub fn is_executable(path: &Path) -> bool {
    let Ok(path) = for_reading(path) else { return false };
    #[cfg(unix)]
    return path.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o111 != 0);
    #[cfg(not(unix))]
    return path.exists();
}

/// When it was last changed, in seconds since 1970.
pub fn modified(path: &Path) -> io::Result<f64> {
    let age = for_reading(path)?.metadata()?.modified()?.duration_since(std::time::UNIX_EPOCH);
    Ok(age.unwrap_or_default().as_secs_f64())
}

/// The names in a folder, in order.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = for_reading(folder)?.read_dir()?;
    let names = entries.map(|entry| Ok(name_of(entry?.file_name().as_ref())));
    let mut names = names.collect::<io::Result<Vec<String>>>()?;
    names.sort();
    Ok(names)
}

pub fn make_directory(path: &Path) -> io::Result<()> {
    std::fs::create_dir(for_writing(path)?)
}

pub fn delete_directory(path: &Path) -> io::Result<()> {
    std::fs::remove_dir(for_writing(path)?)
}

pub fn change_directory(path: &Path) -> io::Result<()> {
    std::env::set_current_dir(for_reading(path)?)
}

/// A name that no file has, in the folder for temporary files.
pub fn temporary(word: &str) -> io::Result<PathBuf> {
    let name = format!("hornbook_{word}_{:016x}", super::random_seed());
    Ok(for_writing(&std::env::temp_dir())?.join(name))
}
