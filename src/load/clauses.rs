//! Turns a term into a clause that can be stored: checks it, and keeps its place in the source.

use std::rc::Rc;
use std::sync::Arc;

use crate::compile::{Clause, MAX_ARITY, Origin, is_control};
use crate::source::{Place, Source, Span};
use crate::syntax::{NamedVariable, ReadTerm};
use crate::term::{Atom, Attributes, Cell, Error, Functor, Heap, Record, Result};

/// Where the parts of a term on the heap were written.
pub struct Layout {
    pub place: Place,
    /// The text of each argument, by the index of its cell, in that order.
    spans: Vec<(usize, Span)>,
    pub variables: Vec<NamedVariable>,
}

impl Layout {
    pub fn of(read: ReadTerm, source: &Arc<Source>) -> Layout {
        Layout {
            place: Place::new(source, read.span),
            spans: read.spans,
            variables: read.variables,
        }
    }

    /// For a term that was made from the text at `place`, but not read from it.
    pub fn only(place: Place) -> Layout {
        Layout { place, spans: Vec::new(), variables: Vec::new() }
    }

    fn span(&self, slot: usize) -> Option<Span> {
        self.spans.binary_search_by_key(&slot, |&(slot, _)| slot).ok().map(|at| self.spans[at].1)
    }

    pub fn place_of(&self, slot: usize) -> Place {
        Place::new(&self.place.source, self.span(slot).unwrap_or(self.place.span))
    }

    /// Says that the cell at `new` stands for the same text as the one at `old`.
    pub fn carry(&mut self, old: usize, new: usize) {
        if let Some(span) = self.span(old) {
            match self.spans.binary_search_by_key(&new, |&(slot, _)| slot) {
                Ok(at) => self.spans[at].1 = span,
                Err(at) => self.spans.insert(at, (new, span)),
            }
        }
    }

    /// Walks a term and its record side by side, to find the goals and variables in the record.
    fn origin(&self, heap: &Heap, term: Cell, record: &Record) -> Origin {
        let (mut goals, mut variables) = (Vec::new(), Vec::new());
        let is_rule = heap.matches::<2>(term, Atom::NECK).is_some();
        let mut named: Vec<_> = self
            .variables
            .iter()
            .map(|named| (heap.resolve(named.variable).bits(), Some(named.span)))
            .collect();
        named.sort_unstable_by_key(|&(variable, _)| variable);
        let has_parts_to_find = (is_rule && !self.spans.is_empty()) || !named.is_empty();
        let mut pending = Vec::from_iter(has_parts_to_find.then(|| (term, record.root())));
        while let Some((original, copy)) = pending.pop() {
            let Some((original, copy)) = heap.as_compound(original).zip(record.as_compound(copy))
            else {
                continue;
            };
            for (from, to) in original.slots().zip(copy.slots()) {
                let part = heap.at(from);
                if let Ok(at) = named.binary_search_by_key(&part.bits(), |&(variable, _)| variable)
                {
                    variables.extend(named[at].1.take().map(|span| (to as u32, span)));
                }
                if is_rule && (is_control(original.functor()) || heap.as_callable(part).is_some()) {
                    goals.extend(self.span(from).map(|span| (to as u32, span)));
                }
                pending.push((part, record.at(to)));
            }
        }
        Origin::new(self.place.clone(), goals, &variables)
    }
}

/// A clause, and the predicate that it is for.
pub struct Prepared {
    pub module: Atom,
    pub functor: Functor,
    pub clause: Clause,
}

/// Checks `Head :- Body` or a fact, either of which may have modules in front, and copies it.
pub fn prepare(
    heap: &mut Heap,
    module: Atom,
    term: Cell,
    mut layout: Option<&mut Layout>,
) -> Result<Prepared> {
    let (body_module, term) = heap.strip_module(module, term);
    let rule = heap.as_compound(term).filter(|rule| rule.functor() == Functor::new(Atom::NECK, 2));
    let (module, head) =
        heap.strip_module(body_module, rule.map_or(term, |rule| heap.arg(rule, 0)));
    let functor = heap.expect_callable(head)?.functor();
    if functor.arity as usize > MAX_ARITY {
        return Err(Error::representation("max_procedure_arity"));
    }
    let is_bare = |body| body == Atom::TRUE.into() && functor != Functor::new(Atom::NECK, 2);
    let stored = match rule.filter(|&rule| !is_bare(heap.arg(rule, 1))) {
        None => head,
        Some(rule) => {
            let stored = heap.compound(Atom::NECK, &[head, heap.arg(rule, 1)]);
            let body = heap.compound_at(stored).first + 1;
            layout.iter_mut().for_each(|layout| layout.carry(rule.first + 1, body));
            if heap.at(body).is_var() && !heap.contains(head, |part| part == heap.at(body)) {
                return Err(Error::instantiation());
            }
            if has_variable_goal(heap, heap.at(body))? {
                wrap_variable_goals(heap, body, &mut layout);
            }
            stored
        }
    };
    heap.atoms.pin(body_module);
    let term = heap.record(stored, Attributes::Drop);
    let origin = layout.map(|layout| Rc::new(layout.origin(heap, stored, &term)));
    Ok(Prepared { module, functor, clause: Clause { term, module: body_module, origin } })
}

/// Whether a goal's predicate is not known until it runs.
fn is_variable_goal(heap: &Heap, goal: Cell) -> bool {
    let (_, goal) = heap.strip_module(Atom::USER, goal);
    goal.is_var() || heap.matches::<2>(goal, Atom::COLON).is_some()
}

/// Also raises the error for a body that cannot be called.
fn has_variable_goal(heap: &Heap, body: Cell) -> Result<bool> {
    let mut found = false;
    let mut pending = vec![body];
    for steps in 0.. {
        let Some(goal) = pending.pop() else { break };
        heap.check_unfolding(body, steps, heap.top())?;
        match heap.as_callable(heap.strip_module(Atom::USER, goal).1) {
            _ if is_variable_goal(heap, goal) => found = true,
            Some(construct) if is_control(construct.functor()) => {
                pending.extend(heap.args(construct))
            }
            Some(_) => {}
            None => return Err(Error::type_error("callable", body)),
        }
    }
    Ok(found)
}

/// Replaces the body in the cell at `slot` by a copy in which each variable goal `G` is `call(G)`.
fn wrap_variable_goals(heap: &mut Heap, slot: usize, layout: &mut Option<&mut Layout>) {
    let mut pending = vec![slot];
    while let Some(slot) = pending.pop() {
        let goal = heap.at(slot);
        if is_variable_goal(heap, goal) {
            let call = heap.compound(Atom::CALL, &[goal]);
            heap.set(slot, call);
        } else if let Some(construct) =
            heap.as_compound(goal).filter(|goal| is_control(goal.functor()))
        {
            let parts: Vec<Cell> = heap.args(construct).collect();
            let copy = heap.compound(construct.name, &parts);
            heap.set(slot, copy);
            for (old, new) in construct.slots().zip(heap.compound_at(copy).slots()) {
                layout.iter_mut().for_each(|layout| layout.carry(old, new));
                pending.push(new);
            }
        }
    }
}

/// A goal as a clause with one argument, for [`Machine::call_clause`](crate::engine::Machine::call_clause).
/// `goal` is the index of the cell that holds it.
pub fn goal_as_clause(
    heap: &mut Heap,
    module: Atom,
    argument: Cell,
    goal: usize,
    layout: &mut Layout,
) -> Result<Clause> {
    // Messages may name the head long after the clause has gone.
    let name = heap.atoms.permanent("$goal");
    let head = heap.compound(name, &[argument]);
    let rule = heap.compound(Atom::NECK, &[head, heap.at(goal)]);
    layout.carry(goal, heap.compound_at(rule).first + 1);
    Ok(prepare(heap, module, rule, Some(layout))?.clause)
}
