//! What a host must be able to do.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::clock::Clock;
use super::console::Console;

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

pub trait File: Read + Write + Seek {}

impl<F: Read + Write + Seek> File for F {}

/// What a path leads to, with links followed.
pub struct Entry {
    pub is_file: bool,
    pub is_folder: bool,
    pub bytes: u64,
    /// When it was last changed, in seconds since 1970.
    pub modified: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Read,
    /// For a file that is not there, to make it.
    Write,
    Execute,
}

/// What can be done to a path, other than writing to it.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Delete,
    RenameTo(&'a Path),
    MakeFolder,
    DeleteFolder,
}

/// The environment variables that a session has set, or removed.
pub type Variables = IndexMap<String, Option<String>>;

/// Where a session's files, input, output and time come from.
///
/// Use a [`NativeHost`](crate::NativeHost) or a [`MemoryHost`](crate::MemoryHost), or either inside
/// a [`Sandbox`](crate::Sandbox). The trait is not to be implemented elsewhere, since its methods
/// may change.
pub trait Host {
    #[doc(hidden)]
    fn console(&mut self) -> &mut dyn Console;

    #[doc(hidden)]
    fn clock(&self) -> Clock;

    #[doc(hidden)]
    fn time_zone(&self) -> jiff::tz::TimeZone;

    /// A different number each time, to start a random generator from.
    #[doc(hidden)]
    fn seed(&self) -> u64;

    /// The path from the root, with links left as they are.
    #[doc(hidden)]
    fn absolute(&self, path: &Path) -> io::Result<PathBuf>;

    /// The one name of something that exists, however it was reached.
    #[doc(hidden)]
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    #[doc(hidden)]
    fn entry(&self, path: &Path) -> io::Result<Entry>;

    #[doc(hidden)]
    fn is_link(&self, path: &Path) -> bool;

    #[doc(hidden)]
    fn allows(&self, path: &Path, permission: Permission) -> bool;

    /// The names in a folder, in any order.
    #[doc(hidden)]
    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>>;

    #[doc(hidden)]
    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>>;

    #[doc(hidden)]
    fn change(&self, path: &Path, change: Change) -> io::Result<()>;

    #[doc(hidden)]
    fn temporary_folder(&self) -> io::Result<PathBuf>;

    #[doc(hidden)]
    fn variable(&self, name: &str) -> io::Result<Option<String>>;

    /// Runs a command line in a folder, and gives its exit status.
    #[doc(hidden)]
    fn shell(&self, line: &str, folder: &Path, variables: &Variables) -> io::Result<i32>;
}

/// The error for what a host will not do.
pub fn refusal<T>(reason: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::PermissionDenied, reason.into()))
}

/// Whether it was the host that refused, and not the operating system.
pub fn is_refusal(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}
