//! One program as `--lint` sees it: its files, its findings and its cross-references.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::survey::{Stamp, stamp};
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::{Index, Session};
use crate::source::Place;

// Even declarations can go on for ever, as with a `file_search_path/2` that leads to itself.
const MOST_INFERENCES: u64 = 5_000_000;
const LONGEST_TIME: Duration = Duration::from_secs(10);

pub struct Program {
    pub main: PathBuf,
    /// The working folder, from which places name their files.
    folder: PathBuf,
    /// Each file that was read, as it was on the disk then.
    files: Vec<(PathBuf, Stamp)>,
    pub findings: Vec<Diagnostic>,
    session: RefCell<Session>,
    index: OnceCell<Index>,
}

impl Program {
    /// Reads each of `parts` that an earlier one has not loaded.
    pub fn lint(mut session: Session, folder: &Path, main: &Path, parts: &[PathBuf]) -> Program {
        session.limit_inferences(Some(MOST_INFERENCES));
        session.limit_time(Some(LONGEST_TIME));
        // The main file is named in full, so it is found even if its folder has gone.
        let _ = session.enter(folder);
        let mut findings =
            session.lint(parts, |session, part| match session.loaded_files().contains(part) {
                true => session.query("true"),
                false => session.loading_file(part),
            });
        // A file that is consulted twice has its faults reported twice.
        let mut seen = HashSet::new();
        findings.retain(|it| it.severity() != Severity::Note && seen.insert(it.to_string()));
        let mut files = session.loaded_files();
        files.extend(Some(main.to_owned()).filter(|main| !files.contains(main)));
        let files = files.into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        let (main, folder, session) = (main.to_owned(), folder.to_owned(), session.into());
        Program { main, folder, files, findings, session, index: OnceCell::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    pub fn has(&self, file: &Path) -> bool {
        self.files().any(|own| own == file)
    }

    /// Whether none of its files has changed on the disk.
    pub fn is_current(&self) -> bool {
        self.files.iter().all(|(path, then)| stamp(path) == *then)
    }

    /// It is made on first use, since findings need none.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| self.session.borrow_mut().index())
    }

    pub fn file_of(&self, place: &Place) -> PathBuf {
        let named = self.folder.join(place.name());
        // A name that is not UTF-8 has lost its stray bytes.
        let is_same = |own: &&Path| own.to_string_lossy() == named.to_string_lossy();
        let own = place.name().contains('\u{fffd}').then(|| self.files().find(is_same));
        own.flatten().map_or_else(|| named.clone(), Path::to_owned)
    }

    /// The findings in a file. One that has no place counts as the main file's.
    pub fn findings_in<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a Diagnostic> {
        self.findings.iter().filter(move |finding| match finding.labels().next() {
            Some((place, _)) => self.file_of(place) == file,
            None => self.main == file,
        })
    }
}
