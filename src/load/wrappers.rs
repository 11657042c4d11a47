//! Predicates that take another's calls: one for a table, and one that checks `det/1`.
//!
//! A call goes to the check first, then to the table, and then to the clauses.

use rustc_hash::FxHashMap;

use super::{clauses, declarations};
use crate::compile::PredicateId;
use crate::engine::Machine;
use crate::term::{Atom, Cell, Compound, Functor, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Tabling,
    Checking,
}

/// The file that declared each wrapper.
#[derive(Default)]
pub struct Declared(FxHashMap<(PredicateId, Role), Atom>);

/// What the tables must follow.
#[derive(Default)]
pub struct Tabled {
    /// Goes up whenever the answers in the tables may have gone out of date.
    pub reloads: usize,
    /// The flag `table_space`, if it has been set.
    pub space: Option<usize>,
}

/// The predicate of `Module:Head`, and the head.
#[inline]
pub fn predicate_of(machine: &mut Machine, goal: Cell) -> Result<(PredicateId, Compound)> {
    let (module, goal) = machine.heap.strip_module(Atom::USER, goal);
    let goal = machine.heap.expect_callable(goal)?;
    Ok((machine.database.predicate(&mut machine.heap.atoms, module, goal.functor()), goal))
}

/// Has `body` take the calls of `Module:Head`, until the file that is being loaded is loaded again.
pub fn wrap(machine: &mut Machine, role: Role, head: Cell, body: Cell) -> Result<()> {
    let (id, head) = predicate_of(machine, head)?;
    let module = machine.database[id].module;
    declarations::own_predicate(machine, module, head.functor())?;
    let atoms = &mut machine.heap.atoms;
    let name = atoms.intern(&format!("{}:{}", atoms.text(module), atoms.text(head.name)));
    let home = atoms.permanent(if role == Role::Tabling { "$tabling" } else { "$determinism" });
    let wrapper = machine.database.predicate(atoms, home, Functor::new(name, head.arity));
    let arguments: Vec<Cell> = machine.heap.args(head).collect();
    let head = machine.heap.callable(name, &arguments);
    let rule = machine.heap.compound(Atom::NECK, &[head, body]);
    let prepared = clauses::prepare(&mut machine.heap, home, rule, None)?;
    let earlier: Vec<_> = machine.database[wrapper].clauses().cloned().collect();
    earlier.iter().for_each(|clause| machine.erase(wrapper, clause));
    machine.database.add_clause(wrapper, prepared.clause, None, true);
    let file = machine.parts.loader().loads.open.last().map(|load| load.file);
    set_wrapper(machine, (id, role), Some(wrapper), file);
    Ok(())
}

pub fn set_wrapper(
    machine: &mut Machine,
    (id, role): (PredicateId, Role),
    wrapper: Option<PredicateId>,
    file: Option<Atom>,
) {
    machine.parts.loader().tabled.reloads += 1;
    let files = &mut machine.parts.loader().wrappers.0;
    files.remove(&(id, role));
    files.extend(file.map(|file| ((id, role), file)));
    let predicate = &mut machine.database[id];
    let place = if role == Role::Tabling { &mut predicate.wrapper } else { &mut predicate.checker };
    if std::mem::replace(place, wrapper) != wrapper {
        machine.relink_all();
    }
}

/// Undoes a file's `table` and `det` declarations. Any table may depend on the file, so all go.
pub fn forget_wrappers(machine: &mut Machine, file: Atom) {
    machine.parts.loader().tabled.reloads += 1;
    let files = &mut machine.parts.loader().wrappers.0;
    let own: Vec<_> = files.extract_if(|_, from| *from == file).collect();
    own.into_iter().for_each(|(wrapped, _)| set_wrapper(machine, wrapped, None, None));
}
