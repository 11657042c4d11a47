//! What the client has open, and which program each file belongs to.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    Location, Range, TextDocumentContentChangeEvent, TextDocumentItem, TextEdit, Uri,
    VersionedTextDocumentIdentifier,
};

use super::overlay::Overlay;
use super::positions::{Encoding, Gauge};
use super::program::Program;
use super::survey::Survey;
use super::uris;
use crate::host::Outside;
use crate::session::{Consults, Named, Session, find_program, named_files};
use crate::source::{Place, plain_lines};

/// How many of the programs that share a file are tried, for one that supplies all it needs.
const MOST_TRIED: usize = 8;

/// How many linted programs are kept between messages.
const MOST_KEPT: usize = 64;

/// How many folders above a file the working folder may be, when the file loads another.
const LEVELS_ABOVE: usize = 3;

pub struct Buffer {
    uri: Uri,
    pub version: i32,
    pub text: Rc<String>,
    /// Whether the files that it loads have been noted since it last changed.
    is_scanned: bool,
}

#[derive(Default)]
pub struct Workspace {
    pub encoding: Encoding,
    /// Each folder of the workspace, and its URI.
    roots: Vec<(PathBuf, String)>,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// The buffers that have been opened, changed or closed since this was last taken.
    pub touched: Vec<PathBuf>,
    /// Whether a message may have changed some finding.
    pub has_news: bool,
    survey: Survey,
    is_surveyed: bool,
    /// The names that each buffer loads.
    loaded: HashMap<PathBuf, Vec<Named>>,
    /// What each name means in each file. A workspace may have hundreds of files of one name.
    found: RefCell<HashMap<(OsString, String), Option<PathBuf>>>,
    mains: HashMap<PathBuf, Vec<PathBuf>>,
    /// By main file.
    programs: HashMap<PathBuf, Rc<Program>>,
}

/// The working folder from which a file finds what it names, and what it finds. A course's
/// programs are often started from the folder above their own.
fn located<'a>(outside: &Outside, from: &'a Path, name: &str) -> Option<(&'a Path, PathBuf)> {
    from.ancestors().skip(1).take(1 + LEVELS_ABOVE).find_map(|folder| {
        let found = find_program(outside, &folder.join(name).to_string_lossy(), None)?;
        Some((folder, outside.real_path(&found)))
    })
}

/// The program whose unit tests a `.plt` file holds.
fn tested_by(file: &Path) -> Option<Named> {
    let name = file.with_extension("pl").file_name()?.to_str()?.to_owned();
    (file.extension()? == "plt").then_some(Named { name, is_declared: false })
}

impl Workspace {
    pub fn new(encoding: Encoding) -> Workspace {
        Workspace { encoding, ..Workspace::default() }
    }

    pub fn add_root(&mut self, uri: &str) {
        self.remove_root(uri);
        let uri = uri.strip_suffix('/').unwrap_or(uri);
        self.roots.extend(uris::path_in(uri).map(|path| (uris::real(&path), uri.to_owned())));
    }

    pub fn remove_root(&mut self, uri: &str) {
        self.roots.retain(|(_, own)| own != uri.strip_suffix('/').unwrap_or(uri));
        self.doubt_disk();
    }

    /// Has the disk looked at again, before anything more is told.
    pub fn doubt_disk(&mut self) {
        (self.is_surveyed, self.has_news) = (false, true);
    }

    fn touch(&mut self, path: PathBuf) {
        self.programs.retain(|_, program| !program.has(&path));
        self.touched.push(path);
        self.has_news = true;
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let path = self.path_of(&uri);
        self.buffers
            .insert(path.clone(), Buffer { uri, version, text: text.into(), is_scanned: false });
        self.touch(path);
        self.doubt_disk();
    }

    pub fn change(
        &mut self,
        document: &VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Result<(), String> {
        let path = self.path_of(&document.uri);
        let buffer = self.buffers.get_mut(&path).ok_or("The document is not open.")?;
        let mut text = String::clone(&buffer.text);
        for change in changes {
            let offsets = |it: Range| [it.start, it.end].map(|at| self.encoding.offset(&text, at));
            let [start, end] = change.range.map_or([0, text.len()], offsets);
            text.replace_range(start.min(end)..start.max(end), &change.text);
        }
        (buffer.text, buffer.version, buffer.is_scanned) = (text.into(), document.version, false);
        self.touch(path);
        Ok(())
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = self.path_of(uri);
        self.buffers.remove(&path);
        self.loaded.remove(&path);
        self.touch(path);
        self.forget_programs();
        self.doubt_disk();
    }

    fn forget_programs(&mut self) {
        self.found.get_mut().clear();
        self.mains.clear();
        self.programs.clear();
    }

    /// Forgets what changes to buffers and to the disk have made untrue.
    pub fn refresh(&mut self) {
        let mut has_changed = false;
        for (path, buffer) in self.buffers.iter_mut().filter(|(_, it)| !it.is_scanned) {
            let names = named_files(&plain_lines(&buffer.text));
            has_changed |= self.loaded.insert(path.clone(), names.clone()) != Some(names);
            buffer.is_scanned = true;
        }
        // Some clients tell of no changes on the disk.
        if !std::mem::replace(&mut self.is_surveyed, true) || self.survey.is_small() {
            let roots = self.roots.iter().map(|(path, _)| path.as_path());
            has_changed |= self.survey.refresh(self.buffers.keys().map(PathBuf::as_path), roots);
        }
        self.programs.retain(|_, program| program.is_current());
        if has_changed {
            self.forget_programs();
        }
    }

    fn overlay(&self) -> Overlay {
        Overlay::new(self.buffers.keys().cloned())
    }

    fn session(&self) -> Session {
        let mut session = Session::with_host(self.overlay());
        session.use_unsaved(
            self.buffers.iter().map(|(path, it)| (path.clone(), it.text.clone())).collect(),
        );
        session
    }

    /// Asks which file loads which. Of files that load each other, `first` is the main one.
    fn consults<T>(&self, first: &Path, ask: impl FnOnce(&Consults, &Outside) -> T) -> T {
        let open = self.loaded.iter().map(|(path, names)| (path.as_path(), names.as_slice()));
        let saved = self.survey.files().filter(|(path, _)| !self.loaded.contains_key(*path));
        let mut files = Vec::from_iter(open.chain(saved));
        let tests = files.iter().filter_map(|&(path, _)| Some((path, [tested_by(path)?])));
        let tests = Vec::from_iter(tests);
        files.extend(tests.iter().map(|(path, names)| (*path, names.as_slice())));
        files.retain(|(_, names)| !names.is_empty());
        files.sort_by_key(|&(path, _)| (path != first, path));
        let outside = Outside::new(self.overlay());
        let find = |from: &Path, Named { name, .. }: &Named| {
            let look = || Some(located(&outside, from, name)?.1);
            self.found.borrow_mut().entry((from.into(), name.clone())).or_insert_with(look).clone()
        };
        ask(&Consults { files, find: &find }, &outside)
    }

    fn program_from(&mut self, main: &Path) -> Rc<Program> {
        if let Some(known) = self.programs.get(main) {
            return known.clone();
        }
        let (mut parts, folder) = self.consults(main, |consults, outside| {
            let parts = consults.loaded_by(main);
            let files = consults.files.iter().filter(|(path, _)| parts.iter().any(|it| it == path));
            let named = files.flat_map(|(path, names)| names.iter().map(move |it| (*path, it)));
            let folders = named.filter_map(|(from, it)| {
                Some(located(outside, from, &it.name)?.0).filter(|&it| Some(it) != from.parent())
            });
            let highest = folders.min_by_key(|folder| folder.as_os_str().len());
            let folder = highest.or(main.parent()).unwrap_or(main).to_owned();
            (parts, folder)
        });
        let tested = main.with_extension("pl");
        if tested_by(main).is_some() {
            parts.sort_by_key(|part| *part != tested);
        }
        // Files that only a rule loads are taken as parts too, unless they are rivals in a menu.
        let lint = |parts: &[PathBuf]| Program::lint(self.session(), &folder, main, parts);
        let mut program = lint(&parts);
        if parts.len() > 1 && program.findings.iter().any(|it| it.code() == "redefinition") {
            program = lint(&[main.to_owned()]);
        }
        if self.programs.len() >= MOST_KEPT {
            self.programs.clear();
        }
        self.programs.entry(main.to_owned()).or_insert(program.into()).clone()
    }

    /// Each program that a file is part of, made when it is asked for. There is at least one.
    pub fn programs_with(&mut self, file: &Path) -> impl Iterator<Item = Rc<Program>> {
        if !self.mains.contains_key(file) {
            let mains = self.consults(file, |consults, _| {
                // A menu that loads one of several programs does not make them one.
                let find =
                    |from: &Path, it: &Named| it.is_declared.then(|| (consults.find)(from, it))?;
                let declared =
                    Consults { files: consults.files.clone(), find: &find }.mains_of(file);
                let mut mains = consults.mains_of(file);
                let more = declared.into_iter().filter(|it| it != file && !mains.contains(it));
                mains.extend(Vec::from_iter(more));
                mains
            });
            self.mains.insert(file.to_owned(), mains);
        }
        let (mut mains, mut is_found) = (self.mains[file].clone().into_iter(), false);
        std::iter::from_fn(move || {
            let next = mains.by_ref().map(|it| self.program_from(&it)).find(|it| it.has(file));
            let had_any = std::mem::replace(&mut is_found, true);
            next.or_else(|| (!had_any).then(|| self.program_from(file)))
        })
    }

    /// The program that a file fits best: the one that supplies most of its predicates and operators.
    pub fn program_of(&mut self, file: &Path) -> Rc<Program> {
        let mut best: Option<(usize, Rc<Program>)> = None;
        for program in self.programs_with(file).take(MOST_TRIED) {
            let is_lack = |code| matches!(code, "undefined" | "syntax_error" | "static");
            let lacks = program.findings_in(file).filter(|it| is_lack(it.code())).count();
            if best.as_ref().is_none_or(|(fewest, _)| lacks < *fewest) {
                best = Some((lacks, program));
            }
            if lacks == 0 {
                break;
            }
        }
        best.map_or_else(|| self.program_from(file), |(_, program)| program)
    }

    pub fn path_of(&self, uri: &Uri) -> PathBuf {
        if let Some((path, _)) = self.buffers.iter().find(|(_, buffer)| buffer.uri == *uri) {
            return path.clone();
        }
        // A buffer with no file finds others as a file at the top of the workspace would.
        let root = self.roots.first().map_or(Path::new("."), |(path, _)| path);
        let path = uris::path_in(uri.as_str());
        uris::real(&path.unwrap_or_else(|| root.join(uris::stand_in(uri.as_str()))))
    }

    /// A file's URI, spelt as the client spells those around it. `None` for an embedded program.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        if let Some(buffer) = self.buffers.get(path) {
            return Some(buffer.uri.clone());
        }
        let beside = self.buffers.iter().filter_map(|(own, buffer)| {
            let uri = buffer.uri.as_str();
            let folder = uris::path_in(uri)?.parent().map(uris::real);
            Some((
                own.parent().filter(|&it| folder.as_deref() == Some(it))?,
                uri.rsplit_once('/')?.0,
            ))
        });
        let mut known = self.roots.iter().map(|(own, uri)| (own.as_path(), &**uri)).chain(beside);
        let near = known.find_map(|(folder, uri)| {
            Some(format!("{uri}/{}", uris::escaped(path.strip_prefix(folder).ok()?)))
        });
        near.unwrap_or_else(|| uris::of_path(path)).parse().ok().filter(|_| path.is_file())
    }

    pub fn gauge(&self, file: &Path) -> Gauge {
        Gauge::new(self.encoding, self.buffers.get(file).map(|buffer| buffer.text.as_str()))
    }

    pub fn location(&self, program: &Program, place: &Place) -> Option<Location> {
        let file = program.file_of(place);
        Some(Location::new(self.uri_of(&file)?, self.gauge(&file).range(place)))
    }

    /// An edit whose lines end as its file's do.
    pub fn edit(&self, program: &Program, place: &Place, text: &str) -> Option<(Uri, TextEdit)> {
        let (Location { uri, range }, file) =
            (self.location(program, place)?, program.file_of(place));
        let has_returns = || match self.buffers.get(&file) {
            Some(buffer) => buffer.text.contains("\r\n"),
            None => std::fs::read(&file).is_ok_and(|bytes| bytes.contains(&b'\r')),
        };
        let line_end = if text.contains('\n') && has_returns() { "\r\n" } else { "\n" };
        Some((uri, TextEdit::new(range, text.replace('\n', line_end))))
    }
}
