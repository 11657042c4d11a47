//! The host that programs are linted on: the disk, read only, on which each open buffer counts
//! as a file. The session is given the buffers' texts.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::uris;
use crate::host::file_names::{name_of, without_dots};
use crate::host::{
    Change, Clock, Console, Entry, File, Host, Mode, NativeHost, Permission, Recorder, Variables,
    refusal,
};

const READ_ONLY: &str = "the language server only reads files";

pub struct Overlay {
    disk: NativeHost,
    /// By real path. The file and its folders need not be on the disk.
    buffers: BTreeSet<PathBuf>,
    /// Standard input and output are the protocol's.
    console: Recorder,
}

impl Overlay {
    pub fn new(buffers: impl Iterator<Item = PathBuf>) -> Overlay {
        let console = Recorder::default();
        Overlay { disk: NativeHost::new(), buffers: buffers.collect(), console }
    }

    /// The rest of the path of each buffer that lies under a folder.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = uris::real(folder);
        self.buffers.iter().filter_map(move |path| path.strip_prefix(&folder).ok())
    }
}

impl Host for Overlay {
    fn console(&mut self) -> &mut dyn Console {
        &mut self.console
    }

    fn clock(&self) -> Clock {
        self.disk.clock()
    }

    fn time_zone(&self) -> jiff::tz::TimeZone {
        self.disk.time_zone()
    }

    fn seed(&self) -> u64 {
        self.disk.seed()
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk.absolute(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(uris::real(path))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.disk.entry(path).or_else(|missing| {
            // Most paths that are asked for are guesses at an ending, and need no closer look.
            let plain = without_dots(path);
            let is_near = |own: &PathBuf| own.iter().any(|it| Some(it) == plain.file_name());
            let rest = self.buffers.iter().any(is_near).then(|| self.under(path).next()).flatten();
            let is_file = rest.ok_or(missing)?.as_os_str().is_empty();
            Ok(Entry { is_file, is_folder: !is_file, bytes: 0, modified: 0.0 })
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        self.disk.is_link(path)
    }

    fn allows(&self, path: &Path, permission: Permission) -> bool {
        permission == Permission::Read && self.entry(path).is_ok()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names = self.disk.names_in(folder).unwrap_or_default();
        names.extend(self.under(folder).filter_map(|it| Some(name_of(it.iter().next()?.as_ref()))));
        Ok(names)
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        // A pipe or a device could keep the server waiting.
        let is_plain = mode == Mode::Read && self.disk.entry(path)?.is_file;
        if is_plain { self.disk.open(path, mode) } else { refusal(READ_ONLY) }
    }

    fn change(&self, _: &Path, _: Change) -> io::Result<()> {
        refusal(READ_ONLY)
    }

    fn temporary_folder(&self) -> io::Result<PathBuf> {
        refusal(READ_ONLY)
    }

    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        self.disk.variable(name)
    }

    fn shell(&self, _: &str, _: &Path, _: &Variables) -> io::Result<i32> {
        refusal(READ_ONLY)
    }
}
