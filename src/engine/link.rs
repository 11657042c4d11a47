//! From a predicate's name to its code, the first time that it is called.
//!
//! A call names a predicate in the caller's module. If the module does not define it, linking
//! finds who does, loading a library if need be, and leaves a few instructions that lead there.

use std::rc::Rc;

use super::builtin::Prepared;
use super::database::Compiled;
use super::hot::for_each_up_to;
use super::lines::{code_of, instruction};
use super::steps::{choose_handlers, member_code, row, row_for_key};
use super::stubs;
use super::{Action, Address, Definition, Machine, Next};
use crate::compile::{
    self, Clause, Code, Entry, Found, Instr, Key, MAX_ARITY, PredicateId, Purpose, Reg, Selection,
    Switch, is_control, no_target,
};
use crate::term::{Atom, Attributes, Cell, Compound, Error, Functor, Heap, Part, Result};

/// A predicate with more clauses than this is a table of data, and is never compiled as a whole.
const MOST_COMPILED_CLAUSES: usize = 256;

/// Compiling a clause takes about as long as this many searches without code.
const SEARCHES_PER_CLAUSE: usize = 32;

/// What calling an unknown predicate does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Unknown {
    #[default]
    Error,
    /// It fails, after a warning.
    Warning,
    Fail,
}

/// The flags that the engine itself reads.
#[derive(Default)]
pub struct Flags {
    pub unknown: Unknown,
    /// Whether a unification that the occurs check refuses is an error, and not a failure.
    pub cycles_are_errors: bool,
}

pub struct Linking {
    pub autoloader: super::Autoloader,
    /// The code for each shape of control construct that `call/1` has met.
    pub shapes: super::call::Shapes,
}

impl super::database::Predicate {
    /// Whether its clauses are found through hash indexes, and not by compiled switches.
    pub fn is_searched(&self) -> bool {
        self.is_dynamic || self.clause_count() > MOST_COMPILED_CLAUSES
    }
}

impl Machine {
    /// What a goal of this name means in a module. This may load a library.
    #[inline]
    pub fn definition(&mut self, module: Atom, functor: Functor) -> Result<Option<Definition>> {
        let definition = match self.database.definition(&self.heap.atoms, module, functor) {
            None => (self.linking.autoloader.find)(self, functor)?.map(Definition::Clauses),
            found => found,
        };
        if let Some(Definition::Clauses(id)) = definition {
            self.read_unread(id)?;
        }
        Ok(definition)
    }

    /// Makes sure that a library's predicate has its clauses.
    #[inline]
    pub fn read_unread(&mut self, id: PredicateId) -> Result<()> {
        if self.database[id].unread.is_empty() {
            Ok(())
        } else {
            (self.linking.autoloader.read)(self, id)
        }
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

    /// Finds a predicate's code, and has the call that led here go straight to it from now on.
    #[cold]
    pub(super) unsafe fn link_call(&mut self, id: PredicateId) -> Result<Address> {
        let start = self.link(id)?;
        let called = instruction(self.errors.last_call).callee().map(|(predicate, _)| predicate);
        if called == Some(id) && self.database.entry(id) == start {
            self.database.shorten(self.errors.last_call, start);
        }
        Ok(start)
    }

    /// The same for the `Enter` instruction at `at`.
    #[cold]
    pub(super) unsafe fn enter(&mut self, id: PredicateId, at: Address) -> Result<Address> {
        let start = self.start_of(id)?;
        if self.database[id].is_defined() {
            self.database[id].is_entered = true;
            self.database.shorten(at, start);
        }
        Ok(start)
    }

    fn link(&mut self, id: PredicateId) -> Result<Address> {
        let predicate = &self.database[id];
        if self.database.entry(id) != predicate.link_stub() {
            return Ok(self.database.entry(id));
        }
        if let Some(original) = predicate.stands_for {
            if !self.database[original].is_defined() {
                return self.unknown(original);
            }
            let start = self.limited_start(original)?;
            self.database.set_entry(id, start, None);
            return Ok(start);
        }
        let (module, functor) = (predicate.module, predicate.functor);
        let qualifying = |qualified: u32, last: Instr| {
            let registers = (0..u32::BITS as u16).filter(|reg| qualified >> reg & 1 == 1);
            registers.map(|reg| Instr::Qualify { reg, module }).chain([last]).collect()
        };
        let definition = self.definition(module, functor);
        self.keep_margin();
        let instructions = match definition? {
            None => return self.unknown(id),
            Some(Definition::Clauses(target))
                if target == id
                    && self.database[id].qualified == 0
                    && self.database[id].outermost_wrapper().is_none() =>
            {
                let start = self.start_of(id)?;
                self.database.set_entry(id, start, None);
                return Ok(start);
            }
            Some(Definition::Clauses(target)) => {
                let predicate = self.database[target].outermost_wrapper().unwrap_or(target);
                let from_program = !self.database.module(module).is_library;
                qualifying(
                    self.database[target].qualified,
                    Instr::Enter { predicate, target: no_target(), from_program },
                )
            }
            Some(Definition::Builtin(builtin)) => match self.database.builtin(builtin).action {
                Action::Control(_) => {
                    let row = self.database.builtin(builtin);
                    let mut code: Vec<_> =
                        qualifying(row.qualified, Instr::Control { id: builtin });
                    if (row.name, row.arity) == ("clause", 2) {
                        code.insert(0, Instr::ReadClause { module });
                    }
                    code
                }
                Action::Call => {
                    vec![Instr::CallGoal { module, extra: functor.arity as u16 - 1 }]
                }
                Action::Inline if is_control(functor) => {
                    vec![Instr::Construct { module, header: Cell::header(functor) }]
                }
                Action::Member if self.database.checks_occurs => {
                    let predicate = self.database.predicate(
                        &mut self.heap.atoms,
                        Atom::SYSTEM,
                        Functor::new(Atom::UNIFY, 2),
                    );
                    member_code(Instr::Execute { predicate, target: no_target() })
                }
                Action::Member => member_code(Instr::Unify { a: 0, b: 1 }),
                Action::Inline | Action::Det(_) | Action::Usually(_) => {
                    let code = self.compile_in_line(module, functor)?;
                    return Ok(self.set_entry_code(id, code));
                }
            },
        };
        Ok(self.set_entry_code(id, Code::of(instructions, &self.database)))
    }

    fn set_entry_code(&mut self, id: PredicateId, code: Rc<Code>) -> Address {
        let start = code.start();
        self.database.set_entry(id, start, Some(code));
        start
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

    fn unknown(&mut self, id: PredicateId) -> Result<Address> {
        let indicator = self.indicator(id);
        match self.flags.unknown {
            Unknown::Error => Err(Error::existence("procedure", indicator)),
            Unknown::Fail => Ok(stubs::fail()),
            Unknown::Warning => {
                let indicator = indicator.build(&mut self.heap);
                let goal = self.heap.term("$warn_of_unknown", &[indicator]);
                self.keep_margin();
                Ok(self.call_next(goal))
            }
        }
    }

    /// `Name/Arity`, with the module in front unless that is the user's or the system's.
    pub fn indicator(&self, id: PredicateId) -> Part {
        let (module, functor) = (self.database[id].module, self.database[id].functor);
        let is_users = module == Atom::USER || Some(module) == self.database.view;
        if is_users || self.database.module(module).is_system {
            return functor.into();
        }
        Part::Compound(":", vec![module.into(), functor.into()])
    }

    /// Runs a predicate's own clauses for a goal, and not its wrapper.
    pub fn call_clauses(&mut self, id: PredicateId, goal: Compound) -> Result<Next> {
        goal.slots().zip(0..).for_each(|(slot, reg)| self.set_register(reg, self.heap.at(slot)));
        Ok(Next::Enter(Prepared(self.start_of(id)?)))
    }

    /// The code that picks and runs a predicate's own clauses. The arguments are in the registers.
    pub(super) fn start_of(&mut self, id: PredicateId) -> Result<Address> {
        let predicate = &self.database[id];
        if let Some(compiled) = &predicate.compiled[Purpose::Calling as usize] {
            Ok(compiled.start)
        } else if !predicate.is_defined() {
            self.unknown(id)
        } else if predicate.is_searched() {
            Ok(predicate.first_clause_stub())
        } else {
            self.compile_predicate(id, Purpose::Calling)
        }
    }

    /// Counts a search of a predicate's clauses, and tells whether they have stayed the same for
    /// long enough to be worth compiling.
    #[inline]
    pub(super) fn has_settled(&mut self, id: PredicateId) -> bool {
        let is_observed = self.database.observation.is_on;
        let predicate = &mut self.database[id];
        predicate.searches += 1;
        predicate.searches > (predicate.clause_count() + 4) * SEARCHES_PER_CLAUSE
            && predicate.clause_count() <= MOST_COMPILED_CLAUSES
            && (predicate.functor.arity as usize) < MAX_ARITY
            && !is_observed
    }

    /// Has calls to a dynamic predicate run compiled code, until its clauses change.
    #[cold]
    pub(super) fn settle(&mut self, id: PredicateId) -> Result<Address> {
        self.database.unlink(id);
        self.compile_predicate(id, Purpose::Calling)
    }

    /// The code that unifies a head and a body with each clause, once `clause/2` has earned it.
    #[inline]
    pub fn read_clauses(
        &mut self,
        id: PredicateId,
        head: Cell,
        body: Cell,
    ) -> Result<Option<Next>> {
        let start =
            self.database[id].compiled[Purpose::Reading as usize].as_ref().map(|code| code.start);
        if start.is_none() && (!self.has_settled(id) || self.database[id].fallback.is_some()) {
            return Ok(None);
        }
        self.database.note_recent(id);
        let (hot, slots) = (self.hot(), self.heap.as_compound(head).map_or(0..0, Compound::slots));
        assert!(slots.end <= self.heap.top());
        // SAFETY: the arguments are on the heap, and there is a register for every `Reg`.
        unsafe {
            for_each_up_to(slots.len(), |at| {
                hot.set_register(at as Reg, hot.cell(slots.start + at))
            });
            hot.set_register(slots.len() as Reg, body);
        }
        let start = start.map_or_else(|| self.compile_predicate(id, Purpose::Reading), Ok)?;
        Ok(Some(Next::Enter(Prepared(start))))
    }

    #[cold]
    pub(super) fn compile_predicate(
        &mut self,
        id: PredicateId,
        purpose: Purpose,
    ) -> Result<Address> {
        self.read_unread(id)?;
        self.keep_margin();
        let mut clauses: Vec<Rc<dyn AsRef<Clause>>> = Vec::new();
        for stored in Vec::from_iter(self.database[id].clauses().cloned()) {
            clauses.push(match purpose {
                Purpose::Calling => stored,
                Purpose::Reading => Rc::new(as_fact(&mut self.heap, &stored.clause)),
                Purpose::Limiting => Rc::new(self.limited_clause(&stored.clause)?),
            });
        }
        let mut selection = Box::new(Selection::new((id, purpose), clauses));
        let arity = self.database[id].functor.arity as usize + purpose as usize;
        let start = selection.build_root(&mut self.heap, &mut self.database, arity)?;
        self.database[id].compiled[purpose as usize] = Some(Compiled { start, selection });
        Ok(start)
    }

    /// Builds the branch that the switch just before `unbuilt` is taking.
    #[cold]
    pub(super) unsafe fn build_branch(
        &mut self,
        switch: *const Switch,
        unbuilt: Address,
    ) -> Result<Address> {
        // SAFETY: a switch is reached only from its predicate's current code, which owns it.
        let switch = unsafe { &*switch };
        let value = |&reg| self.heap.resolve(self.register(reg));
        let (found, target) = match instruction(unbuilt.wrapping_sub(1)) {
            Instr::Switch { reg, mask, table, pair } => {
                let key = Key::of(&self.heap, value(reg));
                let row = row_for_key(*table, *mask, key);
                (Found::Key(key), if key == Some(Key::PAIR) { pair } else { &row.target })
            }
            Instr::SwitchOnOrder { a, b, table } => {
                let order = value(a).as_int().zip(value(b).as_int()).map(|(a, b)| a.cmp(&b));
                let at = order.map_or(3, |order| order as i8 + 1);
                (Found::Order(order), &row(*table, at as usize).target)
            }
            _ => unreachable!("only a switch has branches"),
        };
        let (id, purpose) = switch.owner;
        let mut compiled = self.database[id].compiled[purpose as usize].take();
        let selection = &mut compiled.as_mut().expect("its switch is running").selection;
        let branch = selection.build_branch(&mut self.heap, &mut self.database, switch, found);
        self.database[id].compiled[purpose as usize] = compiled;
        target.set(branch?);
        // The switch may now be able to join the steps that it leads to.
        code_of(unbuilt).into_iter().for_each(|code| choose_handlers(code.lines()));
        Ok(target.get())
    }
}

/// A fact whose arguments are those of a clause's head, and then its body.
fn as_fact(heap: &mut Heap, clause: &Clause) -> Clause {
    let top = heap.top();
    let term = heap.paste(&clause.term);
    let [head, body] = heap.matches(term, Atom::NECK).unwrap_or([term, Atom::TRUE.into()]);
    let mut parts = heap.as_compound(head).map_or_else(Vec::new, |head| heap.args(head).collect());
    parts.push(body);
    let fact = heap.compound(Atom::CALL, &parts);
    let term = heap.record(fact, Attributes::Drop);
    heap.truncate(top);
    Clause { term, module: Atom::SYSTEM, origin: None }
}
