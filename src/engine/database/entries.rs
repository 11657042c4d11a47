//! Where a call to each predicate goes, and how calls forget that when the program changes.
//!
//! A new call leads to its predicate's stub, which finds the code and then points the call at it.

use std::rc::Rc;

use super::retired::Running;
use super::{Database, Definition};
use crate::compile::{
    Callee, Clause, Code, Instr, Line, Linker, Observation, PredicateId, starts_tracer,
};
use crate::engine::lines::instruction;
use crate::engine::steps::choose_handlers;
use crate::engine::{Action, Address};
use crate::term::{Atom, Functor, Heap};

impl Database {
    #[inline(always)]
    pub(in crate::engine) fn entry(&self, id: PredicateId) -> Address {
        self.entries[id.0 as usize]
    }

    pub(in crate::engine) fn set_entry(
        &mut self,
        id: PredicateId,
        address: Address,
        code: Option<Rc<Code>>,
    ) {
        self.entries[id.0 as usize] = address;
        self[id].entry_code = code;
        if !self[id].is_defined() && !self.module(self[id].module).is_library {
            self.borrowed.insert(self[id].functor);
        }
    }

    /// Has the call or the `Enter` at `at` go straight to `start`.
    pub(in crate::engine) unsafe fn shorten(&mut self, at: Address, start: Address) {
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
        // SAFETY: the calls that were shortened are in code that has not been freed (rule 4).
        unsafe {
            while let Some(at) = self.shortened.pop() {
                self.lengthen(instruction(at));
            }
        }
    }

    /// Has the next call to a predicate link it afresh.
    pub fn unlink(&mut self, id: PredicateId) {
        if let Some(stand_in) = self[id].stand_in {
            self.unlink(stand_in);
        }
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

    pub(in crate::engine) fn unlink_all(&mut self) {
        self.borrowed.clear();
        for id in self.all() {
            self.unlink(id);
            for clause in self.predicates[id.0 as usize].store.all() {
                self.retired.add(clause.code.take().into_iter().collect());
            }
        }
    }

    /// Keeps code that nothing owns any more for as long as it may be running.
    pub(in crate::engine) fn retire(&mut self, code: Rc<Code>) {
        self.retired.add(vec![code]);
    }

    pub(in crate::engine) fn retired_bytes(&self) -> usize {
        self.retired.bytes()
    }

    pub(in crate::engine) fn find_running_code(&self) -> Running {
        self.retired.start_search()
    }

    pub(in crate::engine) unsafe fn free_code_except(&mut self, running: Running) {
        if running.leaves_some_out() {
            self.lengthen_all();
        }
        self.retired.keep_only(running);
    }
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
        (self.observation.is_on
            || self.observation.counters(clause).is_some()
            || starts_tracer(clause))
            && !self.module(clause.module).is_library
            && is_programs()
    }

    fn observation(&mut self) -> &mut Observation {
        &mut self.observation
    }

    fn make_runnable(&self, lines: &[Line]) {
        lines.iter().for_each(|line| self.lengthen(&line.instr));
        // SAFETY: a block ends in `End`, and leads only to code that its predicate keeps (rule 4).
        unsafe { choose_handlers(lines) };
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
