//! Finds who is to be marked, and what each of them handed in.
//!
//! `entries` lists a folder or an archive, and `layouts` tells whose each entry is. A student's
//! files are read only when their turn comes, by `submission`, and only into memory.

mod entries;
mod layouts;
mod submission;
mod uploads;

use std::io::stderr;
use std::path::{Path, PathBuf};

pub use submission::Submission;

use super::super::exit::say;
use super::assignment::Assignment;
use super::options::{Format, Options};
use crate::source::Legacy;
use entries::{Entry, Store};

#[derive(Default)]
pub struct Student {
    pub name: String,
    /// The number that Moodle or Canvas has for them.
    pub id: String,
    /// Whether a program that was named on the command line is marked without its folder.
    pub is_cut_off: bool,
    is_late: bool,
    /// Named as the student would have them.
    entries: Vec<Entry>,
    /// The one file to load, if it was named on the command line.
    main: Option<PathBuf>,
}

pub struct Class {
    pub students: Vec<Student>,
    store: Store,
    encoding: Option<Legacy>,
    /// Whether programs are loaded where they lie, as they are for a handout of version 1.
    is_in_place: bool,
}

/// The entries of a file or a folder that was named on the command line.
fn entries_of(path: &Path, not_these: &[PathBuf]) -> Result<Vec<Entry>, String> {
    let listed = match path.is_dir() {
        true => entries::in_folder(path, not_these, entries::MOST_IN_CLASS),
        false => Ok(vec![Entry::of_file(path)]),
    };
    listed.map_err(|problem| format!("{} {problem}", path.display()))
}

/// A program, and then the rest of its folder if it may have that.
fn program_and_helpers(program: &Path, folder: Option<&Path>, not_these: &[PathBuf]) -> Vec<Entry> {
    let (own, most) = (Entry::of_file(program), submission::MOST_FILES - 1);
    let list = |folder| {
        entries::in_folder(folder, not_these, most)
            .unwrap_or_else(|_| entries::programs_in(folder, not_these, most))
    };
    let mut beside = folder.map(list).unwrap_or_default();
    beside.retain(|entry| entry.path != own.path && !submission::is_archive(&entry.path));
    beside.insert(0, own);
    beside
}

impl Class {
    pub fn find(options: &Options, assignment: &Assignment) -> Result<Class, String> {
        let Options { programs, class, format, .. } = options;
        let is_in_place = !assignment.handout.is_strict()
            && class.is_none()
            && *format != Format::Gradescope
            && !programs.iter().any(|path| path.is_dir());
        let encoding = options.rules.encoding;
        let mut found =
            Class { students: Vec::new(), store: Store::default(), encoding, is_in_place };
        if *format == Format::Gradescope {
            let all = class.iter().chain(programs).map(|path| entries_of(path, &assignment.paths));
            let entries = all.collect::<Result<Vec<_>, _>>()?.concat();
            found.students.push(Student {
                name: "submission".into(),
                entries,
                ..Student::default()
            });
        } else if let Some(path) = class {
            found
                .add_class(path, assignment)
                .map_err(|problem| format!("{} {problem}", path.display()))?;
        } else {
            found.add_programs(options, assignment)?;
        }
        Ok(found)
    }

    fn add_class(&mut self, path: &Path, assignment: &Assignment) -> Result<(), String> {
        let mut entries = match path.is_dir() {
            true => entries::in_folder(path, &assignment.paths, entries::MOST_IN_CLASS)?,
            false => self.store.open(path)?,
        };
        if let Some(name) = layouts::unwrap(&mut entries, &self.store) {
            let line = format!("hornbook: taking each file in {name} for one student's work");
            say(&mut stderr(), &line, 0);
        }
        self.students = layouts::students(entries);
        if self.students.is_empty() { Err("has nobody's work in it".into()) } else { Ok(()) }
    }

    fn add_programs(&mut self, options: &Options, assignment: &Assignment) -> Result<(), String> {
        let real = |path: &PathBuf| dunce::canonicalize(path).ok();
        let mut named: Vec<PathBuf> =
            options.programs.iter().chain([&options.handout]).filter_map(real).collect();
        named.sort();
        // A model solution is trusted. Any other program must be all that is named in its folder.
        let is_apart = |folder: &Path| {
            let second = named.get(named.partition_point(|path| **path < *folder) + 1);
            options.rules.records || second.is_none_or(|path| !path.starts_with(folder))
        };
        for path in &options.programs {
            let is_whole = path.is_dir()
                || (submission::is_archive(&path.to_string_lossy()) && !self.is_in_place);
            let whole_path = real(path);
            let folder =
                whole_path.as_deref().and_then(Path::parent).filter(|folder| is_apart(folder));
            let is_cut_off = folder.is_none() && !is_whole && !self.is_in_place;
            let entries = match () {
                _ if self.is_in_place => Vec::new(),
                _ if is_whole => entries_of(path, &assignment.paths)?,
                _ => program_and_helpers(path, folder, &assignment.paths),
            };
            let (name, main) = (path.display().to_string(), (!is_whole).then(|| path.clone()));
            self.students.push(Student { name, entries, main, is_cut_off, ..Student::default() });
        }
        if self.students.is_empty() {
            // The queries run by themselves.
            let main = Some(PathBuf::new());
            self.students.push(Student { name: "(no program)".into(), main, ..Student::default() });
        }
        Ok(())
    }

    pub fn submission(&self, student: &Student) -> Submission {
        match self.is_in_place {
            true => {
                let in_place = student.main.clone().filter(|path| !path.as_os_str().is_empty());
                Submission { in_place, ..Submission::default() }
            }
            false => Submission::gather(student, &self.store, self.encoding),
        }
    }
}
