//! For marking: keeps a teacher's queries and files apart from the student's program.
//!
//! Both live in `user`, as they would at a prompt. A query or a given rule that names a library
//! predicate which the student has redefined runs in the *view*: a module that is `user` with such
//! names withheld. A *trap* is a clause that stands where a forbidden or missing predicate would be
//! found, and notes that it was called.

use std::cell::Cell as Shared;
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexSet;

use super::reach::forbidden_call;
use super::{Answers, Session, Term};
use crate::compile::{Clause, PredicateId, is_control};
use crate::engine::Machine;
use crate::host::file_names::name_of;
use crate::load::clauses;
use crate::load::libraries::{Visibility, exporter};
use crate::term::{Atom, Cell, Functor, Heap, Terms};

/// A predicate's name and arity.
pub type Indicator = (String, usize);

/// How a program has broken the terms of a query.
#[derive(Clone)]
#[doc(hidden)]
pub enum Breach {
    Forbidden(Indicator),
    Missing(Indicator),
}

/// A predicate that two files define.
#[doc(hidden)]
pub struct Clash {
    pub predicate: Indicator,
    pub winner: String,
    pub loser: String,
}

#[doc(hidden)]
pub struct Fence {
    view: Atom,
    /// The teacher's.
    files: Vec<Atom>,
    /// The number of the function that every trap calls.
    spring: Cell,
    /// What the present query could do wrong, and the first of those that it has done.
    breaches: Vec<Breach>,
    sprung: Rc<Shared<Option<usize>>>,
    traps: Vec<PredicateId>,
    imports: Vec<PredicateId>,
}

fn indicator(machine: &Machine, functor: Functor) -> Indicator {
    (machine.heap.atoms.text(functor.name).to_owned(), functor.arity as usize)
}

fn is_library(machine: &Machine, id: PredicateId) -> bool {
    machine.database.module(machine.database[id].module).is_library
}

fn mentions(terms: &Terms, term: Cell, functors: &[Functor]) -> bool {
    let is_among = |name| functors.iter().any(|functor| functor.name == name);
    terms.contains(term, |part| terms.as_callable(part).is_some_and(|part| is_among(part.name)))
}

/// A query with as few of its goals in the view as will do, since a module's name can show. Once
/// one of `names` has been an argument, any later goal may call it.
fn in_view(heap: &mut Heap, query: Cell, view: Atom, names: &[Functor]) -> Cell {
    let whole = heap.pair(query, Cell::NIL).index();
    let (mut slots, mut has_escaped) = (vec![whole], false);
    while let Some(slot) = slots.pop() {
        let (goal, parts) = (heap.at(slot), heap.as_compound(heap.at(slot)));
        if let Some(construct) = parts.filter(|it| is_control(it.functor())) {
            slots.extend(construct.slots().rev());
        } else if goal != Atom::CUT.into() && (has_escaped || mentions(heap, goal, names)) {
            has_escaped |=
                parts.is_some_and(|it| heap.args(it).any(|part| mentions(heap, part, names)));
            let qualified = heap.qualified(view, goal);
            heap.set(slot, qualified);
        }
    }
    heap.at(whole)
}

/// The predicate of a library that has to be imported, if that library has been loaded.
fn importable(machine: &mut Machine, functor: Functor) -> Option<PredicateId> {
    let Machine { parts, heap, database, .. } = machine;
    let name = heap.atoms.shared_text(functor.name);
    let libraries = parts.loader().libraries.all.iter();
    let exporters = libraries.filter(|it| {
        it.visibility == Visibility::Imported && it.exports.contains(&(&name, functor.arity))
    });
    let modules = exporters.map(|library| heap.atoms.permanent(library.module));
    modules
        .filter(|&it| database.module(it).is_library)
        .find_map(|it| database.find_defined(it, functor))
}

fn is_provided(machine: &mut Machine, functor: Functor) -> bool {
    machine.database.find_builtin(&machine.heap.atoms, functor).is_some()
        || exporter(machine, functor, |kind| kind != Visibility::Imported).is_some()
        || importable(machine, functor).is_some()
}

/// What the student has defined and a query can call.
fn students(machine: &mut Machine) -> Vec<Functor> {
    let database = &machine.database;
    let in_user = database.all().filter(|&id| database[id].module == Atom::USER);
    let mut own: Vec<Functor> = in_user.map(|id| database[id].functor).collect();
    own.retain(|&it| {
        database.find_defined(Atom::USER, it).is_some_and(|id| !is_library(machine, id))
    });
    own.retain(|functor| !machine.parts.loader().protected.given.contains_key(functor));
    own
}

impl Fence {
    /// From now on, the session's libraries cannot be changed.
    pub fn new(session: &mut Session) -> Fence {
        let sprung = Rc::<Shared<Option<usize>>>::default();
        let noted = sprung.clone();
        let spring = session.numbered(Box::new(move |arguments| {
            let number = arguments.first().and_then(Term::as_i64).map(|number| number as usize);
            noted.set(noted.get().or(number));
            Err("not_allowed".into())
        }));
        let machine = &mut *session.machine;
        let view = machine.heap.atoms.permanent("$handout");
        machine.database.view = Some(view);
        machine.parts.loader().protected.guards_libraries = true;
        let (files, breaches, traps, imports) = Default::default();
        Fence { view, files, spring, breaches, sprung, traps, imports }
    }

    /// Takes loaded files for the teacher's. No other file can then define their predicates.
    pub fn adopt(&mut self, session: &mut Session, files: &[impl AsRef<Path>]) {
        let Machine { parts, heap, database, .. } = &mut *session.machine;
        let loader = parts.loader();
        for name in files {
            let file = heap.atoms.permanent(&name_of(name.as_ref()));
            for &id in loader.files.0.get(&file).into_iter().flat_map(|it| &it.predicates) {
                let functor = database[id].functor;
                let is_seen = database.find_defined(Atom::USER, functor) == Some(id);
                if is_seen && !database[id].is_multifile {
                    loader.protected.given.insert(functor, id);
                }
            }
            loader.protected.settled.push(file);
            self.files.push(file);
        }
    }

    /// Has the files that are loaded stay as they are, whatever consults them.
    pub fn settle(&self, session: &mut Session) {
        let loader = session.machine.parts.loader();
        loader.protected.settled.extend(loader.files.0.keys());
    }

    /// The predicates of the student's that a query can call.
    pub fn students_predicates(&self, session: &mut Session) -> Vec<Indicator> {
        let machine = &mut *session.machine;
        students(machine).into_iter().map(|functor| indicator(machine, functor)).collect()
    }

    /// Those of `wanted` that nobody but a library defines.
    pub fn missing(&self, session: &mut Session, wanted: &[Indicator]) -> Vec<Indicator> {
        let machine = &mut *session.machine;
        let mut is_missing = |(name, arity): &Indicator| {
            let functor = Functor::new(machine.heap.atoms.permanent(name), *arity);
            let found = machine.database.find_defined(Atom::USER, functor);
            found.is_none_or(|id| is_library(machine, id))
        };
        wanted.iter().filter(|it| is_missing(it)).cloned().collect()
    }

    /// Each definition of the student's that has given way to another file's.
    pub fn clashes(&self, session: &mut Session) -> Vec<Clash> {
        let machine = &mut *session.machine;
        let loader = machine.parts.loader();
        let files = loader.files.0.iter().filter(|(name, _)| !self.files.contains(name));
        let defined =
            files.flat_map(|(&name, file)| file.predicates.iter().map(move |&id| (id, name)));
        let all: IndexSet<_> = defined.chain(loader.protected.dropped.iter().copied()).collect();
        let clash = |(id, loser): (PredicateId, Atom)| {
            let predicate = &machine.database[id];
            let winner = predicate.clauses().find_map(|stored| stored.file)?;
            let text = |file| machine.heap.atoms.text(file).to_owned();
            (winner != loser && !predicate.is_multifile).then(|| Clash {
                predicate: indicator(machine, predicate.functor),
                winner: text(winner),
                loser: text(loser),
            })
        };
        all.into_iter().filter_map(clash).collect()
    }

    /// Asks a query of the teacher's. If `defines` is given, no other library predicate in it means
    /// the student's. [`Fence::breach`] then tells whether the student's code kept to the terms.
    pub fn query<'a>(
        &mut self,
        session: &'a mut Session,
        text: &str,
        defines: Option<&[Indicator]>,
        forbids: &[Indicator],
    ) -> Answers<'a> {
        session.query(text).keep();
        let was_up = self.take_down(&mut session.machine);
        let missing = self.missing(session, defines.unwrap_or_default());
        let Session { machine, query, .. } = &mut *session;
        let mut functors = |list: &[Indicator]| -> Vec<Functor> {
            let atoms = &mut machine.heap.atoms;
            list.iter().map(|(name, arity)| Functor::new(atoms.permanent(name), *arity)).collect()
        };
        let (defined, absent, forbidden) =
            (defines.map(&mut functors), functors(&missing), functors(forbids));
        let own = students(machine);
        let is_unasked =
            |it: &Functor| defined.as_ref().is_some_and(|defined| !defined.contains(it));
        let mut withheld: Vec<Functor> = own.iter().copied().filter(is_unasked).collect();
        withheld.retain(|&functor| is_provided(machine, functor));

        self.breaches = forbids.iter().cloned().map(Breach::Forbidden).collect();
        self.breaches.extend(missing.into_iter().map(Breach::Missing));
        let goal = query.as_mut().and_then(|query| query.goal());
        if let Some(&goal) = goal.as_deref().filter(|_| !forbidden.is_empty()) {
            self.sprung.set(forbidden_call(machine, goal, &forbidden, &withheld, &self.files));
        }

        let (teachers, others) = self.modules(machine);
        for (number, &functor) in forbidden.iter().enumerate() {
            // A call of a given predicate, or a control construct, is found in the text alone.
            let is_construct =
                is_control(functor) || matches!(functor.name, Atom::CUT | Atom::COLON);
            let is_given = machine.parts.loader().protected.given.contains_key(&functor);
            if !is_construct && !is_given && !own.contains(&functor) {
                others.iter().for_each(|&module| self.set_trap(machine, module, functor, number));
                withheld.push(functor);
            }
        }
        for &module in &teachers {
            for (number, &functor) in (forbidden.len()..).zip(&absent) {
                self.set_trap(machine, module, functor, number);
            }
            withheld.iter().for_each(|&functor| self.withhold(machine, module, functor));
        }
        withheld.extend(absent);
        if !withheld.is_empty() {
            self.move_given_rules(machine, &withheld);
            if let Some(goal) = goal {
                *goal = in_view(&mut machine.heap, *goal, self.view, &withheld);
            }
        }
        if was_up || !withheld.is_empty() {
            machine.relink_all();
        }
        session.kept_query()
    }

    /// What the program did wrong in the latest query.
    pub fn breach(&self) -> Option<Breach> {
        self.breaches.get(self.sprung.take()?).cloned()
    }

    /// The teacher's modules, and the student's.
    fn modules(&self, machine: &mut Machine) -> (Vec<Atom>, Vec<Atom>) {
        let (files, database) = (&machine.parts.loader().files.0, &machine.database);
        let given: Vec<Atom> =
            self.files.iter().filter_map(|file| files.get(file)?.module).collect();
        let all = database.all().map(|id| database[id].module).chain([Atom::USER, self.view]);
        let all: IndexSet<Atom> = all.filter(|&it| !database.module(it).is_library).collect();
        // Only a unit of tests has a parent.
        let is_unit = |&module: &Atom| database.module(module).parent.is_some();
        all.into_iter().partition(|it| *it == self.view || given.contains(it) || is_unit(it))
    }

    fn set_trap(&mut self, machine: &mut Machine, module: Atom, functor: Functor, number: usize) {
        let found = machine.database.find_defined(module, functor);
        if found.is_some_and(|id| !is_library(machine, id)) {
            return;
        }
        let (top, heap) = (machine.heap.top(), &mut machine.heap);
        let arguments: Vec<Cell> = (0..functor.arity).map(|_| heap.new_var()).collect();
        let (head, numbers) =
            (heap.callable(functor.name, &arguments), heap.list(&[Cell::size(number)]));
        let body = heap.term("$foreign", &[self.spring, numbers]);
        let rule = heap.compound(Atom::NECK, &[head, body]);
        if let Ok(prepared) = clauses::prepare(heap, Atom::SYSTEM, rule, None) {
            let id = machine.database.predicate(&mut machine.heap.atoms, module, functor);
            machine.database.add_clause(id, prepared.clause, None, true);
            self.traps.push(id);
        }
        machine.heap.truncate(top);
    }

    /// Has a name mean the library's predicate in one of the teacher's modules.
    fn withhold(&mut self, machine: &mut Machine, module: Atom, functor: Functor) {
        machine.database.withheld.insert((module, functor));
        let is_free = machine.database.find_defined(module, functor).is_none();
        if let Some(source) = importable(machine, functor).filter(|_| is_free) {
            let id = machine.database.predicate(&mut machine.heap.atoms, module, functor);
            machine.database[id].import = Some(source);
            self.imports.push(id);
        }
    }

    /// Has the given rules that mention any of these look their goals up in the view.
    fn move_given_rules(&self, machine: &mut Machine, names: &[Functor]) {
        let must_move = |clause: &Clause, file: Option<Atom>| {
            clause.module == Atom::USER
                && file.is_some_and(|file| self.files.contains(&file))
                && clause.parts().1.is_some_and(|body| mentions(&clause.term, body, names))
        };
        let given = Vec::from_iter(machine.parts.loader().protected.given.values().copied());
        for id in given {
            if !machine.database[id].clauses().any(|it| must_move(&it.clause, it.file)) {
                continue;
            }
            // All are added again, to keep their order.
            for stored in Vec::from_iter(machine.database[id].clauses().cloned()) {
                let moves = must_move(&stored.clause, stored.file);
                let module = if moves { self.view } else { stored.clause.module };
                let clause = Clause { module, ..stored.clause.clone() };
                let added = machine.database.add_clause(id, clause, stored.file, true);
                if machine.database[id].is_fallback(&stored) {
                    machine.database[id].fallback = Some(added);
                }
                machine.erase(id, &stored);
            }
        }
    }

    /// Undoes what was done for the last query, and tells whether there was anything.
    fn take_down(&mut self, machine: &mut Machine) -> bool {
        let was_up = !self.traps.is_empty() || !machine.database.withheld.is_empty();
        for id in self.traps.drain(..) {
            let clauses = Vec::from_iter(machine.database[id].clauses().cloned());
            clauses.iter().for_each(|stored| machine.erase(id, stored));
        }
        self.imports.drain(..).for_each(|id| machine.database[id].import = None);
        machine.database.withheld.clear();
        self.sprung.set(None);
        was_up
    }
}
