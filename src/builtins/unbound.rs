//! Works out which variable had no value when a goal raised an instantiation error.

use super::advice::{is_arithmetic, text, tokens};
use crate::engine::{ActiveGoal, Machine, State};
use crate::source::{Place, Span};
use crate::syntax::{Highlight, ReadTerm, read_whole};
use crate::term::{Atom, Cell};

/// The latest observed goal that raised an error, and the names of its unbound variables.
#[derive(Default)]
struct Seen(Option<(Place, Vec<String>)>);

impl State for Seen {}

fn reread(machine: &mut Machine, place: &Place) -> Option<ReadTerm> {
    read_whole(&mut machine.heap, &machine.syntax, text(place)).ok()
}

/// Keeps the names of the variables in the text at `place` that have no value in `goal`.
pub fn note_unbound(machine: &mut Machine, place: Place, goal: Cell) {
    let goal = machine.heap.strip_module(Atom::USER, goal).1;
    // The error also passes through the goals around the one that raised it.
    if machine.error_place.as_ref() != Some(&place) {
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
    machine.states.get::<Seen>().0 = names.map(|names| (place, names));
}

/// The variables in the arguments that a built-in needs, and whether it does arithmetic.
fn needed(machine: &mut Machine, active: &ActiveGoal) -> Option<(Vec<String>, bool)> {
    let written = reread(machine, &active.place)?;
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

/// Says which variable had no value, where the run or the text leaves no doubt.
pub fn explain(machine: &mut Machine, active: &ActiveGoal) -> Option<String> {
    let (mut names, is_arithmetic) = needed(machine, active)?;
    let seen = machine.states.get::<Seen>().0.take().filter(|(place, _)| *place == active.place);
    let seen = seen.filter(|(_, unbound)| names.iter().any(|name| unbound.contains(name)));
    let is_sure = seen.is_some() || (is_arithmetic && names.len() == 1);
    names.retain(|name| seen.as_ref().is_none_or(|(_, unbound)| unbound.contains(name)));
    let goal = active.place.span;
    let mentions = |name: &str| {
        let all = tokens(&active.clause, Highlight::Variable);
        Vec::from_iter(all.filter(|&(other, _)| other == name).map(|(_, at)| at))
    };
    let is_new = |name: &&String| mentions(name).first().is_some_and(|&first| first >= goal.start);
    let new = names.iter().find(is_new);
    let name = new.or(names.first().filter(|_| is_sure))?;
    let later = mentions(name).into_iter().find(|&at| at >= goal.end);
    let line = later.map(|at| {
        Place::new(&active.place.source, Span { start: at, end: at }).line_and_column().0
    });
    Some(match line {
        _ if machine.heap.atoms.text(active.goal.name) == "=:="
            && text(&active.place).split("=:=").next().map(str::trim) == Some(name) =>
        {
            format!("{name} has no value, and `=:=` only compares. To give it one, write `is`.")
        }
        Some(line) if new.is_some() => format!(
            "{name} has no value yet: goals run in order, and the next to mention it is on line {line}. Put that goal first."
        ),
        None if new.is_some() => {
            format!("{name} has no value: nothing before this goal mentions it.")
        }
        Some(line) => format!(
            "{name} has no value here. If the goal on line {line} gives it one, put that goal first."
        ),
        None if is_arithmetic => format!(
            "{name} has no value here. Arithmetic cannot run backwards to find one, as `#=` of library(clpfd) can."
        ),
        None => format!("{name} has no value here."),
    })
}
