//! Lists the goals that the loaded files call, and the names that they use in any other way.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::compile::{Origin, is_control};
use crate::engine::{Machine, StoredClause};
use crate::source::Place;
use crate::term::{Atom, Atoms, Cell, Compound, Functor};

/// A goal in a clause's body.
#[derive(Clone)]
pub struct Call {
    pub stored: Rc<StoredClause>,
    /// The index of its cell in the clause's record.
    pub slot: usize,
    /// With any arguments that `call/N` or `maplist/N` adds.
    pub functor: Functor,
}

impl Call {
    pub fn origin(&self) -> &Origin {
        self.stored.clause.origin.as_ref().expect("only clauses with a source are listed")
    }

    pub fn place(&self) -> Place {
        self.origin().place_of(self.slot as u32)
    }

    /// The goal as it is written, in the clause's record.
    pub fn goal(&self) -> Compound {
        let terms = &self.stored.clause.term;
        terms.as_callable(terms.at(self.slot)).expect("only callable goals are listed")
    }
}

/// Every clause of the loaded files, in the order of their predicates.
pub fn clauses(machine: &mut Machine) -> impl Iterator<Item = &Rc<StoredClause>> {
    let files = machine.parts.loader().files.0.values();
    let predicates: indexmap::IndexSet<_> =
        files.flat_map(|file| file.predicates.clone()).collect();
    let database = &machine.database;
    predicates
        .into_iter()
        .flat_map(|id| database[id].clauses())
        .filter(|it| it.clause.origin.is_some())
}

/// The arguments that a well-known goal calls, each with how many more arguments it is given.
///
/// This runs after each load, so it does not go by declarations, which would load their libraries.
/// It leaves out `catch/3`, whose goal may be meant to raise an error.
fn called_arguments(atoms: &Atoms, goal: Compound) -> Vec<(usize, usize)> {
    match (atoms.text(goal.name), goal.arity) {
        (_, arity) if is_control(goal.functor()) => (0..arity).map(|at| (at, 0)).collect(),
        ("not" | "once" | "ignore" | "time" | "initialization", 1) => vec![(0, 0)],
        ("initialization", 2) => vec![(0, 0)],
        ("forall", 2) => vec![(0, 0), (1, 0)],
        ("findall" | "bagof" | "setof" | "aggregate_all", 3) | ("^", 2) => vec![(1, 0)],
        ("call" | "maplist" | "foldl", arity @ 1..) => vec![(0, arity - 1)],
        ("include" | "exclude", 3) | ("partition", 4) => vec![(0, 1)],
        _ => Vec::new(),
    }
}

/// The lists of a program that `--lint` has read. Each finding's advice asks for them again.
#[derive(Default)]
pub struct Listed {
    loads: usize,
    calls: Option<Rc<Vec<Call>>>,
    data: Option<Rc<FxHashSet<Functor>>>,
}

/// Nothing is kept while the program can still change.
fn listed(machine: &mut Machine) -> Option<&mut Listed> {
    let loads = &machine.parts.loader().loads;
    let loads = (loads.only_declares && loads.open.is_empty()).then_some(loads.count)?;
    let listed = &mut machine.parts.checker().listed;
    if listed.loads != loads {
        *listed = Listed { loads, ..Listed::default() };
    }
    Some(listed)
}

/// The goals of each rule, in the order of the text.
pub fn calls(machine: &mut Machine) -> Rc<Vec<Call>> {
    if let Some(known) = listed(machine).and_then(|listed| listed.calls.clone()) {
        return known;
    }
    let rules: Vec<_> =
        clauses(machine).filter(|it| it.clause.parts().1.is_some()).cloned().collect();
    let mut calls = Vec::new();
    for stored in rules {
        let terms = &stored.clause.term;
        let mut pending = vec![(terms.compound_at(terms.root()).first + 1, 0)];
        while let Some((slot, added)) = pending.pop() {
            let Some(goal) = terms.as_callable(terms.at(slot)) else { continue };
            let functor = Functor::new(goal.name, goal.arity + added);
            let is_own = machine.database.find_defined(stored.clause.module, functor).is_some();
            if added == 0 && !is_own {
                let inner = called_arguments(&machine.heap.atoms, goal).into_iter().rev();
                pending.extend(inner.map(|(position, added)| (goal.first + position, added)));
            }
            if !is_control(functor) && !matches!(goal.name, Atom::COLON | Atom::CARET) {
                calls.push(Call { stored: stored.clone(), slot, functor });
            }
        }
    }
    let calls = Rc::new(calls);
    listed(machine).into_iter().for_each(|listed| listed.calls = Some(calls.clone()));
    calls
}

/// The atoms and compounds that stand anywhere but as a head or in the place of a call.
/// `calls` are all that [`calls`] gives.
pub fn data(machine: &mut Machine, calls: &[Call]) -> Rc<FxHashSet<Functor>> {
    if let Some(known) = listed(machine).and_then(|listed| listed.data.clone()) {
        return known;
    }
    let goals: FxHashSet<_> =
        calls.iter().map(|call| (Rc::as_ptr(&call.stored), call.slot)).collect();
    let mut found = FxHashSet::default();
    for stored in clauses(machine) {
        let (terms, (head, body)) = (&stored.clause.term, stored.clause.parts());
        let body = body.map(|_: Cell| terms.compound_at(terms.root()).first + 1);
        let mut pending: Vec<usize> = head.slots().chain(body).collect();
        while let Some(slot) = pending.pop() {
            let Some(term) = terms.as_callable(terms.at(slot)) else { continue };
            found.extend((!goals.contains(&(Rc::as_ptr(stored), slot))).then_some(term.functor()));
            pending.extend(term.slots());
        }
    }
    let found = Rc::new(found);
    listed(machine).into_iter().for_each(|listed| listed.data = Some(found.clone()));
    found
}
