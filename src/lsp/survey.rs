//! The Prolog files on the disk that might load an open one, and the names that each loads.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::session::{Named, holds_prolog, named_files};
use crate::source::decode;

/// How many files and folders are looked at, the nearest first.
const MOST_ENTRIES: usize = 20_000;

/// A larger file is taken for data, which loads nothing.
const MOST_BYTES: u64 = 2 << 20;

/// How many folders above a file its main file may be, outside the workspace.
const LEVELS_ABOVE: usize = 2;

/// When a file was changed, and its size.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let found = path.metadata().ok().filter(|found| found.is_file())?;
    Some((found.modified().ok()?, found.len()))
}

#[derive(Default)]
pub struct Survey {
    files: BTreeMap<PathBuf, (Stamp, Vec<Named>)>,
    /// How many entries the last look took.
    entries: usize,
}

impl Survey {
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[Named])> {
        self.files.iter().map(|(path, (_, names))| (path.as_path(), names.as_slice()))
    }

    /// Whether looking again is too quick to notice.
    pub fn is_small(&self) -> bool {
        self.entries < 500
    }

    /// Looks around the `open` files and under the `roots`, and reads the files that have changed.
    /// Tells whether any may now load something else.
    pub fn refresh<'a>(
        &mut self,
        open: impl Iterator<Item = &'a Path>,
        roots: impl Iterator<Item = &'a Path>,
    ) -> bool {
        let open = Vec::from_iter(open);
        let above = |level| open.iter().filter_map(move |file| file.ancestors().nth(1 + level));
        let near = (0..=LEVELS_ABOVE).flat_map(above).map(|folder| (folder.to_owned(), false));
        let mut folders = VecDeque::from_iter(near.chain(roots.map(|it| (it.to_owned(), true))));
        let (mut before, mut seen) = (std::mem::take(&mut self.files), HashSet::new());
        let mut has_changed = false;
        self.entries = 0;
        while let Some((folder, is_deep)) = folders.pop_front() {
            // A crowded folder nearby must leave room for the workspace.
            let room = (MOST_ENTRIES - self.entries) / if is_deep { 1 } else { 4 };
            let listing = seen.insert((folder.clone(), is_deep)).then(|| folder.read_dir().ok());
            for entry in listing.flatten().into_iter().flatten().flatten().take(room) {
                let (path, name) = (entry.path(), entry.file_name());
                self.entries += 1;
                if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
                    continue;
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend(is_deep.then_some((path, true)));
                } else if holds_prolog(&path) && !self.files.contains_key(&path) {
                    let (now, known) = (stamp(&path), before.remove(&path));
                    let names = match known {
                        Some((then, names)) if then == now => names,
                        known => {
                            let names = names_in(&path, now);
                            has_changed |= known.is_none_or(|(_, earlier)| earlier != names);
                            names
                        }
                    };
                    self.files.insert(path, (now, names));
                }
            }
        }
        has_changed || !before.is_empty()
    }
}

fn names_in(path: &Path, stamp: Stamp) -> Vec<Named> {
    let is_program = stamp.is_some_and(|(_, bytes)| bytes <= MOST_BYTES);
    let bytes = is_program.then(|| std::fs::read(path).ok()).flatten();
    named_files(&decode(&bytes.unwrap_or_default(), None).text)
}
