//! Loads Hornbook's own libraries, each when something first needs it.
//!
//! A program uses few of a library's predicates. So loading notes only where each clause starts,
//! which the first line shows, and a predicate's clauses are read when it is first looked up.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::declarations::{self, operator_in};
use super::{clauses, grammar};
use crate::compile::PredicateId;
use crate::engine::{Autoloader, Machine, Module};
use crate::source::Source;
use crate::syntax::{Syntax, read_term};
use crate::term::{Atom, Cell, Error, Functor, Result};

/// When a library's predicates can be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// Always: they count as built in.
    System,
    /// Always, unless the program has its own.
    Autoloaded,
    /// After `use_module/1`.
    Imported,
}

/// One embedded file.
pub struct Library {
    /// As in `library(Name)`.
    pub name: &'static str,
    pub module: &'static str,
    pub visibility: Visibility,
    pub text: &'static str,
    pub exports: &'static [(&'static str, u32)],
}

/// The libraries that a session has, and which it has loaded.
#[derive(Default)]
pub struct Libraries {
    pub all: &'static [Library],
    /// The module of each, and the syntax that its declarations have left.
    loaded: FxHashMap<Atom, Option<Syntax>>,
}

/// Libraries that need no file: Hornbook has what they export built in, or they only make
/// SWI-Prolog run the same program faster.
const BUILT_IN: &[&str] = &[
    "pio",
    "tabling",
    "autoload",
    "apply_macros",
    "prolog_stack",
    "make",
    "edit",
    "check",
    "system",
    "dialect",
];

/// The library that exports a predicate, among those with a visibility that `accept` likes.
pub fn exporter(
    machine: &mut Machine,
    functor: Functor,
    accept: fn(Visibility) -> bool,
) -> Option<&'static Library> {
    let wanted = (machine.heap.atoms.text(functor.name), functor.arity);
    let mut libraries = machine.parts.loader().libraries.all.iter();
    libraries.find(|library| accept(library.visibility) && library.exports.contains(&wanted))
}

/// The name and arity of each predicate that a program can call without defining or importing it.
pub fn provided(machine: &mut Machine) -> Vec<(&'static str, u32)> {
    let libraries = machine
        .parts
        .loader()
        .libraries
        .all
        .iter()
        .filter(|library| library.visibility != Visibility::Imported);
    let built_in = machine.database.builtins().iter().map(|row| (row.name, row.arity as u32));
    built_in
        .chain(libraries.flat_map(|library| library.exports).copied())
        .filter(|(name, _)| !name.starts_with('$'))
        .collect()
}

pub const AUTOLOADER: Autoloader = Autoloader { find: autoload, read: read_clauses };

/// Finds a predicate that needs no import, and loads its library.
fn autoload(machine: &mut Machine, functor: Functor) -> Result<Option<PredicateId>> {
    let Some(library) = exporter(machine, functor, |visibility| visibility != Visibility::Imported)
    else {
        return Ok(None);
    };
    let module = ensure_loaded(machine, library)?;
    Ok(machine.database.find_defined(module, functor))
}

/// Loads the library that `library(Name)` names, and gives its module. `None` if there is no such.
pub fn load_named(machine: &mut Machine, name: &str) -> Result<Option<Atom>> {
    let name = name.strip_suffix(".pl").unwrap_or(name);
    let mut libraries = machine.parts.loader().libraries.all.iter();
    let is_named = |library: &&Library| {
        library.name == name || name.strip_prefix("clp/") == Some(library.name)
    };
    match libraries.find(|library| library.visibility != Visibility::System && is_named(library)) {
        Some(library) => ensure_loaded(machine, library).map(Some),
        None => Ok(BUILT_IN.contains(&name).then_some(Atom::SYSTEM)),
    }
}

fn ensure_loaded(machine: &mut Machine, library: &'static Library) -> Result<Atom> {
    let module = machine.heap.atoms.permanent(library.module);
    let loaded = &mut machine.parts.loader().libraries.loaded;
    if loaded.contains_key(&module) {
        return Ok(module);
    }
    loaded.insert(module, None);
    let is_system = library.visibility == Visibility::System;
    machine.database.declare_module(
        &mut machine.heap.atoms,
        module,
        Module { is_library: true, is_system, parent: None },
    );
    // A library is read with the standard operators, whatever the program has done to them.
    let standard = Syntax::new(&mut machine.heap.atoms);
    let programs = std::mem::replace(&mut machine.syntax, standard);
    let guards = take(&mut machine.parts.loader().protected.guards_libraries);
    let result = load_text(machine, module, library);
    machine.parts.loader().protected.guards_libraries = guards;
    let own = std::mem::replace(&mut machine.syntax, programs);
    machine.parts.loader().libraries.loaded.insert(module, Some(own));
    result.map(|()| module)
}

fn load_text(machine: &mut Machine, module: Atom, library: &Library) -> Result<()> {
    let mut rest = library.text;
    while let Some((line, later)) = rest.split_once('\n') {
        if line.starts_with(|first: char| first != '%' && !first.is_whitespace()) {
            let put_off = plain_head(line).map(|(name, arity)| {
                let functor = Functor::new(machine.heap.atoms.intern(name), arity);
                machine.database.predicate(&mut machine.heap.atoms, module, functor)
            });
            match put_off.filter(|&id| !machine.database[id].is_searched()) {
                Some(id) => machine.database[id].unread.push(rest),
                None => load_term(machine, module, rest)?,
            }
        }
        rest = later;
    }
    Ok(())
}

/// The name and arity of the clause that starts on this line, if counting commas can tell.
fn plain_head(line: &str) -> Option<(&str, usize)> {
    let is_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let (name, mut rest) = match line.strip_prefix("'$") {
        Some(_) => line[1..].split_once('\'')?,
        None if line.starts_with(|it: char| it.is_ascii_lowercase()) => {
            line.split_at(line.find(|it| !is_word(it))?)
        }
        None => return None,
    };
    let mut arity = 0;
    if rest.starts_with('(') {
        let mut depth = 0;
        let end = rest.bytes().position(|byte| {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            arity += usize::from(depth == 1 && byte == b',');
            depth == 0 || b"'\"`%".contains(&byte)
        })?;
        (arity, rest) = (arity + 1, rest[end..].strip_prefix(')')?);
    }
    match rest.split_whitespace().next()? {
        "." | ":-" => Some((name, arity)),
        "-->" => Some((name, arity + 2)),
        _ => None,
    }
}

/// Reads the clauses of a predicate that loading has put off.
fn read_clauses(machine: &mut Machine, id: PredicateId) -> Result<()> {
    let (module, unread) = (machine.database[id].module, take(&mut machine.database[id].unread));
    // While the library is loading, its syntax is in place already.
    let swap_syntax = |machine: &mut Machine| {
        if let Some(Some(own)) = machine.parts.loader().libraries.loaded.get_mut(&module) {
            std::mem::swap(own, &mut machine.syntax);
        }
    };
    swap_syntax(machine);
    let result = unread.into_iter().try_for_each(|text| load_term(machine, module, text));
    swap_syntax(machine);
    result
}

/// Loads the clause or the directive that `text` starts with.
fn load_term(machine: &mut Machine, module: Atom, text: &str) -> Result<()> {
    let top = machine.heap.top();
    let read = read_term(&mut machine.heap, &machine.syntax, text, &mut 0)
        .map_err(|error| error.into_error(&Source::new(machine.heap.atoms.text(module), text)))?;
    let Some(mut term) = read.map(|read| read.term) else { return Ok(()) };
    if let Some([directive]) = machine.heap.matches(term, Atom::NECK) {
        run_declaration(machine, module, directive)?;
    } else {
        if machine.heap.matches::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = grammar::translate_rule(&mut machine.heap, term, None)?;
        }
        let prepared = clauses::prepare(&mut machine.heap, module, term, None)?;
        let id =
            machine.database.predicate(&mut machine.heap.atoms, prepared.module, prepared.functor);
        machine.read_unread(id)?;
        machine.database.add_clause(id, prepared.clause, None, true);
    }
    machine.heap.truncate(top);
    Ok(())
}

/// Carries out one of the few directives that a library may have.
fn run_declaration(machine: &mut Machine, module: Atom, directive: Cell) -> Result<()> {
    let goal = machine.heap.expect_callable(directive)?;
    let (name, args) =
        (machine.heap.atoms.shared_text(goal.name), Vec::from_iter(machine.heap.args(goal)));
    match (&*name, &args[..]) {
        ("module", &[_, list]) => {
            let operators: Vec<Cell> = machine
                .heap
                .elements(list)
                .filter(|&item| operator_in(&machine.heap, item).is_some())
                .collect();
            declarations::export(machine, module, list)?;
            declarations::import(machine, module, module, &operators)
        }
        ("op", _) => declarations::import(machine, module, module, &[directive]),
        ("use_module", &[specification]) => {
            let name =
                super::files::library_name(&machine.heap, specification)?.unwrap_or_default();
            let used = load_named(machine, &name)?
                .ok_or_else(|| Error::existence("source_sink", specification))?;
            let items = declarations::exports(machine, used);
            declarations::import(machine, used, module, &items)
        }
        (name, &[items]) if declarations::declare(machine, name, module, items)? => Ok(()),
        _ => Err(Error::domain("library_directive", directive)),
    }
}
