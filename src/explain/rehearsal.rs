//! Lets `why/1` run a program that has effects, by refusing each goal that would have one.

use super::effects::is_stateless;
use crate::engine::{Builtin, Definition, Machine, State};
use crate::term::{Atom, Cell, ErrorKind, Result};

pub const TABLE: &[Builtin] = &[Builtin::det(
    "$rehearse(+Bool)",
    rehearse,
    "While this is on, an observed goal with an effect throws `'$effect'(Name)` and is not run.",
)];

/// Observed code is slow, so a longer search is refused too, with `[]` for the name.
const MOST_CALLS: usize = 200_000;

#[derive(Default)]
pub struct Rehearsal {
    pub is_on: bool,
    /// The program may catch the refusal, so every later goal is refused too.
    refused: Option<Atom>,
    calls: usize,
}

impl State for Rehearsal {}

fn rehearse(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    *machine.states.get() =
        Rehearsal { is_on: args[0] == Atom::TRUE.into(), ..Rehearsal::default() };
    super::review_observation(machine);
    Ok(true)
}

/// Throws if a goal must not run.
pub fn check(
    machine: &mut Machine,
    definition: Option<Definition>,
    is_own: bool,
    goal: Cell,
) -> Result<()> {
    let rehearsal = machine.states.get::<Rehearsal>();
    let Some(parts) = machine.heap.as_callable(goal).filter(|_| rehearsal.is_on) else {
        return Ok(());
    };
    rehearsal.calls += 1;
    let earlier = rehearsal.refused.or((rehearsal.calls > MOST_CALLS).then_some(Atom::NIL));
    let first = machine.heap.args(parts).next().and_then(Cell::as_atom);
    let names_stream = first.is_some_and(|name| machine.streams.find(name).is_some());
    let is_harmless = is_own
        || machine.heap.atoms.text(parts.name).starts_with('$')
        || (!names_stream && definition.is_none_or(|it| is_stateless(machine, it, goal)));
    let Some(name) = earlier.or((!is_harmless).then_some(parts.name)) else { return Ok(()) };
    machine.heap.atoms.pin(name);
    machine.states.get::<Rehearsal>().refused = Some(name);
    Err(ErrorKind::Ball(machine.heap.term("$effect", &[name.into()])).into())
}

/// A count that goes up when a clause is added or removed, but not when a library is loaded.
pub fn changes_so_far(machine: &Machine) -> u64 {
    let database = &machine.database;
    let of_libraries =
        database.all().map(|id| &database[id]).filter(|it| database.module(it.module).is_library);
    database.generation().wrapping_sub(of_libraries.map(|it| it.clause_count() as u64).sum())
}
