//! Lays out one student's files and the teacher's in a host of their own, and finds which to load.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::rules::Rules;
use crate::host::file_names::name_of;
use crate::host::{Clock, MemoryHost, Outside, Sandbox};
use crate::session::{Consults, Named, Session, Term, has_ending, named_files};
use crate::source::decode;

/// A file, named by its path with `/` between the parts.
#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// What one student has handed in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Work {
    pub files: Vec<File>,
    /// The names of those to load, unless another of them does so.
    pub programs: Vec<String>,
}

/// All that a program can reach.
pub struct Desk {
    host: MemoryHost,
    /// The working folder: the deepest one that has every program under it.
    pub folder: PathBuf,
    /// The teacher's programs.
    pub given: Vec<PathBuf>,
    programs: Vec<PathBuf>,
}

/// A name's path under a folder, which it cannot climb out of.
fn under(folder: &Path, name: &str) -> PathBuf {
    let parts = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
    folder.join(parts.collect::<PathBuf>())
}

fn is_namesake(one: &File, other: &File) -> bool {
    let last = |file: &File| file.name.rsplit('/').next().map(str::to_lowercase);
    last(one) == last(other)
}

impl Desk {
    pub fn new(clock: Clock, work: &Work, given: &[&File]) -> Desk {
        let (host, root) = (MemoryHost::with_clock(clock), Path::new("/"));
        host.end_input();
        let mut programs: Vec<PathBuf> = work.programs.iter().map(|it| under(root, it)).collect();
        programs.sort_by_cached_key(|path| name_of(path).to_lowercase());
        let mut folders = programs.first().into_iter().flat_map(|first| first.ancestors().skip(1));
        let folder = folders.find(|it| programs.iter().all(|path| path.starts_with(it)));
        let folder = folder.unwrap_or(root).to_owned();
        // A name that no file can have is reported when it is loaded.
        let put = |path: &Path, bytes: &[u8]| drop(host.write_file(path, bytes));
        let text = |file: &File| decode(&file.bytes, None).text;
        for file in &work.files {
            let path = under(root, &file.name);
            let Some(teachers) = given.iter().find(|it| is_namesake(it, file)) else {
                put(&path, &file.bytes);
                continue;
            };
            // A copy of a given file may have the student's own work added to it.
            let place = programs.iter().position(|program| *program == path);
            if place.map(|place| programs.remove(place)).is_some() && text(file) != text(teachers) {
                let stem = path.file_stem().unwrap_or_default().display();
                programs.insert(0, path.with_file_name(format!("{stem} (own copy).pl")));
                put(&programs[0], &file.bytes);
            }
        }
        let place = |file: &&File| {
            let path = under(&folder, &file.name);
            let is_program = has_ending(&path);
            // Wherever the teacher keeps it, the student knows it by its last name.
            let signpost = format!(":- ensure_loaded({}).\n", Term::from(&*name_of(&path)));
            let nearby = folder.join(path.file_name()?);
            put(&nearby, if is_program { signpost.as_bytes() } else { &file.bytes });
            put(&path, &file.bytes);
            is_program.then_some(path)
        };
        let given = given.iter().filter_map(place).collect();
        Desk { host, folder, given, programs }
    }

    pub fn session(&self, has_sandbox: bool) -> Session {
        self.host.fix_seed();
        let mut session = match has_sandbox {
            true => Session::with_host(Sandbox::new(self.host.clone(), ["/"])),
            false => Session::with_host(self.host.clone()),
        };
        // With no files, there is no folder to enter.
        let _ = session.enter(&self.folder);
        session
    }

    /// The programs that no other loads. Of those that load each other, it is the first.
    pub fn entry_points(&self, rules: &Rules) -> Vec<PathBuf> {
        if self.programs.len() < 2 {
            return self.programs.clone();
        }
        let mut outside = Outside::new(self.host.clone());
        let _ = outside.enter(&self.folder);
        let names = |path: &PathBuf| {
            named_files(&decode(&outside.read(path).unwrap_or_default(), rules.encoding).text)
        };
        let files = Vec::from_iter(self.programs.iter().map(|path| (path, names(path))));
        let find = |from: &Path, named: &Named| named.declared_file(&outside, from);
        let files = files.iter().map(|(path, names)| (path.as_path(), names.as_slice())).collect();
        let consults = Consults { files, find: &find };
        self.programs.iter().filter(|path| consults.is_main(path)).cloned().collect()
    }
}
