//! Rules written with `=>`, whose heads match a call without binding it.
//!
//! Each becomes an ordinary clause that tests its arguments and then cuts:
//!
//! ```text
//! size([_|T], N), Guard => Body.
//! size(A, N) :- nonvar(A), A = [_|T], Guard, !, Body.
//! ```
//!
//! One more clause, kept last, raises the error for a call that no rule matches.

use rustc_hash::FxHashSet;

use super::clauses::{self, Layout};
use crate::compile::PredicateId;
use crate::engine::Machine;
use crate::term::{Atom, Cell, Compound, Heap, Result};

/// The term's parts, if it is `Head => Body`.
pub fn as_rule(heap: &Heap, term: Cell) -> Option<Compound> {
    heap.as_compound(term).filter(|rule| rule.arity == 2 && heap.atoms.text(rule.name) == "=>")
}

/// The ordinary clause for a rule.
pub fn translate(heap: &mut Heap, rule: Compound, mut layout: Option<&mut Layout>) -> Result<Cell> {
    let left = heap.arg(rule, 0);
    let guarded = heap.as_compound(left).filter(|_| heap.matches::<2>(left, Atom::COMMA).is_some());
    let written = guarded.map_or(left, |guarded| heap.arg(guarded, 0));
    let (module, plain) = heap.strip_module(Atom::USER, written);
    let pattern = heap.expect_callable(plain)?;
    let (mut head, tests) = matching_goals(heap, pattern);
    if plain != written {
        head = heap.qualified(module, head);
    }
    let mut body = heap.compound(Atom::COMMA, &[Atom::CUT.into(), heap.arg(rule, 1)]);
    layout
        .iter_mut()
        .for_each(|layout| layout.carry(rule.first + 1, heap.compound_at(body).first + 1));
    if let Some(guarded) = guarded {
        body = heap.compound(Atom::COMMA, &[heap.arg(guarded, 1), body]);
        layout
            .iter_mut()
            .for_each(|layout| layout.carry(guarded.first + 1, heap.compound_at(body).first));
    }
    let body =
        tests.into_iter().rfold(body, |rest, test| heap.compound(Atom::COMMA, &[test, rest]));
    Ok(heap.compound(Atom::NECK, &[head, body]))
}

/// A head whose arguments are all different variables, and the goals that hold it to `pattern`.
fn matching_goals(heap: &mut Heap, pattern: Compound) -> (Cell, Vec<Cell>) {
    let (mut seen, mut pending, mut tests) = (FxHashSet::default(), Vec::new(), Vec::new());
    let mut opened = |heap: &mut Heap, term: Compound, pending: &mut Vec<(Cell, Cell)>| {
        let mut parts: Vec<Cell> = heap.args(term).collect();
        for part in parts.iter_mut().filter(|part| !(part.is_var() && seen.insert(**part))) {
            let variable = heap.new_var();
            pending.push((variable, std::mem::replace(part, variable)));
        }
        parts
    };
    let arguments = opened(heap, pattern, &mut pending);
    let head = heap.callable(pattern.name, &arguments);
    let mut next = 0;
    while let Some(&(variable, wanted)) = pending.get(next) {
        next += 1;
        let Some(compound) = heap.as_compound(wanted) else { continue };
        let parts = opened(heap, compound, &mut pending);
        let shape = heap.compound(compound.name, &parts);
        tests.push(heap.compound(Atom::NONVAR, &[variable]));
        tests.push(heap.compound(Atom::EQUALS, &[variable, shape]));
    }
    for (variable, wanted) in pending.into_iter().filter(|(_, wanted)| !wanted.is_compound()) {
        tests.push(heap.compound(Atom::IDENTICAL, &[variable, wanted]));
    }
    (head, tests)
}

/// Moves the clause that raises the error to the end, after a rule has been added.
pub fn close(machine: &mut Machine, id: PredicateId, file: Option<Atom>) -> Result<()> {
    if let Some(earlier) = machine.database[id].fallback.take() {
        machine.erase(id, &earlier);
    }
    let (heap, predicate) = (&mut machine.heap, &machine.database[id]);
    let functor = predicate.functor;
    let head = if functor.arity == 0 { functor.name.into() } else { heap.skeleton(functor) };
    let goal = heap.qualified(predicate.module, head);
    let body = heap.term("$no_matching_rule", &[goal]);
    let rule = heap.compound(Atom::NECK, &[head, body]);
    let prepared = clauses::prepare(heap, predicate.module, rule, None)?;
    let stored = machine.database.add_clause(id, prepared.clause, file, true);
    machine.database[id].fallback = Some(stored);
    Ok(())
}
