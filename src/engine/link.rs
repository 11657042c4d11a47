//! From a predicate's name to its code, the first time that it is called.
//!
//! A call names a predicate in the caller's module. If the module does not define it, linking
//! finds who does, loading a library if need be, and leaves a few instructions that lead there.

use std::rc::Rc;

use super::builtin::Prepared;
use super::stubs;
use super::{Action, Address, Definition, Machine, Next};
use crate::compile::{
    self, Clause, Code, Entry, Instr, Key, PredicateId, Selection, Switch, is_control,
};
use crate::term::{Atom, Attributes, Cell, Compound, Error, Functor, Part, Result};

/// A static predicate with more clauses than this is a table of data, and is indexed like a
/// dynamic one instead of being compiled.
const MOST_COMPILED_CLAUSES: usize = 256;

impl Machine {
    /// What a goal of this name means in a module. This may load a library.
    pub fn definition(&mut self, module: Atom, functor: Functor) -> Result<Option<Definition>> {
        if let Some(definition) = self.database.definition(&self.heap.atoms, module, functor) {
            return Ok(Some(definition));
        }
        Ok((self.autoloader)(self, functor)?.map(Definition::Clauses))
    }

    /// Says that a module is about to have a predicate of its own, or an imported one.
    /// Code that took the name to mean something else is compiled again.
    pub fn claim(&mut self, predicate: PredicateId) {
        if self.database.claim(predicate) {
            self.relink_all();
        }
    }

    pub fn relink_all(&mut self) {
        self.database.unlink_all();
        self.forget_shapes();
    }

    #[cold]
    pub(super) fn link(&mut self, id: PredicateId) -> Result<Address> {
        let predicate = &self.database[id];
        if self.database.entry(id) != predicate.link_stub() {
            return Ok(self.database.entry(id));
        }
        let (module, functor) = (predicate.module, predicate.functor);
        let qualifying = |qualified: u32, last: Instr| {
            let registers = (0..u32::BITS as u16).filter(|reg| qualified >> reg & 1 == 1);
            Code::of(registers.map(|reg| Instr::Qualify { reg, module }).chain([last]).collect())
        };
        let definition = self.definition(module, functor);
        self.keep_margin();
        let code = match definition? {
            None => return self.unknown(id),
            Some(Definition::Clauses(target))
                if target == id
                    && self.database[id].qualified == 0
                    && self.database[id].wrapper.is_none() =>
            {
                let start = self.start_of(id)?;
                self.database.set_entry(id, start, None);
                return Ok(start);
            }
            Some(Definition::Clauses(target)) => {
                let predicate = self.database[target].wrapper.unwrap_or(target);
                let from_program = !self.database.module(module).is_library;
                qualifying(
                    self.database[target].qualified,
                    Instr::Enter { predicate, from_program },
                )
            }
            Some(Definition::Builtin(builtin)) => match self.database.builtin(builtin).action {
                Action::Control(_) => qualifying(
                    self.database.builtin(builtin).qualified,
                    Instr::Control { id: builtin },
                ),
                Action::Call => {
                    Code::of(vec![Instr::CallGoal { module, extra: functor.arity as u16 - 1 }])
                }
                Action::Inline if is_control(functor) => {
                    Code::of(vec![Instr::Construct { module, header: Cell::header(functor) }])
                }
                Action::Inline | Action::Det(_) => self.compile_in_line(module, functor)?,
            },
        };
        let start = code.start();
        self.database.set_entry(id, start, Some(code));
        Ok(start)
    }

    /// Makes something that normally runs in line callable, by compiling `Goal :- Goal`.
    fn compile_in_line(&mut self, module: Atom, functor: Functor) -> Result<Rc<Code>> {
        let goal =
            if functor.arity == 0 { functor.name.into() } else { self.heap.skeleton(functor) };
        let rule = self.heap.compound(Atom::NECK, &[goal, goal]);
        let clause =
            Clause { term: self.heap.record(rule, Attributes::Drop), module, origin: None };
        self.keep_margin();
        compile::compile(&mut self.heap, &mut self.database, &clause, Entry::Last)
    }

    fn unknown(&self, id: PredicateId) -> Result<Address> {
        if self.unknown_fails {
            return Ok(stubs::fail());
        }
        Err(Error::existence("procedure", self.indicator(id)))
    }

    /// `Name/Arity`, with the module in front unless that is the user's or the system's.
    pub fn indicator(&self, id: PredicateId) -> Part {
        let (module, functor) = (self.database[id].module, self.database[id].functor);
        if module == Atom::USER || self.database.module(module).is_system {
            return functor.into();
        }
        Part::Compound(":", vec![module.into(), functor.into()])
    }

    /// Runs a predicate's own clauses for a goal, and not its wrapper.
    pub fn call_clauses(&mut self, id: PredicateId, goal: Compound) -> Result<Next> {
        let start = self.start_of(id)?;
        goal.slots().zip(0..).for_each(|(slot, reg)| self.set_register(reg, self.heap.at(slot)));
        Ok(Next::Enter(Prepared(start)))
    }

    /// The code that picks and runs a predicate's own clauses.
    #[inline]
    pub(super) fn start_of(&mut self, id: PredicateId) -> Result<Address> {
        match self.database[id].start {
            Some(start) => Ok(start),
            None => self.prepare(id),
        }
    }

    #[cold]
    fn prepare(&mut self, id: PredicateId) -> Result<Address> {
        let predicate = &self.database[id];
        let start = if !predicate.is_defined() {
            return self.unknown(id);
        } else if predicate.is_dynamic || predicate.clause_count() > MOST_COMPILED_CLAUSES {
            predicate.first_clause_stub()
        } else {
            let mut selection = Selection::new(id, predicate.clauses().cloned().collect());
            let arity = predicate.functor.arity as usize;
            let start = selection.build_root(&mut self.heap, &mut self.database, arity)?;
            self.database[id].selection = Some(Box::new(selection));
            start
        };
        self.database[id].start = Some(start);
        Ok(start)
    }

    #[cold]
    pub(super) fn build_branch(&mut self, switch: &Switch, term: Cell) -> Result<Address> {
        let mut selection =
            self.database[switch.predicate].selection.take().expect("its switch is running");
        let key = Key::of(&self.heap, term);
        let branch = selection.build_branch(&mut self.heap, &mut self.database, switch, key);
        self.database[switch.predicate].selection = Some(selection);
        branch
    }
}
