//! The page's files, and how a session comes to load them.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::texts::is_program;
use crate::diagnostic::Diagnostic;
use crate::host::{Clock, MemoryHost, Outside};
use crate::notebook;
use crate::session::{Answers, Consults, Named, Session, named_files};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date_milliseconds() -> f64;
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn running_milliseconds() -> f64;
}

pub fn running_seconds() -> f64 {
    running_milliseconds() / 1000.0
}

/// The date is read once, since it is coarser than the running time.
fn now() -> f64 {
    static START: LazyLock<f64> =
        LazyLock::new(|| date_milliseconds() / 1000.0 - running_seconds());
    *START + running_seconds()
}

pub fn clock() -> Clock {
    Clock { cpu_time: running_seconds, ..Clock::reading(now) }
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Deserialize)]
pub struct Program {
    pub files: Vec<File>,
    /// The file that the user is looking at.
    pub open: String,
    /// If that is a notebook, the cell whose program is meant.
    pub cell: Option<usize>,
}

impl Program {
    pub fn host(&self) -> MemoryHost {
        let host = MemoryHost::with_clock(clock());
        for File { name, text } in &self.files {
            // A name that no file can have is reported when it is loaded.
            let _ = host.write_file(name, text);
        }
        host
    }

    /// The query that loads the program from the file `main`.
    pub fn loading<'a>(&self, session: &'a mut Session, main: &str) -> Answers<'a> {
        let html = self.files.iter().find(|file| file.name == main && self.cell.is_some());
        match (html.and_then(|file| notebook::parse(&file.text).ok()), self.cell) {
            (Some(cells), Some(index)) => {
                notebook::loading(session, main, &cells, index.min(cells.len() - 1))
            }
            _ => session.loading_file(Path::new(main)),
        }
    }

    /// A session that has read the program without running it, and the faults that it found.
    pub fn linted(&self, main: &str) -> (Session, Vec<Diagnostic>) {
        let host = self.host();
        host.end_input();
        let mut session = Session::with_host(host);
        let found = session.lint(&[main], |session, main| self.loading(session, main));
        (session, found)
    }

    /// The file to load: the open one, or the one that loads it along with the most others.
    pub fn main(&self) -> &str {
        if self.cell.is_some() || self.files.len() < 2 {
            return &self.open;
        }
        let path = |name: &str| Path::new("/").join(name);
        let is_open = |file: &&File| file.name == self.open;
        let others = self.files.iter().filter(|it| !is_open(it) && is_program(&it.name));
        let programs = self.files.iter().filter(is_open).chain(others);
        let files = Vec::from_iter(programs.map(|it| (path(&it.name), named_files(&it.text))));
        let outside = Outside::new(self.host());
        let find = |from: &Path, named: &Named| named.declared_file(&outside, from);
        let files = files.iter().map(|(path, names)| (path.as_path(), names.as_slice())).collect();
        let mains = Consults { files, find: &find }.mains_of(&path(&self.open));
        let main = self.files.iter().find(|file| mains.first() == Some(&path(&file.name)));
        main.map_or(&self.open, |file| &file.name)
    }
}
