//! Cross-references: where each predicate and variable of a program is defined and used.
//!
//! The [`Index`] is made from the clauses as they were written, and not as they are stored, since
//! it must point at each name. [`written`] finds the names in a clause, [`walk`] decides which of
//! them stand for predicates, and [`names`] which predicate that is. The other files answer an
//! editor's questions from the result.
#![allow(missing_docs)]

mod comments;
mod names;
mod questions;
mod renaming;
mod unreadable;
mod walk;
mod written;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use questions::{Outlined, Subject};

use crate::engine::Machine;
use crate::load::libraries;
use crate::load::passages::Passage;
use crate::source::{Place, Source};
use crate::syntax::{WriteOptions, write_term};
use crate::term::Atom;

/// What a name does where it is written. The first three may count as a predicate's definition,
/// in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It heads a clause.
    Head,
    /// It is in `dynamic/1` or the like.
    Declaration,
    /// It heads a clause that is asserted.
    Assertion,
    /// It is called, exported, retracted or named in some other way.
    Reference,
    /// It is in a clause that cannot be read, and its arity cannot be told.
    Unclear,
    /// It is a term like any other.
    Data,
    /// It is declared by `op/3`.
    Operator,
}

/// A name in the program's text.
pub struct Mention {
    /// The name alone, with any quotes.
    pub place: Place,
    pub usage: Usage,
    /// Its position in [`Index::predicates`].
    pub predicate: usize,
    /// Another than the predicate's, if that was imported under a new name.
    name: Atom,
    /// The module that the name is looked up in.
    module: Atom,
    /// Its position among the clauses.
    clause: usize,
    is_operator: bool,
}

/// What some names refer to, whether or not it is defined.
pub struct Predicate {
    pub name: Rc<str>,
    pub arity: usize,
    /// Whether it is built in, or a library's.
    pub is_provided: bool,
    /// The name with any quotes that it needs.
    written: String,
    is_grammar_rule: bool,
    module: Atom,
}

impl Predicate {
    /// `name/arity`, or `name//arity` for a grammar rule.
    pub fn indicator(&self) -> String {
        match self.is_grammar_rule {
            true => format!("{}//{}", self.written, self.arity - 2),
            false => format!("{}/{}", self.written, self.arity),
        }
    }
}

/// A name that goals may use.
pub struct Callable {
    pub name: Rc<str>,
    /// With any quotes that it needs.
    pub written: String,
    pub arity: usize,
    /// Its position in [`Index::predicates`], if it is the program's own.
    pub own: Option<usize>,
    /// The module that has it, unless all do.
    module: Option<Atom>,
}

/// The cross-references of one program.
pub struct Index {
    /// Clause by clause, in the order of loading.
    pub mentions: Vec<Mention>,
    pub predicates: Vec<Predicate>,
    /// The files, each with its text.
    sources: Vec<(PathBuf, Arc<Source>)>,
    /// Each place that names a file to be loaded, and that file.
    links: Vec<(Place, PathBuf)>,
    clauses: Vec<Passage>,
    callables: Vec<Callable>,
    /// For each module of unit tests, the module around it.
    parents: Vec<(Atom, Atom)>,
    /// The text of each name that is mentioned, and of each operator.
    texts: rustc_hash::FxHashMap<Atom, Rc<str>>,
}

impl Index {
    /// For a program that has been loaded as `--lint` does. No query may run afterwards.
    pub fn of(machine: &mut Machine) -> Index {
        let loader = machine.parts.loader();
        let mut clauses = std::mem::take(&mut loader.loads.passages.all);
        let sources = loader.files.0.values().flat_map(|file| file.texts.clone()).collect();
        // A file that is consulted twice is read twice.
        let mut seen = FxHashSet::default();
        let is_first = Vec::from_iter(
            clauses.iter().map(|it| seen.insert((it.place.name(), it.place.span.start))),
        );
        let mut is_first = is_first.into_iter();
        clauses.retain(|_| is_first.next() == Some(true));

        let walk::Found { mentions, links, names } = walk::all(machine, &clauses);
        let (database, atoms) = (&machine.database, &machine.heap.atoms);
        let parent = |it: &Passage| Some((it.module, database.module(it.module).parent?));
        let mut parents = Vec::from_iter(clauses.iter().filter_map(parent));
        parents.dedup();
        let mut syntaxes = Vec::from_iter(clauses.iter().map(|clause| &clause.syntax));
        syntaxes.dedup_by(|one, other| Rc::ptr_eq(one, other));
        let operators = syntaxes.iter().flat_map(|it| it.operators.iter()).map(|it| it.name);
        let named = mentions.iter().map(|mention| mention.name).chain(operators);
        let texts = named.map(|name| (name, atoms.shared_text(name))).collect();
        let callables = callables(machine, &names);
        let predicates = names.into_predicates(machine);
        Index { mentions, predicates, sources, links, clauses, callables, parents, texts }
    }
}

fn quoted(machine: &Machine, name: Atom) -> String {
    let mut text = String::new();
    write_term(&mut text, &machine.heap, &machine.syntax, name.into(), &WriteOptions::writeq());
    text
}

/// The program's own and imported predicates, and then those that need no import.
fn callables(machine: &mut Machine, names: &names::Names) -> Vec<Callable> {
    let provided = libraries::provided(machine);
    let database = &machine.database;
    let stored = database.all().map(|id| &database[id]).filter(|it| {
        !database.module(it.module).is_library && (it.is_defined() || it.import.is_some())
    });
    let stored = stored.map(|it| (it.module, it.functor));
    let all: indexmap::IndexSet<_> = stored.chain(names.defined()).collect();
    let own = all.into_iter().map(|(module, functor)| Callable {
        name: machine.heap.atoms.shared_text(functor.name),
        written: quoted(machine, functor.name),
        arity: functor.arity as usize,
        own: names.own(machine, module, functor),
        module: Some(module),
    });
    let provided = provided.into_iter().map(|(name, arity)| Callable {
        name: name.into(),
        written: name.into(),
        arity: arity as usize,
        own: None,
        module: None,
    });
    own.chain(provided).collect()
}
