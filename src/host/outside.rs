//! A session's way to its host, with what the session remembers about the world outside.
//!
//! The working folder and the environment of a process are shared by all its threads, so a session
//! keeps its own changes to them here. A test such as [`Outside::is_file`] is false for what a
//! sandbox hides.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::alarm::Alarm;
use super::console::{Console, is_blocked};
use super::file_names::without_dots;
use super::interface::{Change, Entry, File, Host, Mode, Permission, Variables, refusal};

/// The largest file that is read whole.
const MAX_BYTES: u64 = 1 << 30;

pub struct Outside {
    host: Box<dyn Host>,
    /// Stands in for the host's own.
    console: Option<Box<dyn Console>>,
    /// The working folder, once it is no longer the host's.
    folder: Option<PathBuf>,
    variables: Variables,
    pub alarm: Alarm,
    /// Whether files and the shell are out of reach, as they are in a dry run.
    pub refuses_changes: bool,
    /// Whether the query may pause for input. If not, input that has not come has ended.
    pub may_pause: bool,
}

impl Outside {
    pub fn new(host: impl Host + 'static) -> Outside {
        Outside {
            alarm: Alarm::new(host.clock()),
            host: Box::new(host),
            console: None,
            folder: None,
            variables: Variables::default(),
            refuses_changes: false,
            may_pause: false,
        }
    }

    pub fn console(&mut self) -> &mut dyn Console {
        match &mut self.console {
            Some(console) => &mut **console,
            None => self.host.console(),
        }
    }

    /// Puts another console in place of the host's, or with `None` takes it away again.
    pub fn replace_console(
        &mut self,
        console: Option<Box<dyn Console>>,
    ) -> Option<Box<dyn Console>> {
        std::mem::replace(&mut self.console, console)
    }

    pub fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let line = self.console().read_line(prompt);
        self.unless_blocked(line)
    }

    pub fn read_key(&mut self) -> io::Result<Option<char>> {
        let key = self.console().read_key();
        self.unless_blocked(key)
    }

    fn unless_blocked<T>(&self, read: io::Result<Option<T>>) -> io::Result<Option<T>> {
        match read {
            Err(error) if is_blocked(&error) && !self.may_pause => Ok(None),
            Err(error) if is_blocked(&error) && self.alarm.rings_now() => {
                Err(io::ErrorKind::Interrupted.into())
            }
            read => read,
        }
    }

    pub fn time_zone(&self) -> jiff::tz::TimeZone {
        self.host.time_zone()
    }

    pub fn seed(&self) -> u64 {
        self.host.seed()
    }

    /// A path as the host must be given it.
    fn placed<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        let folder = self.folder.as_ref().filter(|_| !path.as_os_str().is_empty());
        folder.map_or(path.into(), |folder| folder.join(path).into())
    }

    fn allow_change(&self) -> io::Result<()> {
        if self.refuses_changes { refusal("an explanation changes nothing") } else { Ok(()) }
    }

    pub fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.host.entry(&self.placed(path))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.entry(path).is_ok_and(|entry| entry.is_file)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.entry(path).is_ok_and(|entry| entry.is_folder)
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.host.is_link(&self.placed(path))
    }

    pub fn allows(&self, path: &Path, permission: Permission) -> bool {
        self.host.allows(&self.placed(path), permission)
    }

    /// One name for a file, however it was reached.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let path = self.placed(path);
        let real = self.host.real_path(&path).or_else(|_| self.host.absolute(&path));
        real.unwrap_or_else(|_| path.into_owned())
    }

    /// The path from the root, with `.` and `..` worked out and links left as they are.
    pub fn full_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(without_dots(&self.host.absolute(&self.placed(&Path::new(".").join(path)))?))
    }

    /// The names in a folder, in order.
    pub fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names = self.host.names_in(&self.placed(folder))?;
        names.sort();
        Ok(names)
    }

    pub fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        if mode != Mode::Read {
            self.allow_change()?;
        }
        self.host.open(&self.placed(path), mode)
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let size = self.entry(path)?.bytes;
        if size > MAX_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GB"));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        self.open(path, Mode::Read)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        self.allow_change()?;
        let path = self.placed(path);
        match change {
            Change::RenameTo(new) => self.host.change(&path, Change::RenameTo(&self.placed(new))),
            _ => self.host.change(&path, change),
        }
    }

    /// Makes a folder the working one.
    pub fn enter(&mut self, folder: &Path) -> io::Result<()> {
        self.allow_change()?;
        if !self.entry(folder)?.is_folder {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        self.folder = Some(self.host.real_path(&self.placed(folder))?);
        Ok(())
    }

    /// A name that no file has, in the folder for temporary files.
    pub fn temporary(&self, word: &str) -> io::Result<PathBuf> {
        Ok(self.host.temporary_folder()?.join(format!("hornbook_{word}_{:016x}", self.seed())))
    }

    pub fn variable(&self, name: &str) -> io::Result<Option<String>> {
        self.variables.get(name).cloned().map_or_else(|| self.host.variable(name), Ok)
    }

    pub fn set_variable(&mut self, name: String, value: Option<String>) {
        self.variables.insert(name, value);
    }

    /// Runs a command line, and gives its exit status.
    pub fn shell(&self, line: &str) -> io::Result<i32> {
        self.allow_change()?;
        self.host.shell(line, &self.placed(Path::new(".")), &self.variables)
    }
}
