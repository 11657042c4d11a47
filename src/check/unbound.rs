//! Works out which variable had no value when a goal raised an instantiation error.

use super::arithmetic::is_arithmetic;
use crate::engine::{ActiveGoal, Machine};
use crate::source::Place;
use crate::syntax::{Highlight, ReadTerm, read_whole, words};
use crate::term::{Atom, Cell};

/// The latest observed goal that raised an error, and the names of its unbound variables.
#[derive(Default)]
pub struct Seen(Option<(Place, Vec<String>)>);

/// A variable that a goal needs, and that has no value.
pub struct Unbound {
    pub name: String,
    /// Whether nothing before the goal mentions it.
    pub is_new: bool,
    /// The later goal that would give it one.
    pub binder: Option<Place>,
    pub is_in_arithmetic: bool,
    /// Whether it is the whole left side of `=:=`.
    pub is_compared: bool,
}

/// The term that is written at a place.
pub fn reread(machine: &mut Machine, place: &Place) -> Option<ReadTerm> {
    read_whole(&mut machine.heap, &machine.syntax, place.text()).ok()
}

/// Keeps the names of the variables in the text at `place` that have no value in `goal`.
pub fn note_unbound(machine: &mut Machine, place: Place, goal: Cell) {
    let goal = machine.heap.strip_module(Atom::USER, goal).1;
    // The error also passes through the goals around the one that raised it.
    if machine.errors.place.as_ref() != Some(&place) {
        return;
    }
    let Some(written) = reread(machine, &place) else { return };
    let names = machine.tentatively(|machine| {
        machine.unify(written.term, goal).then(|| {
            let unbound =
                written.variables.iter().filter(|it| machine.heap.resolve(it.variable).is_var());
            unbound.map(|named| named.name.clone()).collect()
        })
    });
    machine.parts.checker().unbound.0 = names.map(|names| (place, names));
}

/// The variables in the arguments that a built-in needs, and whether it does arithmetic.
fn needed(
    machine: &Machine,
    active: &ActiveGoal,
    written: &ReadTerm,
) -> Option<(Vec<String>, bool)> {
    let heap = &machine.heap;
    let goal = heap.as_compound(written.term).filter(|goal| goal.functor() == active.goal)?;
    let row = machine.database.builtin(machine.database.find_builtin(&heap.atoms, active.goal)?);
    let is_arithmetic = is_arithmetic(row.name);
    let modes = row.signature[row.name.len() + 1..].split(", ");
    let inputs = heap.args(goal).zip(modes).filter(|(_, mode)| mode.starts_with('+'));
    let variables: Vec<Cell> = inputs
        .filter(|(arg, _)| is_arithmetic || arg.is_var())
        .flat_map(|(arg, _)| heap.variables(arg))
        .collect();
    let named = written.variables.iter().filter(|named| variables.contains(&named.variable));
    Some((named.map(|named| named.name.clone()).collect(), is_arithmetic))
}

/// Which variable had no value, where the run or the text leaves no doubt.
pub fn find(machine: &mut Machine, active: &ActiveGoal) -> Option<Unbound> {
    let written = reread(machine, &active.place)?;
    let (mut names, is_arithmetic) = needed(machine, active, &written)?;
    let seen = machine.parts.checker().unbound.0.take().filter(|(place, _)| *place == active.place);
    let seen = seen.filter(|(_, unbound)| names.iter().any(|name| unbound.contains(name)));
    let is_sure = seen.is_some() || (is_arithmetic && names.len() == 1);
    names.retain(|name| seen.as_ref().is_none_or(|(_, unbound)| unbound.contains(name)));
    let goal = active.place.span;
    let mentions = |name: &str| {
        let all = words(&active.clause).filter(|word| word.kind == Highlight::Variable);
        Vec::from_iter(all.filter(|word| word.text == name).map(|word| word.span))
    };
    let is_new = |name: &&String| mentions(name).first().is_some_and(|it| it.start >= goal.start);
    let new = names.iter().find(is_new);
    let name = new.or(names.first().filter(|_| is_sure))?;
    let binder = super::modes::binder(machine, &active.place, name);
    let heap = &machine.heap;
    let left = heap.args(heap.as_compound(written.term)?).next();
    let is_compared = heap.atoms.text(active.goal.name) == "=:="
        && written.variables.iter().any(|it| it.name == *name && Some(it.variable) == left);
    Some(Unbound {
        name: name.clone(),
        is_new: new.is_some(),
        binder,
        is_in_arithmetic: is_arithmetic,
        is_compared,
    })
}
