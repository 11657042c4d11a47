//! Finds and reads source files, and remembers them for `make/0` and `ensure_loaded/1`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::compile::PredicateId;
use crate::diagnostic::Diagnostic;
use crate::engine::Machine;
use crate::host::Outside;
use crate::host::file_names::path_of;
use crate::source::{
    Decoded, Source, as_program, composed, decode, decomposed, plain_lines, program_of,
};
use crate::stream::Streams;
use crate::term::{Atom, Cell, Error, Heap, Result};

/// The endings that a Prolog file's name may have, and that may be left out when it is named.
pub const ENDINGS: [&str; 7] = ["pl", "prolog", "pro", "PL", "Pl", "PRO", "pl.txt"];

/// Whether a file's name says that it holds Prolog.
pub fn has_ending(path: &Path) -> bool {
    let name = path.to_string_lossy();
    ENDINGS.iter().any(|ending| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.')))
}

/// The same, for a program or a file of unit tests.
pub fn holds_prolog(path: &Path) -> bool {
    has_ending(path) || path.extension().is_some_and(|ending| ending == "plt")
}

/// The error for loading what is no program, but a `kind` such as "a folder".
pub fn not_a_program(name: &str, kind: &str) -> Error {
    Error::domain("prolog_text", name).because(format!("it is {kind}"))
}

/// A file that has been consulted.
#[derive(Default)]
pub struct LoadedFile {
    /// The module that it declares.
    pub module: Option<Atom>,
    /// The module that it was last loaded into.
    pub context: Option<Atom>,
    /// The file and those that it includes, as they were read.
    pub texts: Vec<(PathBuf, Arc<Source>)>,
    /// The predicates that it gave clauses to.
    pub predicates: Vec<PredicateId>,
}

impl LoadedFile {
    pub fn has_changed(&self, streams: &Streams) -> bool {
        self.texts.iter().any(|(path, source)| {
            streams
                .outside
                .read(path)
                .is_ok_and(|bytes| composed(&decode(&bytes, streams.legacy).text) != source.text)
        })
    }
}

/// By absolute path, as a pinned atom, in the order of loading.
#[derive(Default)]
pub struct LoadedFiles(pub IndexMap<Atom, LoadedFile>);

/// The text of `dir/file`, an atom or a string.
pub fn path_text(heap: &Heap, mut term: Cell) -> Result<String> {
    let whole = term;
    let text = |part| {
        heap.atom_text(part).or_else(|| heap.as_string(part)).ok_or_else(|| {
            if heap.is_ground(whole) {
                Error::domain("source_sink", whole)
            } else {
                Error::instantiation()
            }
        })
    };
    let mut parts = Vec::new();
    while let Some([directory, name]) =
        heap.matches(term, Atom::SLASH).filter(|_| parts.len() < heap.top())
    {
        parts.push(text(name)?);
        term = directory;
    }
    parts.push(text(term)?);
    parts.reverse();
    Ok(parts.join("/"))
}

/// `Name`, if the term is `Alias(Name)`.
pub fn name_under(alias: &str, heap: &Heap, term: Cell) -> Result<Option<String>> {
    let aliased = heap
        .as_compound(term)
        .filter(|term| term.arity == 1 && heap.atoms.text(term.name) == alias);
    aliased.map(|aliased| path_text(heap, heap.arg(aliased, 0))).transpose()
}

/// `Name`, if the term is `library(Name)`.
pub fn library_name(heap: &Heap, term: Cell) -> Result<Option<String>> {
    name_under("library", heap, term)
}

/// The file that a name means, beside the file that is being loaded or else in the working folder.
pub fn find(outside: &Outside, name: &str, beside: Option<&Path>) -> Option<PathBuf> {
    let folders = beside.and_then(Path::parent).into_iter().chain([Path::new("")]);
    let spellings = [Some(name.to_owned()), (!name.is_ascii()).then(|| decomposed(name))];
    let places =
        folders.flat_map(|folder| spellings.iter().flatten().map(move |name| (folder, name)));
    let mut candidates = places.flat_map(|(folder, name)| {
        let inside = |name: &str| folder.join(path_of(name));
        let with_endings = ENDINGS.map(|ending| inside(&format!("{name}.{ending}")));
        // Notepad adds an ending that Windows then hides.
        let hidden = has_ending(name.as_ref()).then(|| inside(&format!("{name}.txt")));
        with_endings.into_iter().chain([inside(name)]).chain(hidden)
    });
    candidates.find(|path| outside.is_file(path))
}

/// Reads a source file. Messages call it by its path from the working folder, if it is under that.
pub fn read(machine: &mut Machine, path: &Path) -> Result<Arc<Source>> {
    if let Some(text) = super::puzzles::text(path) {
        return Ok(Source::new(path.to_string_lossy(), text));
    }
    let here = machine.outside().real_path(Path::new("."));
    let name = path.strip_prefix(here).unwrap_or(path).to_string_lossy();
    let unreadable = |error: std::io::Error| {
        Error::permission("open", "source_sink", &*name).because(error.to_string())
    };
    let decoded = match machine.parts.loader().loads.unsaved.iter().find(|(own, _)| own == path) {
        Some((_, text)) => as_program(Decoded { text: plain_lines(text), ..Decoded::default() }),
        None => {
            program_of(&machine.outside().read(path).map_err(unreadable)?, machine.streams.legacy)
        }
    };
    let decoded = decoded.map_err(|kind| not_a_program(&name, kind))?;
    if let Some(remark) = Diagnostic::of_encoding(&name, &decoded) {
        machine.streams.inform(remark);
    }
    Ok(Source::saved(name, decoded))
}
