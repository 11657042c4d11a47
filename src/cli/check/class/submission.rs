//! Reads one student's files, with those inside their archives, and tells which are programs.

use std::path::PathBuf;

use super::entries::{Entry, Store};
use super::{Student, uploads};
use crate::marking::{File, Work};
use crate::source::{Legacy, program_of, text_of};

pub const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 32 << 20;
const MOST_NESTED_ARCHIVES: usize = 2;

/// A student's archive may also hold a repository's history, which is passed over.
const MOST_ENTRIES: usize = 20_000;

/// Enough of a file to tell a document or a picture from text.
const SAMPLE_BYTES: u64 = 1 << 16;

/// The most files that a note names.
const MOST_NAMED: usize = 3;

const ENDINGS: [&str; 3] = ["pl", "pro", "prolog"];
const OTHER_ARCHIVES: [&str; 5] = ["rar", "7z", "gz", "tgz", "tar"];

#[derive(Default)]
pub struct Submission {
    /// The files, unless the program is loaded where it lies.
    pub work: Option<Work>,
    pub in_place: Option<PathBuf>,
    pub notes: Vec<String>,
    /// Whether there is nothing to mark. The notes say why.
    pub is_empty: bool,
}

/// In small letters, without its dot.
pub fn ending(name: &str) -> String {
    let last = name.rsplit('/').next().unwrap_or(name);
    last.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

fn without_ending(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(name, |(stem, _)| stem)
}

pub fn is_archive(name: &str) -> bool {
    ending(name) == "zip"
}

/// A name without its ending, or without both in `hw.pl.txt`.
pub fn stem(name: &str) -> &str {
    let stem = without_ending(name);
    if ENDINGS.contains(&&*ending(stem)) { without_ending(stem) } else { stem }
}

/// If a name is a program's, such as `HW.PL.txt`, the name that it was meant to have.
pub fn as_program(name: &str) -> Option<String> {
    let meant = if ending(name) == "txt" { without_ending(name) } else { name };
    ENDINGS.contains(&&*ending(meant)).then(|| format!("{}.{}", stem(meant), ending(meant)))
}

fn looks_like_prolog(file: &File, encoding: Option<Legacy>) -> bool {
    let is_clause = |line: &str| {
        line.starts_with(char::is_lowercase)
            && (line.contains(":-") || line.trim_end().ends_with(")."))
    };
    matches!(&*ending(&file.name), "txt" | "")
        && program_of(&file.bytes, encoding).is_ok_and(|it| it.text.lines().any(is_clause))
}

struct Gathering {
    encoding: Option<Legacy>,
    files: Vec<File>,
    bytes_left: u64,
    files_left: usize,
    /// What could not be read, which is always told.
    faults: Vec<String>,
    /// What is no program, which is told if nothing else is.
    documents: Vec<String>,
}

impl Gathering {
    fn read(&mut self, entry: &Entry, store: &Store) -> Result<Vec<u8>, String> {
        let bytes = store.read(entry, self.bytes_left + 1)?;
        let left = self.bytes_left.checked_sub(bytes.len() as u64);
        // After one file that is too large, the others are not tried at length.
        self.bytes_left = left.unwrap_or(self.bytes_left / 2);
        left.map(|_| bytes)
            .ok_or(format!("is too large: the limit is {} MB in all", MOST_BYTES >> 20))
    }

    fn count(&mut self, entries: &[Entry]) -> Result<(), String> {
        let left = self.files_left.checked_sub(entries.iter().filter(|it| !it.is_folder()).count());
        self.files_left =
            left.ok_or(format!("has too many files: the limit is {MOST_FILES} in all"))?;
        Ok(())
    }

    fn add_all(&mut self, folder: &str, entries: &[Entry], store: &Store, depth: usize) {
        for entry in entries.iter().filter(|entry| !entry.is_folder()) {
            let name = format!("{folder}{}", entry.path);
            if let Err(problem) = self.add(&name, entry, store, depth) {
                self.faults.push(format!("{name} {problem}"));
            }
        }
    }

    fn add(
        &mut self,
        name: &str,
        entry: &Entry,
        store: &Store,
        depth: usize,
    ) -> Result<(), String> {
        if is_archive(name) {
            if depth == MOST_NESTED_ARCHIVES {
                return Err("lies too deep in archives".into());
            }
            let mut inner = Store::default();
            let entries = inner.open_bytes(self.read(entry, store)?, MOST_ENTRIES)?;
            self.count(&entries)?;
            self.add_all(
                &name[..name.rfind('/').map_or(0, |at| at + 1)],
                &entries,
                &inner,
                depth + 1,
            );
            return Ok(());
        } else if OTHER_ARCHIVES.contains(&&*ending(name)) {
            return Err("is an archive, but not a ZIP".into());
        } else if let Err(kind) = text_of(&store.read(entry, SAMPLE_BYTES)?, self.encoding) {
            let told =
                if as_program(name).is_some() { &mut self.faults } else { &mut self.documents };
            told.push(format!("{name} is {kind}"));
            return Ok(());
        }
        let bytes = self.read(entry, store)?;
        match self.files.iter().find(|other| other.name == name) {
            None => self.files.push(File { name: name.to_owned(), bytes }),
            Some(other) if other.bytes == bytes => {}
            Some(_) => return Err("is there twice, and the first counts".into()),
        }
        Ok(())
    }

    /// Gives the programs the names that they were meant to have, and lists them.
    fn programs(&mut self) -> Vec<String> {
        let mut programs = Vec::new();
        for index in 0..self.files.len() {
            let File { name, bytes } = &self.files[index];
            match (as_program(name), program_of(bytes, self.encoding)) {
                (None, _) => self.documents.push(format!("{name} is not a Prolog file")),
                (_, Err(kind)) => self.faults.push(format!("{name} is {kind}")),
                (_, Ok(decoded)) if decoded.text.trim().is_empty() => {
                    self.documents.push(format!("{name} is empty"))
                }
                (Some(meant), Ok(_)) => {
                    if self.files.iter().all(|other| other.name != meant) {
                        self.files[index].name = meant;
                    }
                    programs.push(self.files[index].name.clone());
                }
            }
        }
        if programs.is_empty() {
            let likely = self.files.iter().filter(|file| looks_like_prolog(file, self.encoding));
            programs.extend(likely.map(|file| file.name.clone()));
        }
        programs
    }
}

fn first_few(mut notes: Vec<String>) -> Vec<String> {
    if notes.len() > MOST_NAMED {
        let more = notes.drain(MOST_NAMED..).count();
        notes.push(format!("and {more} more"));
    }
    notes
}

impl Submission {
    pub fn gather(student: &Student, store: &Store, encoding: Option<Legacy>) -> Submission {
        let mut notes = Vec::from_iter(student.is_late.then(|| "handed in late".to_owned()));
        let (files, faults, documents) = Default::default();
        let mut all = Gathering {
            encoding,
            files,
            bytes_left: MOST_BYTES,
            files_left: MOST_FILES,
            faults,
            documents,
        };
        match all.count(&student.entries) {
            Ok(()) => {
                all.add_all("", &uploads::latest(&student.entries, store, &mut notes), store, 0)
            }
            Err(problem) => all.faults.push(format!("the submission {problem}")),
        }
        let programs = match (&student.main, student.entries.first()) {
            (Some(_), main) => {
                // What is wrong with the files beside it is not its concern.
                let name = main.map(|main| &main.path);
                all.faults.retain(|fault| name.is_some_and(|name| fault.starts_with(name)));
                Vec::from_iter(
                    name.filter(|&name| all.files.iter().any(|it| it.name == *name)).cloned(),
                )
            }
            (None, _) => all.programs(),
        };
        let is_empty =
            programs.is_empty() && (student.main.is_none() || !student.entries.is_empty());
        if is_empty {
            let reasons = first_few([all.faults, all.documents].concat()).join(", ");
            notes.push(format!(
                "nothing to load: {}",
                if reasons.is_empty() { "there are no files" } else { &reasons }
            ));
        } else {
            notes.extend(first_few(all.faults));
        }
        Submission {
            work: Some(Work { files: all.files, programs }),
            in_place: None,
            notes,
            is_empty,
        }
    }
}
