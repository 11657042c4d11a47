//! A host that lets a program read some folders, and do nothing else to the world.

use std::io;
use std::path::{Path, PathBuf};

use super::clock::Clock;
use super::console::Console;
use super::interface::{Change, Entry, File, Host, Mode, Permission, Variables, refusal};

/// In bytes.
const LONGEST_PATH: usize = 1 << 15;

/// Another host, with no changes to files, no shell and no environment.
pub struct Sandbox<H> {
    host: H,
    /// With links worked out.
    folders: Vec<PathBuf>,
}

impl<H: Host> Sandbox<H> {
    /// Allows only reading, and that only under these folders.
    pub fn new(host: H, folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Sandbox<H> {
        let real = |folder: &Path| host.real_path(&Path::new(".").join(folder)).ok();
        let folders = folders.into_iter().filter_map(|folder| real(folder.as_ref())).collect();
        Sandbox { host, folders }
    }

    /// Allows reading under these programs' folders, or else under the working folder.
    #[doc(hidden)]
    pub fn around(host: H, programs: &[PathBuf]) -> Sandbox<H> {
        let here = Path::new(".");
        let beside = programs.iter().map(|program| program.parent().unwrap_or(here));
        Sandbox::new(host, beside.chain(programs.is_empty().then_some(here)))
    }

    /// The path, if it may be looked at. A refusal does not tell whether it exists.
    fn readable<'a>(&self, path: &'a Path) -> io::Result<&'a Path> {
        // Trying each folder of a vast path would take hours.
        if path.as_os_str().len() > LONGEST_PATH {
            return forbid("path of that length");
        }
        // A file that is not there is judged by the nearest folder that is.
        let whole = Path::new(".").join(path);
        let is_there = |part: &&Path| self.host.is_link(part) || self.host.entry(part).is_ok();
        let real = whole.ancestors().find(is_there).and_then(|part| self.host.real_path(part).ok());
        let is_inside = real.is_some_and(|real| self.folders.iter().any(|it| real.starts_with(it)));
        if is_inside { Ok(path) } else { forbid("reading outside the program's folder") }
    }
}

const CHANGES: &str = "changes to files";

fn forbid<T>(what: &str) -> io::Result<T> {
    refusal(format!("the sandbox allows no {what}"))
}

impl<H: Host> Host for Sandbox<H> {
    fn console(&mut self) -> &mut dyn Console {
        self.host.console()
    }

    fn clock(&self) -> Clock {
        self.host.clock()
    }

    fn time_zone(&self) -> jiff::tz::TimeZone {
        self.host.time_zone()
    }

    fn seed(&self) -> u64 {
        self.host.seed()
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        self.host.absolute(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.host.real_path(self.readable(path)?)
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.host.entry(self.readable(path)?)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.readable(path).is_ok_and(|path| self.host.is_link(path))
    }

    fn allows(&self, path: &Path, permission: Permission) -> bool {
        permission != Permission::Write
            && self.readable(path).is_ok_and(|path| self.host.allows(path, permission))
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.host.names_in(self.readable(folder)?)
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        if mode == Mode::Read {
            self.host.open(self.readable(path)?, mode)
        } else {
            forbid(CHANGES)
        }
    }

    fn change(&self, _: &Path, _: Change) -> io::Result<()> {
        forbid(CHANGES)
    }

    fn temporary_folder(&self) -> io::Result<PathBuf> {
        forbid(CHANGES)
    }

    fn variable(&self, _: &str) -> io::Result<Option<String>> {
        forbid("environment")
    }

    fn shell(&self, _: &str, _: &Path, _: &Variables) -> io::Result<i32> {
        forbid("shell")
    }
}
