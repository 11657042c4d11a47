//! Stores a term that has been read as a clause of its predicate, or gives it back as a directive.

use super::clauses::{self, Layout};
use super::mistakes::{LoadMistake, raise};
use super::progress::current;
use super::{declarations, declarative, given, grammar, single_sided};
use crate::compile::{Clause, PredicateId};
use crate::engine::Machine;
use crate::source::Place;
use crate::syntax::read_term;
use crate::term::{Atom, Cell, Error, Result};

/// The predicates that a program may both assert and define, with no declaration.
const HOOKS: [&str; 6] = [
    "term_expansion",
    "goal_expansion",
    "portray",
    "message_hook",
    "file_search_path",
    "library_directory",
];

/// Stores one result of expanding the latest term, which was `read`. A directive is given back
/// to be run.
pub fn add_expanded(
    machine: &mut Machine,
    term: Cell,
    read: Option<Cell>,
) -> Result<Option<Clause>> {
    let place = current(machine)?.place.clone().filter(|_| term != Atom::END_OF_FILE.into());
    let Some(place) = place else { return Ok(None) };
    if machine.heap.is_cyclic(term) {
        return Err(Error::representation("acyclic_term").at(place));
    }
    let (term, mut layout) = read
        .and_then(|read| as_written(machine, term, read, &place))
        .unwrap_or_else(|| (term, Layout::only(place.clone())));
    add_term(machine, term, &mut layout).map_err(|error| error.at(place))
}

/// If the rules left a term as it was `read`, reads it again to get its names and places back.
fn as_written(machine: &mut Machine, term: Cell, read: Cell, at: &Place) -> Option<(Cell, Layout)> {
    if machine.heap.compare(term, read).is_ne() {
        return None;
    }
    let mut offset = at.span.start as usize;
    let again =
        read_term(&mut machine.heap, &machine.syntax, &at.source.text, &mut offset).ok()??;
    machine.heap.is_variant(again.term, term).then(|| (again.term, Layout::of(again, &at.source)))
}

pub(super) fn add_term(
    machine: &mut Machine,
    mut term: Cell,
    layout: &mut Layout,
) -> Result<Option<Clause>> {
    let (module, file) = current(machine).map(|load| (load.module, load.file))?;
    if let Some(goal) = directive_slot(machine, term) {
        let clause = clauses::goal_as_clause(&mut machine.heap, module, Cell::NIL, goal, layout)?;
        if !machine.parts.loader().loads.only_declares {
            return Ok(Some(clause));
        }
        declarative::keep_directive(machine, file, clause);
        let declarations = declarative::declarations_in(machine, module, machine.heap.at(goal));
        machine.heap.set(goal, declarations);
        return clauses::goal_as_clause(&mut machine.heap, module, Cell::NIL, goal, layout)
            .map(Some);
    }
    if machine.heap.matches::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
        term = grammar::translate_rule(&mut machine.heap, term, Some(layout))?;
        grammar::fold_leading_terminals(&mut machine.heap, term, layout);
    }
    let rule = single_sided::as_rule(&machine.heap, term);
    if let Some(rule) = rule {
        term = single_sided::translate(&mut machine.heap, rule, Some(layout))?;
    }
    let prepared = clauses::prepare(&mut machine.heap, module, term, Some(layout))?;
    let loads = &mut machine.parts.loader().loads;
    loads.has_unapplied_rules |= loads.only_declares
        && matches!(prepared.functor.name, Atom::TERM_EXPANSION | Atom::GOAL_EXPANSION);
    // Looking for a file would run such a rule.
    if loads.only_declares
        && prepared.clause.parts().1.is_some()
        && machine.heap.atoms.text(prepared.functor.name) == "file_search_path"
    {
        loads.note_lost(layout.place.clone());
        return Ok(None);
    }
    if let Some(id) = given::in_place_of(machine, prepared.module, prepared.functor) {
        machine.parts.loader().protected.dropped.insert((id, file));
        return Ok(None);
    }
    let shared = machine
        .database
        .find_defined(prepared.module, prepared.functor)
        .filter(|&id| machine.database[id].is_multifile);
    let id = shared.map_or_else(
        || declarations::own_predicate(machine, prepared.module, prepared.functor),
        Ok,
    )?;
    let load = current(machine)?;
    let earlier = load.defined.insert(id, layout.place.clone());
    if load.latest.replace(id) != Some(id) {
        start_run(machine, id, &layout.place, earlier)?;
    }
    machine.database.add_clause(id, prepared.clause, Some(file), true);
    rule.map_or(Ok(()), |_| single_sided::close(machine, id, Some(file))).map(|()| None)
}

/// Deals with the first of a run of clauses for one predicate. `earlier` is this file's latest.
fn start_run(
    machine: &mut Machine,
    id: PredicateId,
    place: &Place,
    earlier: Option<Place>,
) -> Result<()> {
    let predicate = &machine.database[id];
    let functor = predicate.functor;
    let (is_multifile, is_discontiguous) = (predicate.is_multifile, predicate.is_discontiguous);
    let first = predicate.clauses().next().filter(|_| earlier.is_none() && !is_multifile);
    let is_asserted = first.is_some()
        && predicate.is_dynamic
        && !predicate.is_declared_dynamic
        && !HOOKS.contains(&machine.heap.atoms.text(functor.name));
    let replaced = first.and_then(|stored| Some(stored.clause.origin.as_ref()?.place.clone()));
    // The parts of a given text are apart by nature.
    let earlier_nearby = earlier.clone().filter(|earlier| {
        std::sync::Arc::ptr_eq(&earlier.source, &place.source)
            || current(machine).is_ok_and(|it| it.path().is_some() || it.from_keyboard)
    });
    if earlier.is_none() {
        let file = current(machine)?.file;
        machine.parts.loader().files.0[&file].predicates.push(id);
    }
    if replaced.is_some() || is_asserted {
        erase_clauses(machine, id, |owner| owner.is_some() || is_asserted);
        if is_asserted {
            machine.database[id].is_dynamic = false;
            machine.database.unlink(id);
        }
        raise(
            machine,
            LoadMistake::Redefinition { predicate: id, clause: place.clone(), replaced },
        )?;
    } else if let Some(earlier) = earlier_nearby
        && !is_multifile
        && !is_discontiguous
        && !machine.parts.loader().loads.style.allows_discontiguous
    {
        raise(
            machine,
            LoadMistake::Discontiguous { predicate: id, clause: place.clone(), earlier },
        )?;
    }
    Ok(())
}

pub(super) fn erase_clauses(
    machine: &mut Machine,
    id: PredicateId,
    is_from: impl Fn(Option<Atom>) -> bool,
) {
    let clauses: Vec<_> =
        machine.database[id].clauses().filter(|clause| is_from(clause.file)).cloned().collect();
    clauses.iter().for_each(|clause| machine.erase(id, clause));
}

/// Before a file is loaded again: for each of its predicates, the order of the first asserted
/// clause that does not come before all of the file's.
pub(super) fn first_displaced(machine: &mut Machine, file: Atom) -> Vec<(PredicateId, i64)> {
    let (earlier, database) = (machine.parts.loader().files.0.get(&file), &machine.database);
    let displaced = |&id: &PredicateId| {
        let own = database[id].clauses().find(|stored| stored.file == Some(file));
        let start = own.map_or(i64::MIN, |stored| stored.order);
        let mut asserted = database[id].clauses().filter(|stored| stored.file.is_none());
        asserted.find(|stored| stored.order > start).map(|stored| (id, stored.order))
    };
    earlier.iter().flat_map(|earlier| &earlier.predicates).filter_map(displaced).collect()
}

/// Afterwards: moves the file's clauses back in front of those.
pub(super) fn restore_order(machine: &mut Machine, file: Atom, displaced: &[(PredicateId, i64)]) {
    for &(id, first) in displaced {
        let all = machine.database[id].clauses();
        let front: Vec<_> = all
            .filter(|stored| stored.order < first || stored.file == Some(file))
            .cloned()
            .collect();
        for stored in front.iter().rev() {
            machine.erase(id, stored);
            machine.database.add_clause(id, stored.clause.clone(), stored.file, false);
        }
    }
}

/// The cell that holds the goal of `:- Goal` or `?- Goal`.
pub(super) fn directive_slot(machine: &Machine, term: Cell) -> Option<usize> {
    let directive = machine.heap.as_compound(term)?;
    (directive.arity == 1 && matches!(directive.name, Atom::NECK | Atom::QUERY))
        .then_some(directive.first)
}
