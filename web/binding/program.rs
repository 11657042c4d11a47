//! The page's files, and how a session comes to load them.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::diagnostic::Diagnostic;
use crate::host::{Clock, MemoryHost};
use crate::notebook;
use crate::session::{Answers, Session};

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
        let others = self.files.iter().map(|file| &*file.name);
        let others = others.filter(|&name| name != self.open && super::texts::is_program(name));
        let open = Path::new("/").join(&self.open);
        let reach = |name: &&str| {
            let loaded = self.linted(name).0.loaded_files();
            loaded.contains(&open).then_some(loaded.len())
        };
        if self.cell.is_some() || others.clone().next().is_none() {
            return &self.open;
        }
        others.chain([&*self.open]).max_by_key(reach).unwrap_or(&self.open)
    }
}
