//! The program: modules, their predicates, and the table of built-ins.

mod index;
mod retired;
mod store;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use store::{OpenCursor, StoredClause};

use super::steps::{FirstClause, NextClause, Rare, choose_handlers};
use super::stubs::{careful_line, instruction, no_code};
use super::{Action, Address, Builtin};
use crate::compile::{
    BuiltinId, Callee, Clause, Code, Instr, Line, Linker, Observation, PredicateId, Selection,
    starts_tracer,
};
use crate::term::{Atom, AtomMarks, Atoms, Cell, Functor, Heap, Record};
use retired::{Retired, Running};
use store::Store;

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

/// A name in a module. It exists from the first mention, defined or not.
pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    pub is_dynamic: bool,
    pub is_discontiguous: bool,
    pub is_multifile: bool,
    /// The other module's predicate that this name was imported from.
    pub import: Option<PredicateId>,
    /// The predicate that takes its calls, as a tabled predicate has one.
    pub wrapper: Option<PredicateId>,
    /// Its `meta_predicate` declaration.
    pub modes: Option<Record>,
    /// A bit for each argument that arrives as `Module:Argument`.
    pub qualified: u32,
    pub(super) store: Store,
    /// The code that picks among its own clauses, for each [`Purpose`](crate::compile::Purpose).
    pub(super) compiled: [Option<Compiled>; 2],
    /// How often its clauses have been searched without code since they last changed.
    pub(super) searches: usize,
    /// Whether some `Enter` may have noted where it starts.
    pub(super) is_entered: bool,
    /// The code that its entry points into, if that is not the same.
    entry_code: Option<Rc<Code>>,
    stubs: Box<[Line; 4]>,
}

pub(super) struct Compiled {
    pub start: Address,
    pub selection: Box<Selection>,
}

impl Predicate {
    /// Whether the module has this predicate itself.
    pub fn is_defined(&self) -> bool {
        self.clause_count() > 0 || self.is_dynamic || self.is_discontiguous || self.is_multifile
    }

    pub fn clause_count(&self) -> usize {
        self.store.count()
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Rc<StoredClause>> {
        self.store.all().filter(|clause| !clause.is_erased())
    }

    pub(super) fn link_stub(&self) -> Address {
        self.stubs.as_ptr()
    }

    pub(super) fn first_clause_stub(&self) -> Address {
        self.link_stub().wrapping_add(1)
    }

    pub(super) fn next_clause_stub(&self) -> Address {
        self.link_stub().wrapping_add(2)
    }
}

pub struct Database {
    /// The flag `occurs_check`. Code must be compiled again when it changes.
    pub checks_occurs: bool,
    pub observation: Observation,
    predicates: Vec<Predicate>,
    /// Where a call to each predicate goes. Apart from the rest, so that a call reads one word.
    entries: Vec<Address>,
    /// The calls that go straight to their predicate's code, and must forget it when any changes.
    shortened: Vec<Address>,
    by_name: FxHashMap<(Atom, Functor), PredicateId>,
    /// A few of those, where they are quicker to find. A name never changes its predicate.
    recent: Box<[(Cell, Atom, PredicateId); RECENT]>,
    modules: FxHashMap<Atom, Module>,
    builtins: Vec<&'static Builtin>,
    builtins_by_name: FxHashMap<(&'static str, usize), BuiltinId>,
    /// Names that some code has taken to mean a predicate from outside its module.
    borrowed: FxHashSet<Functor>,
    /// Goes up with each clause that is added or erased.
    generation: u64,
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
            predicates: Vec::new(),
            entries: Vec::new(),
            shortened: Vec::new(),
            by_name: FxHashMap::default(),
            recent: Box::new([(Cell::NIL, Atom::NIL, PredicateId(0)); RECENT]),
            modules: FxHashMap::from_iter([(
                Atom::SYSTEM,
                Module { is_library: true, is_system: true, parent: None },
            )]),
            builtins,
            builtins_by_name,
            borrowed: FxHashSet::default(),
            generation: 0,
            clause_bytes: 0,
            retired: Retired::default(),
        }
    }

    pub fn builtins(&self) -> &[&'static Builtin] {
        &self.builtins
    }

    #[inline(always)]
    pub fn builtin(&self, id: BuiltinId) -> &'static Builtin {
        debug_assert!(usize::from(id.0) < self.builtins.len());
        // SAFETY: only `new` makes these numbers, one for each row.
        unsafe { self.builtins.get_unchecked(usize::from(id.0)) }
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
        let recent = self.find_recent(module, Cell::header(functor));
        recent.or_else(|| self.by_name.get(&(module, functor)).copied())
    }

    #[inline(always)]
    pub(super) fn find_recent(&self, module: Atom, header: Cell) -> Option<PredicateId> {
        let (known, known_module, id) = self.recent[recent_place(header)];
        (known == header && known_module == module).then_some(id)
    }

    /// The module's predicate of this name, which is made if this is its first mention.
    #[inline]
    pub fn predicate(&mut self, atoms: &mut Atoms, module: Atom, functor: Functor) -> PredicateId {
        let header = Cell::header(functor);
        self.find_recent(module, header).unwrap_or_else(|| {
            let known = self.by_name.get(&(module, functor)).copied();
            let id = known.unwrap_or_else(|| self.new_predicate(atoms, module, functor));
            self.recent[recent_place(header)] = (header, module, id);
            id
        })
    }

    #[cold]
    fn new_predicate(&mut self, atoms: &mut Atoms, module: Atom, functor: Functor) -> PredicateId {
        atoms.pin(module);
        atoms.pin(functor.name);
        let predicate = PredicateId(self.predicates.len() as u32);
        let stubs = [
            careful_line::<Rare>(Instr::Link { predicate }),
            careful_line::<FirstClause>(Instr::FirstClause { predicate }),
            careful_line::<NextClause>(Instr::NextClause { predicate }),
            no_code(),
        ];
        self.predicates.push(Predicate {
            module,
            functor,
            is_dynamic: false,
            is_discontiguous: false,
            is_multifile: false,
            import: None,
            wrapper: None,
            modes: None,
            qualified: 0,
            store: Store::default(),
            compiled: [None, None],
            searches: 0,
            is_entered: false,
            entry_code: None,
            stubs: Box::new(stubs),
        });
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
            .map(Definition::Clauses)
            .or_else(|| self.find_builtin(atoms, functor).map(Definition::Builtin))
    }

    /// Tells whether other code may have taken this predicate's name to mean something else.
    pub(super) fn claim(&mut self, id: PredicateId) -> bool {
        self.unlink(id);
        let (module, functor) = (self[id].module, self[id].functor);
        !self.module(module).is_library && self.borrowed.remove(&functor)
    }

    #[inline(always)]
    pub(super) fn entry(&self, id: PredicateId) -> Address {
        debug_assert!((id.0 as usize) < self.entries.len());
        // SAFETY: only `new_predicate` makes the numbers in code, and no entry is ever removed.
        unsafe { *self.entries.get_unchecked(id.0 as usize) }
    }

    pub(super) fn set_entry(&mut self, id: PredicateId, address: Address, code: Option<Rc<Code>>) {
        self.entries[id.0 as usize] = address;
        self[id].entry_code = code;
        if !self[id].is_defined() && !self.module(self[id].module).is_library {
            self.borrowed.insert(self[id].functor);
        }
    }

    /// Has the call or the `Enter` at `at` go straight to `start`.
    pub(super) fn shorten(&mut self, at: Address, start: Address) {
        if let Instr::Call { target, .. }
        | Instr::Execute { target, .. }
        | Instr::Depart { target, .. }
        | Instr::Enter { target, .. } = instruction(at)
            && target.replace(start) != start
        {
            self.shortened.push(at);
        }
    }

    /// Has a call or an `Enter` look for its predicate's code when it next runs.
    fn lengthen(&self, instruction: &Instr) {
        if let Some((predicate, target)) = instruction.callee() {
            target.set(self[predicate].link_stub());
        } else if let Instr::Enter { target, .. } = instruction {
            target.set(std::ptr::null());
        }
    }

    fn lengthen_all(&mut self) {
        while let Some(at) = self.shortened.pop() {
            self.lengthen(instruction(at));
        }
    }

    /// Has the next call to a predicate link it afresh.
    pub fn unlink(&mut self, id: PredicateId) {
        if self[id].is_entered || self.entry(id) != self[id].link_stub() {
            self.lengthen_all();
        }
        let predicate = &mut self.predicates[id.0 as usize];
        self.entries[id.0 as usize] = predicate.link_stub();
        (predicate.searches, predicate.is_entered) = (0, false);
        self.retired.add(predicate.entry_code.take().into_iter().collect());
        for compiled in predicate.compiled.iter_mut().filter_map(Option::take) {
            self.retired.add(compiled.selection.into_blocks());
        }
    }

    pub(super) fn unlink_all(&mut self) {
        self.borrowed.clear();
        for id in self.all() {
            self.unlink(id);
            for clause in self.predicates[id.0 as usize].store.all() {
                self.retired.add(clause.code.take().into_iter().collect());
            }
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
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
        if !self[id].is_dynamic || self[id].compiled.iter().any(Option::is_some) {
            self.unlink(id);
        }
    }

    pub fn clause_bytes(&self) -> usize {
        self.clause_bytes
    }

    /// Keeps code that nothing owns any more for as long as it may be running.
    pub(super) fn retire(&mut self, code: Rc<Code>) {
        self.retired.add(vec![code]);
    }

    pub(super) fn retired_bytes(&self) -> usize {
        self.retired.bytes()
    }

    pub(super) fn find_running_code(&self) -> Running {
        self.retired.start_search()
    }

    pub(super) fn free_code_except(&mut self, running: Running) {
        if running.leaves_some_out() {
            self.lengthen_all();
        }
        self.retired.keep_only(running);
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

impl Linker for Database {
    fn checks_occurs(&self) -> bool {
        self.checks_occurs
    }

    fn is_observed(&self, clause: &Clause) -> bool {
        // A clause with neither a source nor a predicate is one that the engine made up.
        let is_programs = || {
            clause.origin.is_some()
                || self.find_defined(clause.module, clause.parts().0.functor()).is_some()
        };
        (self.observation.is_on || starts_tracer(clause))
            && !self.module(clause.module).is_library
            && is_programs()
    }

    fn observation(&mut self) -> &mut Observation {
        &mut self.observation
    }

    fn make_runnable(&self, lines: &[Line]) {
        lines.iter().for_each(|line| self.lengthen(&line.instr));
        choose_handlers(lines);
    }

    fn home(&self, module: Atom, functor: Functor) -> Option<Atom> {
        self.find_defined(module, functor).map(|id| self[id].module).filter(|&home| home != module)
    }

    fn callee(&mut self, heap: &mut Heap, module: Atom, functor: Functor) -> Callee {
        if let Some(Definition::Builtin(id)) = self.definition(&heap.atoms, module, functor) {
            heap.atoms.pin(functor.name);
            if !self.module(module).is_library {
                self.borrowed.insert(functor);
            }
            let row = self.builtin(id);
            match row.action {
                Action::Inline => return Callee::Inline,
                Action::Det(_) | Action::Usually(_) => {
                    return Callee::Builtin { id, qualified: row.qualified };
                }
                Action::Control(_) | Action::Call | Action::Member => {}
            }
        }
        Callee::Predicate(self.predicate(&mut heap.atoms, module, functor))
    }
}
