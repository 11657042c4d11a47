//! The program: modules, their predicates, and the table of built-ins.

mod basis;
mod clauses;
mod entries;
mod index;
mod predicate;
mod retired;
mod store;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use clauses::StoredClause;
pub(super) use predicate::Compiled;
pub use store::{BEFORE_ALL, OpenCursor};

use super::{Address, Builtin};
use crate::compile::{BuiltinId, Clause, Observation, PredicateId};
use crate::term::{Atom, AtomMarks, Atoms, Cell, Functor};
pub use predicate::Predicate;
use retired::Retired;

const RECENT: usize = 128;

/// What stands behind a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Builtin(BuiltinId),
    Clauses(PredicateId),
}

#[derive(Clone, Copy, Default)]
pub struct Module {
    /// It is one of Hornbook's own, and never sees what the user defines.
    pub is_library: bool,
    /// What it exports counts as built in.
    pub is_system: bool,
    /// Where to look for a name before looking in `user`.
    pub parent: Option<Atom>,
}

pub struct Database {
    /// The flag `occurs_check`. Code must be compiled again when it changes.
    pub checks_occurs: bool,
    pub observation: Observation,
    /// In marking, a module that stands for `user`, except for the names that are withheld from it.
    pub view: Option<Atom>,
    /// Modules, each with a name that it does not take from `user`.
    pub withheld: FxHashSet<(Atom, Functor)>,
    predicates: Vec<Predicate>,
    /// Where a call to each predicate goes. Apart from the rest, so that a call reads one word.
    entries: Vec<Address>,
    /// The calls that go straight to their predicate's code, and must forget it when any changes.
    shortened: Vec<Address>,
    by_name: FxHashMap<(Atom, Functor), PredicateId>,
    /// A few of those, where they are quicker to find. A name never changes its predicate.
    recent: [(Cell, Cell, PredicateId); RECENT],
    modules: FxHashMap<Atom, Module>,
    builtins: Vec<&'static Builtin>,
    builtins_by_name: FxHashMap<(&'static str, usize), BuiltinId>,
    /// Names that some code has taken to mean a predicate from outside its module.
    borrowed: FxHashSet<Functor>,
    /// Goes up with each clause that is added or erased.
    generation: u64,
    /// The generation at which an incremental predicate last changed, once one has been declared.
    incremental_generation: Option<u64>,
    clause_bytes: usize,
    retired: Retired,
}

impl Index<PredicateId> for Database {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl IndexMut<PredicateId> for Database {
    #[inline]
    fn index_mut(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}

impl Database {
    pub(super) fn new(tables: &[&'static [Builtin]]) -> Database {
        let builtins: Vec<&Builtin> = tables.iter().copied().flatten().collect();
        let rows = builtins
            .iter()
            .enumerate()
            .map(|(at, row)| ((row.name, row.arity), BuiltinId(at as u16)));
        let builtins_by_name: FxHashMap<_, _> = rows.collect();
        debug_assert_eq!(
            builtins_by_name.len(),
            builtins.len(),
            "two rows have one name and arity"
        );
        Database {
            checks_occurs: false,
            observation: Observation::default(),
            view: None,
            withheld: FxHashSet::default(),
            // Room that is not used costs nothing, but each growth would touch new pages.
            predicates: Vec::with_capacity(1024),
            entries: Vec::new(),
            shortened: Vec::new(),
            by_name: FxHashMap::default(),
            recent: [(Cell::NIL, Cell::NIL, PredicateId(0)); RECENT],
            modules: FxHashMap::from_iter([(
                Atom::SYSTEM,
                Module { is_library: true, is_system: true, parent: None },
            )]),
            builtins,
            builtins_by_name,
            borrowed: FxHashSet::default(),
            generation: 0,
            incremental_generation: None,
            clause_bytes: 0,
            retired: Retired::default(),
        }
    }

    pub fn builtins(&self) -> &[&'static Builtin] {
        &self.builtins
    }

    #[inline(always)]
    pub fn builtin(&self, id: BuiltinId) -> &'static Builtin {
        self.builtins[usize::from(id.0)]
    }

    pub fn find_builtin(&self, atoms: &Atoms, functor: Functor) -> Option<BuiltinId> {
        let name = (!atoms.is_symbol(functor.name)).then(|| atoms.text(functor.name))?;
        self.builtins_by_name.get(&(name, functor.arity as usize)).copied()
    }

    pub fn module(&self, name: Atom) -> Module {
        self.modules.get(&name).copied().unwrap_or_default()
    }

    pub fn declare_module(&mut self, atoms: &mut Atoms, name: Atom, module: Module) {
        atoms.pin(name);
        self.modules.insert(name, module);
    }

    /// Every predicate, in the order of first mention.
    pub fn all(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.predicates.len() as u32).map(PredicateId)
    }

    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let recent = self.find_recent(module.into(), Cell::header(functor));
        recent.or_else(|| self.by_name.get(&(module, functor)).copied())
    }

    #[inline(always)]
    pub(super) fn find_recent(&self, module: Cell, header: Cell) -> Option<PredicateId> {
        let (known, known_module, id) = self.recent[recent_place(header)];
        (known == header && known_module == module).then_some(id)
    }

    /// The module's predicate of this name, which is made if this is its first mention.
    #[inline]
    pub fn predicate(&mut self, atoms: &mut Atoms, module: Atom, functor: Functor) -> PredicateId {
        let header = Cell::header(functor);
        self.find_recent(module.into(), header).unwrap_or_else(|| {
            let known = self.by_name.get(&(module, functor)).copied();
            let id = known.unwrap_or_else(|| self.new_predicate(atoms, module, functor));
            self.note_recent(id);
            id
        })
    }

    pub(super) fn note_recent(&mut self, id: PredicateId) {
        let header = Cell::header(self[id].functor);
        self.recent[recent_place(header)] = (header, self[id].module.into(), id);
    }

    #[cold]
    fn new_predicate(&mut self, atoms: &mut Atoms, module: Atom, functor: Functor) -> PredicateId {
        atoms.pin(module);
        atoms.pin(functor.name);
        let predicate = PredicateId(self.predicates.len() as u32);
        self.predicates.push(Predicate::new(predicate, module, functor));
        self.entries.push(self[predicate].link_stub());
        self.by_name.insert((module, functor), predicate);
        predicate
    }

    /// What a module defines or imports under this name.
    #[inline(always)]
    pub fn find_defined(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let id = self.find(module, functor)?;
        if self[id].is_defined() { Some(id) } else { self[id].import }
    }

    /// What a name means in a module, short of loading a library: its own predicate, the user's,
    /// or a built-in.
    #[inline]
    pub(super) fn definition(
        &self,
        atoms: &Atoms,
        module: Atom,
        functor: Functor,
    ) -> Option<Definition> {
        let own = self.find_defined(module, functor).map(Definition::Clauses);
        own.or_else(|| self.outer_definition(atoms, module, functor))
    }

    fn outer_definition(
        &self,
        atoms: &Atoms,
        module: Atom,
        functor: Functor,
    ) -> Option<Definition> {
        let sees_user = !self.module(module).is_library;
        let mut outer =
            self.module(module).parent.into_iter().chain(sees_user.then_some(Atom::USER));
        outer
            .find_map(|module| self.find_defined(module, functor))
            .filter(|_| !self.withheld.contains(&(module, functor)))
            .map(Definition::Clauses)
            .or_else(|| self.find_builtin(atoms, functor).map(Definition::Builtin))
    }

    /// Tells whether other code may have taken this predicate's name to mean something else.
    pub(super) fn claim(&mut self, id: PredicateId) -> bool {
        self.unlink(id);
        let (module, functor) = (self[id].module, self[id].functor);
        !self.module(module).is_library && self.borrowed.remove(&functor)
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn make_incremental(&mut self, id: PredicateId) {
        self[id].is_incremental = true;
        self.incremental_generation = Some(self.generation);
    }

    /// Changes with what incremental tables follow: the predicates that are declared so, or else all.
    pub fn incremental_generation(&self) -> u64 {
        self.incremental_generation.unwrap_or(self.generation)
    }

    /// Adds a clause as the first or the last. `file` is the one whose reloading removes it.
    pub fn add_clause(
        &mut self,
        id: PredicateId,
        clause: Clause,
        file: Option<Atom>,
        at_end: bool,
    ) -> Rc<StoredClause> {
        self.clause_bytes += bytes_of(&clause);
        self.note_change(id);
        let generation = self.generation;
        self[id].store.add(clause, file, generation, at_end)
    }

    pub(super) fn erase(&mut self, id: PredicateId, clause: &Rc<StoredClause>) {
        if !clause.is_erased() {
            self.clause_bytes -= bytes_of(&clause.clause);
            self.note_change(id);
            self.predicates[id.0 as usize].store.erase(clause, self.generation, &mut self.retired);
        }
    }

    fn note_change(&mut self, id: PredicateId) {
        self.generation += 1;
        self[id].searches = 0;
        if self[id].is_incremental {
            self.incremental_generation = Some(self.generation);
        }
        if !self[id].is_dynamic || self[id].compiled.iter().any(Option::is_some) {
            self.unlink(id);
        }
    }

    pub fn clause_bytes(&self) -> usize {
        self.clause_bytes
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for predicate in &self.predicates {
            predicate.store.all().for_each(|stored| marks.mark_cells(stored.clause.term.cells()));
            predicate.modes.iter().for_each(|modes| marks.mark_cells(modes.cells()));
        }
        self.retired.mark_atoms(marks);
    }
}

#[inline(always)]
fn recent_place(header: Cell) -> usize {
    (header.bits() >> 32 ^ header.bits() >> 1) as usize % RECENT
}

/// Roughly what a stored clause takes, with its places in the lists and indexes.
fn bytes_of(clause: &Clause) -> usize {
    size_of_val(clause.term.cells()) + 2 * size_of::<StoredClause>()
}
