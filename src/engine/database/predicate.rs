//! One predicate: its declarations, its clauses, and the code that it has so far.

use std::rc::Rc;

use super::clauses::StoredClause;
use super::store::Store;
use crate::compile::{Code, Instr, Line, PredicateId, Selection};
use crate::engine::Address;
use crate::engine::steps::{FirstClause, NextClause, Rare};
use crate::engine::stubs::{careful_line, no_code};
use crate::term::{Atom, Functor, Record};

/// A name in a module. It exists from the first mention, defined or not.
pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    pub is_dynamic: bool,
    /// Whether `dynamic/1` made it so, and not just `assertz/1` or its kin.
    pub is_declared_dynamic: bool,
    pub is_incremental: bool,
    pub is_discontiguous: bool,
    pub is_multifile: bool,
    /// The other module's predicate that this name was imported from.
    pub import: Option<PredicateId>,
    /// The predicate that takes its calls, as a tabled predicate has one.
    pub wrapper: Option<PredicateId>,
    /// The predicate that takes them before that, to check a `det/1` declaration.
    pub checker: Option<PredicateId>,
    /// If it has `=>` rules, the last clause, which the program did not write and is not shown.
    pub fallback: Option<Rc<StoredClause>>,
    /// The text from where each of its last clauses starts, if they are a library's and have not been
    /// read. [`Machine::definition`](crate::engine::Machine::definition) reads them.
    pub unread: Vec<&'static str>,
    /// Its `meta_predicate` declaration.
    pub modes: Option<Record>,
    /// A bit for each argument that arrives as `Module:Argument`.
    pub qualified: u32,
    /// The predicate that runs its clauses under a limit on depth, and the other way round.
    pub(in crate::engine) stand_in: Option<PredicateId>,
    pub(in crate::engine) stands_for: Option<PredicateId>,
    pub(in crate::engine) store: Store,
    /// The code that picks among its own clauses, for each [`Purpose`](crate::compile::Purpose).
    pub(in crate::engine) compiled: [Option<Compiled>; 3],
    /// How often its clauses have been searched without code since they last changed.
    pub(in crate::engine) searches: usize,
    /// Whether some `Enter` may have noted where it starts.
    pub(in crate::engine) is_entered: bool,
    /// The code that its entry points into, if that is not the same.
    pub(super) entry_code: Option<Rc<Code>>,
    stubs: Box<[Line; 4]>,
}

pub(in crate::engine) struct Compiled {
    pub start: Address,
    pub selection: Box<Selection>,
}

impl Predicate {
    pub(super) fn new(predicate: PredicateId, module: Atom, functor: Functor) -> Predicate {
        let stubs = [
            careful_line::<Rare>(Instr::Link { predicate }),
            careful_line::<FirstClause>(Instr::FirstClause { predicate }),
            careful_line::<NextClause>(Instr::NextClause { predicate }),
            no_code(),
        ];
        Predicate {
            module,
            functor,
            is_dynamic: false,
            is_declared_dynamic: false,
            is_incremental: false,
            is_discontiguous: false,
            is_multifile: false,
            import: None,
            wrapper: None,
            checker: None,
            fallback: None,
            unread: Vec::new(),
            modes: None,
            qualified: 0,
            stand_in: None,
            stands_for: None,
            store: Store::default(),
            compiled: [None, None, None],
            searches: 0,
            is_entered: false,
            entry_code: None,
            stubs: Box::new(stubs),
        }
    }

    /// Whether the module has this predicate itself.
    pub fn is_defined(&self) -> bool {
        self.clause_count() > 0 || self.is_dynamic || self.is_discontiguous || self.is_multifile
    }

    /// The predicate that a call goes to in its place.
    pub fn outermost_wrapper(&self) -> Option<PredicateId> {
        self.checker.or(self.wrapper)
    }

    pub fn clause_count(&self) -> usize {
        self.store.count() + self.unread.len()
    }

    pub fn has_rules(&self) -> bool {
        self.store.rules > 0
    }

    pub fn is_fallback(&self, clause: &Rc<StoredClause>) -> bool {
        self.fallback.as_ref().is_some_and(|fallback| Rc::ptr_eq(fallback, clause))
    }

    /// How many clauses the program gave it.
    pub fn written_count(&self) -> usize {
        self.clause_count() - usize::from(self.fallback.as_ref().is_some_and(|it| !it.is_erased()))
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Rc<StoredClause>> {
        self.store.all().filter(|clause| !clause.is_erased())
    }

    pub(in crate::engine) fn link_stub(&self) -> Address {
        self.stubs.as_ptr()
    }

    pub(in crate::engine) fn first_clause_stub(&self) -> Address {
        self.link_stub().wrapping_add(1)
    }

    pub(in crate::engine) fn next_clause_stub(&self) -> Address {
        self.link_stub().wrapping_add(2)
    }
}
