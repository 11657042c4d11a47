//! Stores a term that has been read as a clause of its predicate, or gives it back as a directive.

use super::clauses::{self, Layout};
use super::files::LoadedFiles;
use super::progress::{Loads, current};
use super::reports::{indicator_text, report};
use super::{checks, declarations, declarative, grammar, single_sided};
use crate::compile::{Clause, PredicateId};
use crate::engine::Machine;
use crate::source::Place;
use crate::term::{Atom, Cell, Error, Result};

/// Stores one result of expanding the latest term. A directive is given back to be run.
pub fn add_expanded(machine: &mut Machine, term: Cell) -> Result<Option<Clause>> {
    let place = current(machine)?.place.clone().filter(|_| term != Atom::END_OF_FILE.into());
    let Some(place) = place else { return Ok(None) };
    if machine.heap.is_cyclic(term) {
        return Err(Error::representation("acyclic_term").at(place));
    }
    add_term(machine, term, &mut Layout::only(place.clone())).map_err(|error| error.at(place))
}

pub(super) fn add_term(
    machine: &mut Machine,
    mut term: Cell,
    layout: &mut Layout,
) -> Result<Option<Clause>> {
    let (module, file) = current(machine).map(|load| (load.module, load.file))?;
    if let Some(goal) = directive_slot(machine, term) {
        let clause = clauses::goal_as_clause(&mut machine.heap, module, Cell::NIL, goal, layout)?;
        if !machine.states.get::<Loads>().only_declares {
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
    let loads = machine.states.get::<Loads>();
    loads.has_unapplied_rules |= loads.only_declares
        && matches!(prepared.functor.name, Atom::TERM_EXPANSION | Atom::GOAL_EXPANSION);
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
    let replaced = first.and_then(|stored| Some(stored.clause.origin.as_ref()?.place.clone()));
    if earlier.is_none() {
        let file = current(machine)?.file;
        machine.states.get::<LoadedFiles>().0[&file].predicates.push(id);
    }
    if let Some(replaced) = replaced {
        let warning =
            checks::redefinition(&indicator_text(machine, functor), place.clone(), &replaced);
        erase_clauses(machine, id, |owner| owner.is_some());
        report(machine, warning)?;
    } else if earlier.is_some()
        && !is_multifile
        && !is_discontiguous
        && !machine.states.get::<Loads>().style.allows_discontiguous
    {
        let warning =
            checks::discontiguous(&indicator_text(machine, functor), place.clone(), earlier);
        report(machine, warning)?;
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

/// The cell that holds the goal of `:- Goal` or `?- Goal`.
pub(super) fn directive_slot(machine: &Machine, term: Cell) -> Option<usize> {
    let directive = machine.heap.as_compound(term)?;
    (directive.arity == 1 && matches!(directive.name, Atom::NECK | Atom::QUERY))
        .then_some(directive.first)
}
