//! Draws why an answer holds: each goal that it rests on, under the goal whose clause called it.
//!
//! The goals are logged in a list that backtracking shortens, so at an answer it holds only
//! those that led there, with their final values.

use super::pictures::{self, Lines, Names, Options, clause_place, global, set_global};
use crate::compile::{GoalSite, PredicateId};
use crate::diagnostic::{Look, Tree};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::explain::observe::frames::frame;
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "$begin_proof", begin, "Starts to log goals."),
    Builtin::det(World, "$draw_proof(+Goal, +Options)", draw, "Draws the log, and ends it."),
];

/// The global variable that lists the events, latest first. `call(Goal, Predicate)` opens a
/// goal, a site gives its clause, and `true` closes it.
const LOG: &str = "$proof_log";

fn begin(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    set_global(machine, LOG, Cell::NIL);
    Ok(true)
}

fn log(machine: &mut Machine, event: impl FnOnce(&mut Machine) -> Cell) {
    if let Some(earlier) = global(machine, LOG) {
        let event = event(machine);
        let events = machine.heap.pair(event, earlier);
        set_global(machine, LOG, events);
    }
}

pub fn call(machine: &mut Machine, at: usize, goal: Cell) {
    log(machine, |machine| {
        let own = frame(machine, at).own.map_or(Cell::NIL, |id| Cell::int(id.0.into()));
        machine.heap.compound(Atom::CALL, &[goal, own])
    });
}

pub fn clause(machine: &mut Machine, site: GoalSite) {
    log(machine, |_| site.cell());
}

pub fn exit(machine: &mut Machine) {
    log(machine, |_| Atom::TRUE.into());
}

/// Why a goal holds, if no clause reported that it was entered.
fn grounds(machine: &mut Machine, goal: Cell, own: Cell, lines: &mut Lines) -> String {
    let Some(id) = own.as_int().map(|id| PredicateId(id as u32)) else {
        let is_negation = [Atom::NOT_PROVABLE, Atom::NOT]
            .into_iter()
            .any(|name| machine.heap.matches::<1>(goal, name).is_some());
        return if is_negation { "no proof exists" } else { "built in" }.to_owned();
    };
    if machine.database[id].wrapper.is_some() {
        return "from its table".to_owned();
    }
    let clauses = pictures::matching_clauses(machine, id, goal, usize::MAX);
    let fact = clauses.iter().find(|stored| stored.clause.parts().1.is_none());
    lines.of(fact.and_then(|fact| clause_place(fact)))
}

fn draw(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let options = Options::of(&machine.heap, args[1])?;
    let events = global(machine, LOG).unwrap_or(Cell::NIL);
    let events: Vec<Cell> = machine.heap.elements(events).collect();
    set_global(machine, LOG, machine.no_value());
    let names = global(machine, pictures::QUERY_NAMES).unwrap_or(Cell::NIL);
    let names = Names::from_list(&machine.heap, names);
    let (mut tree, mut lines) = (Tree::default(), Lines::default());
    let query = machine.heap.strip_module(Atom::USER, args[0]).1;
    let mut open = vec![tree.add(None, Look::Success, names.show(machine, query), String::new())];
    let mut events = events.into_iter().rev().peekable();
    while let Some(event) = events.next() {
        let Some([goal, own]) = machine.heap.matches(event, Atom::CALL) else {
            open.truncate((open.len() - usize::from(event == Atom::TRUE.into())).max(1));
            continue;
        };
        if tree.nodes.len() > options.max_nodes {
            let left = 1 + events.filter(|event| event.is_compound()).count();
            let text = format!("{left} more, beyond max_nodes({})", options.max_nodes);
            tree.add(open.last().copied(), Look::Omitted, text, String::new());
            break;
        }
        let note = match events.next_if(|event| event.as_int().is_some()) {
            Some(site) => {
                let origin = machine.database.observation.origin(GoalSite::of(site));
                lines.of(origin.map(|(origin, _)| &origin.place))
            }
            None => grounds(machine, goal, own, &mut lines),
        };
        open.push(tree.add(open.last().copied(), Look::Goal, names.show(machine, goal), note));
    }
    tree.drop_repeated_root();
    options.show(machine, &tree, true)
}
