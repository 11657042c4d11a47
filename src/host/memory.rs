//! A host whose files, input and output are all in memory, as a browser page or a test needs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::clock::Clock;
use super::console::Console;
use super::file_names::{name_of, without_dots};
use super::interface::{Change, Entry, File, Host, Mode, Permission, Variables, refusal};
use super::recorder::Recorder;
use crate::diagnostic::Diagnostic;

// More than this is taken for a runaway program.
const MOST_BYTES: usize = 128 << 20;
const MOST_ENTRIES: usize = 10_000;

const TEMPORARY_FOLDER: &str = "/tmp";

/// A host that touches nothing outside itself. Its working folder is `/`, and it has no shell.
///
/// Clones share their files, input and output: give one to a session, and keep another.
#[derive(Clone)]
pub struct MemoryHost {
    disk: Rc<Disk>,
    recorder: Recorder,
    clock: Clock,
    zone: jiff::tz::TimeZone,
    random: Rc<RefCell<fastrand::Rng>>,
}

#[derive(Default)]
struct Disk {
    /// By path from the root. `None` is a folder.
    entries: RefCell<BTreeMap<PathBuf, Option<Rc<Contents>>>>,
    used: Rc<Cell<usize>>,
}

struct Contents {
    bytes: RefCell<Vec<u8>>,
    modified: Cell<f64>,
    is_written: Cell<bool>,
    /// The bytes of all the disk's files.
    used: Rc<Cell<usize>>,
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.used.update(|used| used - self.bytes.borrow().len());
    }
}

fn whole(path: &Path) -> PathBuf {
    without_dots(&Path::new("/").join(path))
}

impl MemoryHost {
    /// A host with no files, and no input yet.
    pub fn new() -> MemoryHost {
        MemoryHost::with_clock(super::native::CLOCK)
    }

    /// The same, for WebAssembly, where time stands still unless `now` gives the seconds since 1970.
    pub fn timed_by(now: fn() -> f64) -> MemoryHost {
        MemoryHost::with_clock(Clock::reading(now))
    }

    #[doc(hidden)]
    pub fn with_clock(clock: Clock) -> MemoryHost {
        let disk = Rc::<Disk>::default();
        disk.entries.borrow_mut().insert("/".into(), None);
        let random = Rc::new(fastrand::Rng::with_seed((clock.now)().to_bits()).into());
        let zone = jiff::tz::TimeZone::UTC;
        MemoryHost { disk, recorder: Recorder::default(), clock, zone, random }
    }

    /// Puts the host this many seconds ahead of UTC.
    #[doc(hidden)]
    pub fn set_time_zone(&mut self, seconds: i32) {
        let offset = jiff::tz::Offset::from_seconds(seconds).unwrap_or(jiff::tz::Offset::UTC);
        self.zone = offset.to_time_zone();
    }

    /// Has a session's random numbers be the same in every run.
    #[doc(hidden)]
    pub fn fix_seed(&self) {
        self.random.borrow_mut().seed(0);
    }

    /// Makes or replaces a file, and makes the folders that it is in.
    pub fn write_file(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        let path = whole(path.as_ref());
        for folder in Vec::from_iter(path.ancestors().skip(1)).into_iter().rev() {
            if self.find(folder).is_err() {
                self.add(folder, None)?;
            }
        }
        self.open(&path, Mode::Write)?.write_all(bytes.as_ref())
    }

    /// What a file holds, such as one that the program has written and closed.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        Some(self.find(path.as_ref()).ok()??.bytes.borrow().clone())
    }

    /// The files that have been written since this was last called, named from the working folder.
    #[doc(hidden)]
    pub fn take_written(&self) -> Vec<String> {
        let entries = self.disk.entries.borrow();
        let files = entries.iter().filter_map(|(path, contents)| Some((path, contents.as_ref()?)));
        let written = files.filter(|(_, contents)| contents.is_written.take());
        written.map(|(path, _)| name_of(path).trim_start_matches('/').to_owned()).collect()
    }

    /// Adds lines to what the program can read. A line also serves as a key for the tracer.
    pub fn give_input(&self, lines: &str) {
        self.recorder.type_lines(lines);
    }

    /// After what has been given, the program meets the end of the input, and never waits for more.
    pub fn end_input(&self) {
        self.recorder.end_input();
    }

    /// What has been written since this was last called.
    pub fn take_output(&self) -> String {
        self.recorder.take_output()
    }

    /// What has been reported since this was last called.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.recorder.take_diagnostics()
    }

    #[doc(hidden)]
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    fn find(&self, path: &Path) -> io::Result<Option<Rc<Contents>>> {
        let entries = self.disk.entries.borrow();
        let found = entries.get(&whole(path)).filter(|_| !path.as_os_str().is_empty());
        found.cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn expect_folder(&self, path: &Path) -> io::Result<()> {
        self.find(path)?.map_or(Ok(()), |_| Err(ErrorKind::NotADirectory.into()))
    }

    fn add(&self, path: &Path, contents: Option<Rc<Contents>>) -> io::Result<()> {
        let path = whole(path);
        self.expect_folder(path.parent().ok_or(ErrorKind::NotFound)?)?;
        let mut entries = self.disk.entries.borrow_mut();
        if entries.len() >= MOST_ENTRIES {
            return Err(ErrorKind::StorageFull.into());
        }
        entries.insert(path, contents);
        Ok(())
    }

    fn remove(&self, path: &Path) {
        self.disk.entries.borrow_mut().remove(&whole(path));
    }

    /// A folder and all that is under it, each folder before what it holds.
    fn under(&self, folder: &Path) -> Vec<PathBuf> {
        let (entries, folder) = (self.disk.entries.borrow(), whole(folder));
        let later = entries.range(folder.clone()..).map(|(path, _)| path.clone());
        later.take_while(|path| path.starts_with(&folder)).collect()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let is_folder = self.find(from)?.is_none();
        match self.find(to) {
            _ if from == to => return Ok(()),
            _ if to.starts_with(from) => return Err(ErrorKind::InvalidInput.into()),
            Ok(other) if is_folder || other.is_none() => {
                return Err(ErrorKind::AlreadyExists.into());
            }
            _ => {}
        }
        for path in self.under(from) {
            let contents = self.find(&path)?.inspect(|moved| moved.is_written.set(true));
            self.add(&to.join(path.strip_prefix(from).unwrap_or(&path)), contents)?;
            self.remove(&path);
        }
        Ok(())
    }
}

impl Default for MemoryHost {
    fn default() -> MemoryHost {
        MemoryHost::new()
    }
}

impl Host for MemoryHost {
    fn console(&mut self) -> &mut dyn Console {
        &mut self.recorder
    }

    fn clock(&self) -> Clock {
        self.clock
    }

    fn time_zone(&self) -> jiff::tz::TimeZone {
        self.zone.clone()
    }

    fn seed(&self) -> u64 {
        self.random.borrow_mut().u64(..)
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(whole(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.find(path).map(|_| whole(path))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let file = self.find(path)?.map(|it| (it.bytes.borrow().len() as u64, it.modified.get()));
        let (bytes, modified) = file.unwrap_or_default();
        Ok(Entry { is_file: file.is_some(), is_folder: file.is_none(), bytes, modified })
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn allows(&self, path: &Path, permission: Permission) -> bool {
        match permission {
            Permission::Read => self.find(path).is_ok(),
            Permission::Write => {
                whole(path).parent().is_none_or(|it| self.expect_folder(it).is_ok())
            }
            Permission::Execute => self.expect_folder(path).is_ok(),
        }
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.expect_folder(folder)?;
        let (all, folder) = (self.under(folder), whole(folder));
        let inside = all.iter().filter(|path| path.parent() == Some(&folder));
        Ok(inside.filter_map(|path| Some(name_of(path.file_name()?.as_ref()))).collect())
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        let contents = match self.find(path) {
            Ok(None) => return Err(ErrorKind::IsADirectory.into()),
            Ok(Some(contents)) if mode != Mode::Write => contents,
            Err(missing) if mode == Mode::Read => return Err(missing),
            _ => {
                let (modified, used) = ((self.clock.now)().into(), self.disk.used.clone());
                let (bytes, is_written) = (RefCell::default(), true.into());
                let empty = Rc::new(Contents { bytes, modified, is_written, used });
                self.add(path, Some(empty.clone())).map(|()| empty)?
            }
        };
        let at = if mode == Mode::Append { contents.bytes.borrow().len() as u64 } else { 0 };
        Ok(Box::new(OpenFile { contents, at, now: self.clock.now }))
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Delete if self.find(path)?.is_none() => Err(ErrorKind::IsADirectory.into()),
            Change::DeleteFolder if !self.names_in(path)?.is_empty() => {
                Err(ErrorKind::DirectoryNotEmpty.into())
            }
            Change::Delete | Change::DeleteFolder => whole(path)
                .parent()
                .map(|_| self.remove(path))
                .ok_or(ErrorKind::ResourceBusy.into()),
            Change::RenameTo(new) => self.rename(&whole(path), &whole(new)),
            Change::MakeFolder if self.find(path).is_ok() => Err(ErrorKind::AlreadyExists.into()),
            Change::MakeFolder => self.add(path, None),
        }
    }

    fn temporary_folder(&self) -> io::Result<PathBuf> {
        let folder = Path::new(TEMPORARY_FOLDER);
        self.expect_folder(folder).or_else(|_| self.change(folder, Change::MakeFolder))?;
        Ok(folder.to_owned())
    }

    fn variable(&self, _: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    fn shell(&self, _: &str, _: &Path, _: &Variables) -> io::Result<i32> {
        refusal("there is no shell here")
    }
}

struct OpenFile {
    contents: Rc<Contents>,
    at: u64,
    now: fn() -> f64,
}

impl OpenFile {
    fn with_cursor<T>(&mut self, work: impl FnOnce(&mut Cursor<&mut Vec<u8>>) -> T) -> T {
        let bytes = &mut *self.contents.bytes.borrow_mut();
        let (before, mut cursor) = (bytes.len(), Cursor::new(bytes));
        cursor.set_position(self.at);
        let result = work(&mut cursor);
        self.at = cursor.position();
        self.contents.used.update(|used| used + cursor.get_ref().len() - before);
        result
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_cursor(|cursor| cursor.read(buffer))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.at.saturating_add(bytes.len() as u64);
        let growth = end.saturating_sub(self.contents.bytes.borrow().len() as u64);
        if growth > (MOST_BYTES - self.contents.used.get()) as u64 {
            return Err(ErrorKind::StorageFull.into());
        }
        self.contents.modified.set((self.now)());
        self.contents.is_written.set(true);
        self.with_cursor(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_cursor(|cursor| cursor.seek(to))
    }
}
