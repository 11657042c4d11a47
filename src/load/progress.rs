//! How far consulting has got: the files that are open, and what each has defined so far.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::passages::Passages;
use crate::compile::PredicateId;
use crate::engine::Machine;
use crate::source::{Place, Source};
use crate::syntax::{Operators, Quotes};
use crate::term::{Atom, Error, Result};

/// A text that is being read: a file, or one that it includes.
pub(super) struct Input {
    pub(super) source: Arc<Source>,
    pub(super) path: Option<PathBuf>,
    pub(super) offset: usize,
    /// Whether the console is muted while it is read, if that is to change.
    pub(super) mutes: Option<bool>,
}

impl Input {
    pub(super) fn new(source: Arc<Source>, path: Option<PathBuf>) -> Input {
        Input { source, path, offset: 0, mutes: None }
    }
}

/// A program that is in no file. Its parts are read as one text.
#[derive(Default)]
pub struct Given {
    pub parts: Vec<Arc<Source>>,
    /// How many of them, from the first, load with no output and no messages.
    pub silent: usize,
}

/// Where reading stands in an `:- if` ... `:- endif`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    Skipped,
}

/// The checks that `style_check/1` turns off.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub allows_singletons: bool,
    pub allows_discontiguous: bool,
}

/// One file that is being consulted.
pub struct Load {
    /// Its key in [`LoadedFiles`].
    pub file: Atom,
    /// The module that clauses go into.
    pub module: Atom,
    /// The latest term's text.
    pub place: Option<Place>,
    /// Whether that term was a rule.
    pub(super) is_after_rule: bool,
    /// Innermost last.
    pub(super) inputs: Vec<Input>,
    pub(super) from_keyboard: bool,
    /// Whether the expansion rules have been shown `end_of_file`.
    pub(super) has_ended: bool,
    pub(super) branches: Vec<Branch>,
    /// The latest clause of each predicate so far, and the predicate of the very latest.
    pub(super) defined: FxHashMap<PredicateId, Place>,
    pub(super) latest: Option<PredicateId>,
    /// The predicates that an earlier load of the file gave clauses to, each with the order of the
    /// first asserted clause that must come after the file's.
    pub(super) displaced: Vec<(PredicateId, i64)>,
    /// What to restore at the end.
    pub(super) outer_settings: (Quotes, Quotes, Style),
    /// The same, if the file is a module.
    pub(super) outer_operators: Option<Operators>,
}

impl Load {
    /// The file that is being read, which may be an included one.
    pub fn path(&self) -> Option<&PathBuf> {
        self.inputs.last()?.path.as_ref()
    }
}

/// The files that are being consulted, innermost last.
#[derive(Default)]
pub struct Loads {
    pub open: Vec<Load>,
    pub style: Style,
    /// The text for the next load to read, if it is not in a file.
    pub given: Option<Given>,
    /// How many files have been begun, and whether any has had an error since this was cleared.
    pub count: usize,
    pub had_errors: bool,
    /// For `--lint`: of the directives only declarations are run, and no rules of expansion.
    pub only_declares: bool,
    pub has_unapplied_rules: bool,
    /// Also for `--lint`: whether a file was not found, and the texts that gave no clause
    /// because of an error.
    pub lacks_file: bool,
    pub lost: Vec<Place>,
    pub passages: Passages,
    /// The texts that an editor has for some files, by their real paths.
    pub unsaved: Vec<(PathBuf, Rc<String>)>,
}

impl Loads {
    /// The text of the term that is being loaded.
    pub fn place(&self) -> Option<Place> {
        self.open.last()?.place.clone()
    }

    pub(super) fn note_lost(&mut self, text: Place) {
        self.lost.extend(self.only_declares.then_some(text));
    }
}

pub(super) fn current(machine: &mut Machine) -> Result<&mut Load> {
    machine
        .parts
        .loader()
        .loads
        .open
        .last_mut()
        .ok_or_else(|| Error::existence("load_context", Atom::USER))
}
