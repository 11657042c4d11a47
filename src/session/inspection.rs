//! What can be told about a program without running it: its faults, its names, and help on them.

use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Answers, Error, Help, Session, Term, conversion};
use crate::advice::describe_findings;
use crate::builtins::help_on;
use crate::check::program;
use crate::diagnostic::Diagnostic;
use crate::engine::Machine;
use crate::host::Recorder;
use crate::load::libraries;
use crate::syntax::{Quotes, read_whole};
use crate::term::{Atom, Cell};
use crate::xref::Index;

#[doc(hidden)]
impl Session {
    /// The faults in a program, in the order of its text. `load` gives the query that loads each
    /// part. Only declarations are run, so the session is of no use for queries afterwards.
    pub fn lint<P>(
        &mut self,
        parts: &[P],
        load: impl for<'a> Fn(&'a mut Session, &P) -> Answers<'a>,
    ) -> Vec<Diagnostic> {
        let (recorder, mut found) = (Recorder::default(), Vec::new());
        self.set_console(recorder.clone());
        self.machine.parts.loader().loads.only_declares = true;
        for part in parts {
            let outcome = load(self, part).succeeds();
            found.extend(recorder.take_diagnostics());
            if let Err(Error::Exception(error)) = outcome {
                found.push(error);
            }
        }
        let findings = program::after_declarations(&mut self.machine);
        found.extend(describe_findings(&mut self.machine, findings));
        let files: IndexSet<String> =
            found.iter().filter_map(|it| Some(it.location()?.0.to_owned())).collect();
        found.sort_by_cached_key(|finding| {
            let (file, line, column) = finding.location()?;
            Some((files.get_index_of(file), line, column))
        });
        found
    }

    /// The name and arity of each predicate that a query could call, sorted, and whether it is
    /// the program's own.
    pub fn callable(&mut self) -> Vec<(String, u32, bool)> {
        let provided = libraries::provided(&mut self.machine);
        let Machine { database, heap, .. } = &*self.machine;
        let visible = database
            .all()
            .map(|id| &database[id])
            .filter(|own| own.module == Atom::USER && (own.is_defined() || own.import.is_some()));
        let mut all: Vec<_> = visible
            .map(|own| (heap.atoms.text(own.functor.name), own.functor.arity, own.import.is_none()))
            .chain(provided.into_iter().map(|(name, arity)| (name, arity, false)))
            .filter(|(name, ..)| name.starts_with(char::is_alphabetic))
            .map(|(name, arity, is_own)| (name.to_owned(), arity, is_own))
            .collect();
        all.sort_unstable_by(|a, b| (&a.0, a.1, b.2).cmp(&(&b.0, b.1, a.2)));
        all.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
        all
    }

    /// Has these texts read in place of the files with these real paths. They need no decoding.
    pub fn use_unsaved(&mut self, texts: Vec<(PathBuf, Rc<String>)>) {
        self.machine.parts.loader().loads.unsaved = texts;
    }

    /// Where each predicate is defined and used, in the program that has been linted.
    pub fn index(&mut self) -> Index {
        Index::of(&mut self.machine)
    }

    /// What `help/1` says of the built-in and library predicates with this name.
    pub fn help(&mut self, name: &str) -> Vec<Help> {
        help_on(&mut self.machine, name)
    }

    /// Reads the text of an answer with the session's operators. Gives the value of each of the
    /// variables `names`, and the goals that are left, unless it is unreadable or cyclic.
    pub fn read_answer(&mut self, text: &str, names: &[&str]) -> Option<(Vec<Term>, Vec<Term>)> {
        let top = self.machine.heap.top();
        let read = self.machine.tentatively(|machine| {
            let (values, goals) = answer_parts(machine, text, names)?;
            let term = |cell| conversion::read(&machine.heap, cell, &FxHashMap::default());
            Some((values.into_iter().map(term).collect(), goals.into_iter().map(term).collect()))
        });
        self.machine.heap.truncate(top);
        read
    }
}

fn answer_parts(
    machine: &mut Machine,
    text: &str,
    names: &[&str],
) -> Option<(Vec<Cell>, Vec<Cell>)> {
    // Whatever the program reads "text" as, the prompt writes only a string that way.
    let quotes = std::mem::replace(&mut machine.syntax.double_quotes, Quotes::String);
    let read = read_whole(&mut machine.heap, &machine.syntax, text);
    machine.syntax.double_quotes = quotes;
    let (read, heap) = (read.ok()?, &mut machine.heap);
    let (mut equations, mut goals, mut later) = (Vec::new(), Vec::new(), vec![read.term]);
    while let Some(line) = later.pop() {
        if let Some([first, rest]) = heap.matches(line, Atom::COMMA) {
            later.extend([rest, first]);
        } else if let Some([name, value]) =
            heap.matches(line, Atom::EQUALS).filter(|[it, _]| it.is_var())
        {
            equations.push((name, value));
        } else if heap.atom_text(line) != Some("true") {
            goals.push(heap.strip_module(Atom::USER, line).1);
        }
    }
    let value = |&name: &&str| {
        let named = read.variables.iter().find(|named| named.name == name);
        named.map_or_else(|| heap.new_var(), |named| named.variable)
    };
    let values: Vec<Cell> = names.iter().map(value).collect();
    let is_bound = equations.into_iter().all(|(name, value)| machine.unify(name, value));
    let is_finite = || !values.iter().chain(&goals).any(|&term| machine.heap.is_cyclic(term));
    (is_bound && is_finite()).then_some((values, goals))
}
