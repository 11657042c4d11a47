//! Which file loads which, told from their text. The marker, the page and the language server ask
//! this to find a program's main file.

use std::path::{Path, PathBuf};

use super::declarations::each_item;
use super::files::{find, path_text};
use crate::compile::is_control;
use crate::host::Outside;
use crate::syntax::{Highlight, Syntax, highlight, read_whole};
use crate::term::{Atom, Cell, Heap};

/// Whether a goal loads the files in its first argument.
pub fn is_loader(name: &str, arity: usize) -> bool {
    match name {
        "consult" | "reconsult" | "ensure_loaded" | "include" => arity == 1,
        "use_module" | "reexport" | "autoload" | "load_files" => matches!(arity, 1 | 2),
        _ => false,
    }
}

/// A file that a program loads.
#[derive(Clone, PartialEq, Eq)]
pub struct Named {
    /// As it is written, so perhaps without its ending.
    pub name: String,
    /// Whether a directive loads it outright, and not a rule or a goal that depends on something.
    pub is_declared: bool,
}

impl Named {
    /// The file that loading `from` is sure to load by this name.
    pub fn declared_file(&self, outside: &Outside, from: &Path) -> Option<PathBuf> {
        let found = self.is_declared.then(|| find(outside, &self.name, Some(from)))??;
        Some(outside.real_path(&found))
    }
}

/// The files that a text loads by name, in order.
pub fn named_files(text: &str) -> Vec<Named> {
    let (mut reader, mut found) = (None, Vec::new());
    let (mut start, mut previous, mut may_load) = (0, "", false);
    // Few clauses load anything, so only those that look as if they might are read.
    for (kind, span) in highlight(text).filter(|&(kind, _)| kind != Highlight::Comment) {
        let token = &text[span.range()];
        may_load |= (kind == Highlight::Functor && is_loader(token, 1))
            || (token == "[" && matches!(previous, ":-" | "?-" | "," | "("))
                && text[span.end as usize..].trim_start().starts_with(starts_name);
        previous = token;
        if (kind, token) == (Highlight::Punctuation, ".") {
            let clause = &text[std::mem::replace(&mut start, span.end as usize)..span.end as usize];
            if std::mem::take(&mut may_load) && (clause.contains(":-") || clause.contains("?-")) {
                let (heap, syntax) = reader.get_or_insert_with(|| {
                    let mut heap = Heap::default();
                    let syntax = Syntax::new(&mut heap.atoms);
                    (heap, syntax)
                });
                if let Ok(read) = read_whole(heap, syntax, clause) {
                    add_named(heap, read.term, &mut found);
                }
            }
        }
    }
    found
}

fn starts_name(first: char) -> bool {
    first.is_lowercase() || !first.is_ascii() || matches!(first, '\'' | '"' | '%')
}

fn add_named(heap: &Heap, clause: Cell, found: &mut Vec<Named>) {
    let Some(clause) = heap.as_compound(clause) else { return };
    let body = heap.args(clause).last().filter(|_| matches!(clause.name, Atom::NECK | Atom::QUERY));
    let mut pending = Vec::from_iter(body.map(|body| (body, clause.arity == 1)));
    while let Some((term, is_declared)) = pending.pop() {
        let term = heap.strip_module(Atom::USER, term).1;
        let Some(goal) = heap.as_compound(term) else { continue };
        let name = heap.atoms.text(goal.name);
        if goal.name == Atom::PAIR || is_loader(name, goal.arity) {
            let files = if goal.name == Atom::PAIR { term } else { heap.arg(goal, 0) };
            let files = each_item(heap, Atom::USER, files).unwrap_or_default();
            let names = files.into_iter().filter_map(|(_, file)| path_text(heap, file).ok());
            found.extend(names.map(|name| Named { name, is_declared }));
        } else if is_control(goal.functor())
            || matches!(name, "initialization" | "catch" | "once" | "ignore")
        {
            let is_declared = is_declared && goal.name == Atom::COMMA;
            pending.extend(heap.args(goal).rev().map(|inner| (inner, is_declared)));
        }
    }
}

/// Some files, and what each of them loads.
pub struct Consults<'a> {
    /// Of files that load each other, the earliest counts as the main one.
    pub files: Vec<(&'a Path, &'a [Named])>,
    /// The file that a name means in another file, if it is to count.
    pub find: &'a dyn Fn(&Path, &Named) -> Option<PathBuf>,
}

/// What a file's name has in common with each way of naming it.
fn stem(name: &str) -> &str {
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    &last[..last.find(|it: char| it == '.' || !it.is_ascii()).unwrap_or(last.len())]
}

/// `first`, and all that `next` leads to from there.
fn closure(first: &Path, next: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut all, mut done) = (vec![first.to_owned()], 0);
    while let Some(found) = all.get(done).map(|file| next(file)) {
        for file in found {
            if !all.contains(&file) {
                all.push(file);
            }
        }
        done += 1;
    }
    all
}

impl Consults<'_> {
    /// A file, and all that it loads, directly or not.
    pub fn loaded_by(&self, main: &Path) -> Vec<PathBuf> {
        closure(main, |file| {
            let own = self.files.iter().filter(|(path, _)| path.as_os_str() == file.as_os_str());
            own.flat_map(|(_, names)| *names).filter_map(|it| (self.find)(file, it)).collect()
        })
    }

    /// A file, and all that load it.
    fn loaders_of(&self, part: &Path) -> Vec<PathBuf> {
        closure(part, |file| {
            let whole = file.to_string_lossy();
            let own = stem(&whole);
            // Looking for a file takes many times as long as comparing two names.
            let may_be = |named: &&Named| {
                !whole.is_ascii() && !named.name.is_ascii()
                    || stem(&named.name).eq_ignore_ascii_case(own)
            };
            let loaders = self.files.iter().filter(|(path, names)| {
                let mut found = names.iter().filter(may_be).filter_map(|it| (self.find)(path, it));
                found.any(|found| found == file)
            });
            loaders.map(|(path, _)| path.to_path_buf()).collect()
        })
    }

    /// Whether nothing loads a file, but for later files that it loads in turn.
    pub fn is_main(&self, file: &Path) -> bool {
        let rank = |file: &Path| self.files.iter().position(|(path, _)| *path == file);
        let yields = |other: &PathBuf| {
            rank(other) > rank(file) && self.loaders_of(other).iter().any(|it| it == file)
        };
        self.loaders_of(file)[1..].iter().all(yields)
    }

    /// The main file of each program that a file is part of, the largest program first. There is
    /// at least one, which may be the file itself.
    pub fn mains_of(&self, part: &Path) -> Vec<PathBuf> {
        let mut mains = self.loaders_of(part);
        mains.retain(|file| self.is_main(file));
        let size = |main: &PathBuf| self.loaded_by(main).len();
        let sizes = Vec::from_iter(mains.iter().map(size));
        let largest = sizes.iter().max().and_then(|most| sizes.iter().position(|it| it == most));
        mains[..largest.map_or(0, |at| at + 1)].rotate_right(usize::from(largest.is_some()));
        mains
    }
}
