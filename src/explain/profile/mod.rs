//! `profile/1`: counts the calls, exits and failures of each goal in the loaded files.
//!
//! The clauses are compiled to count (`compile/lower/counted.rs`). Now and then a call also notes
//! which of its clause's variables have values, and from that [`order`] finds late tests.

mod order;

use std::fmt::Write;
use std::rc::Rc;

use crate::advice::{describe_late_test, summary, with_commas};
use crate::check::calls::calls;
use crate::compile::{Counter, Counters};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, StoredClause};
use crate::source::Place;
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "$begin_profile", begin, "Starts counting. Fails if that has begun."),
    Builtin::det(Output, "$end_profile(+Rows)", end, "Stops counting, and writes the counts."),
    Builtin::det(Pure, "$called(+Goal, +Variables)", called, "Counts a call."),
    Builtin::det(
        Pure,
        "$exited(+Goal)",
        |m, args| Ok(counts(m, args[0]).map(|it| it.exits += 1).is_some()),
        "Counts an answer.",
    ),
    Builtin::det(
        Pure,
        "$failed(+Goal)",
        |m, args| Ok(counts(m, args[0]).is_some_and(|it| (it.failures += 1, false).1)),
        "Counts a call with no answer, and fails.",
    ),
];

/// A set of a clause's variables has a bit for each.
type Variables = u64;

/// So many of a goal's first calls note their variables, and then each at a power of two.
const FIRST_SAMPLES: u64 = 32;

/// The most late tests that are named.
const MOST_ADVICE: usize = 3;

/// The goals of one profile, with those of each clause together and in its order.
#[derive(Default)]
pub struct Profile(Option<Vec<Goal>>);

struct Goal {
    stored: Rc<StoredClause>,
    /// The index of its cell in the clause's record.
    slot: usize,
    place: Place,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    calls: u64,
    exits: u64,
    failures: u64,
    /// The variables that were not yet ground at some call.
    open: Variables,
}

fn counts(machine: &mut Machine, number: Cell) -> Option<&mut Counts> {
    let goals = machine.parts.explainer().profile.0.as_mut()?;
    Some(&mut goals.get_mut(number.as_int()? as usize)?.counts)
}

fn called(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(own) = counts(machine, args[0]) else { return Ok(true) };
    own.calls += 1;
    if own.calls <= FIRST_SAMPLES || own.calls.is_power_of_two() {
        let heap = &machine.heap;
        let values = heap.as_compound(args[1]).into_iter().flat_map(|all| heap.args(all));
        let open = order::set_of(values.map(|value| !heap.is_ground(value)));
        counts(machine, args[0]).into_iter().for_each(|own| own.open |= open);
    }
    Ok(true)
}

fn is_same_clause(one: &Goal, other: &Goal) -> bool {
    Rc::ptr_eq(&one.stored, &other.stored)
}

/// Each goal that stands in a file as it is called, and each negation in a row of goals.
fn goals_to_count(machine: &mut Machine) -> Vec<Goal> {
    let mut goals = Vec::new();
    for calls in calls(machine).chunk_by(|one, other| Rc::ptr_eq(&one.stored, &other.stored)) {
        let (stored, origin) = (&calls[0].stored, calls[0].origin());
        let terms = &stored.clause.term;
        let whole = calls.iter().filter(|call| call.functor == call.goal().functor());
        let negations = (stored.clause.conjuncts())
            .filter(|&slot| terms.matches::<1>(terms.at(slot), Atom::NOT_PROVABLE).is_some());
        let is_mark =
            |slot| matches!(terms.at(slot).as_atom(), Some(Atom::CUT | Atom::TRUE | Atom::DOLLAR));
        let first = goals.len();
        for slot in whole.map(|call| call.slot).chain(negations).filter(|&slot| !is_mark(slot)) {
            let place = origin.place_of(slot as u32);
            if place != origin.place {
                goals.push(Goal { stored: stored.clone(), slot, place, counts: Counts::default() });
            }
        }
        goals[first..].sort_by_key(|goal| goal.place.span.start);
    }
    goals
}

fn begin(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    if machine.parts.explainer().profile.0.is_some() {
        return Ok(false);
    }
    let (goals, mut numbers) = (goals_to_count(machine), 0..);
    for own in goals.chunk_by(is_same_clause) {
        let clause = &own[0].stored.clause;
        let row = Vec::from_iter(clause.conjuncts());
        let counter = |(goal, number): (&Goal, usize)| Counter {
            slot: goal.slot,
            number,
            shows_variables: row.contains(&goal.slot),
        };
        let counters = Counters {
            goals: own.iter().zip(&mut numbers).map(counter).collect(),
            variables: order::variables(clause).into_iter().map(Cell::index).collect(),
        };
        let origin = clause.origin.as_ref().map(Rc::as_ptr);
        machine.database.observation.counted.extend(origin.map(|origin| (origin, counters)));
    }
    machine.parts.explainer().profile.0 = Some(goals);
    machine.relink_all();
    Ok(true)
}

/// Has the program compiled as usual again, and gives what was counted.
fn take(machine: &mut Machine) -> Vec<Goal> {
    let Some(goals) = machine.parts.explainer().profile.0.take() else { return Vec::new() };
    machine.database.observation.counted.clear();
    machine.relink_all();
    goals
}

/// Ends a profile that a query has left behind.
pub fn abandon(machine: &mut Machine) {
    take(machine);
}

fn end(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let goals = take(machine);
    let table = table(&goals, machine.heap.expect_integer(args[0])? as usize);
    let mut port = machine.streams.port(machine.streams.current_output());
    let start = if port.stream().position.column > 0 { "\n" } else { "" };
    port.write(&(start.to_owned() + &table))?;
    for late in order::late_tests(machine, &goals).into_iter().take(MOST_ADVICE) {
        machine.streams.inform(describe_late_test(&late));
    }
    Ok(true)
}

/// The busiest goals, in the order of the text.
fn table(goals: &[Goal], most_rows: usize) -> String {
    let mut shown = Vec::from_iter(goals.iter().enumerate().filter(|(_, it)| it.counts.calls > 0));
    if shown.is_empty() {
        return "No goal in a loaded file was called.\n".to_owned();
    }
    shown.sort_by_key(|(_, goal)| std::cmp::Reverse(goal.counts.calls + goal.counts.exits));
    let left_out = shown.split_off(most_rows.min(shown.len())).len();
    shown.sort_by_key(|&(number, _)| number);
    let row = |(_, Goal { counts, place, .. }): (usize, &Goal)| {
        ([counts.calls, counts.exits, counts.failures].map(with_commas), summary(place))
    };
    let heading = (["calls", "exits", "fails"].map(String::from), "goal".to_owned());
    let rows = Vec::from_iter([heading].into_iter().chain(shown.into_iter().map(row)));
    let width = rows.iter().flat_map(|(numbers, _)| numbers).map(String::len).max().unwrap_or(0);
    let mut text = String::new();
    for ([calls, exits, fails], goal) in rows {
        let _ = writeln!(text, "{calls:>width$}  {exits:>width$}  {fails:>width$}  {goal}");
    }
    if left_out > 0 {
        let _ = writeln!(text, "The less busy goals, {left_out} in all, are left out.");
    }
    text
}
