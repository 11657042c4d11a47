//! Rewrites a clause so that it reports what it does, for the tracer and the other observers.
//!
//! ```prolog
//! max(X, Y, X) :- X >= Y, !.
//! max(X, Y, X) :- '$clause_port'(max/3, Site, [X, Y]), '$observe'(X >= Y, Site), '$cut_port', !.
//! ```
//!
//! The result is an ordinary clause, whose cuts and branches work as they did.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::counted::Counters;
use crate::compile::{Clause, Origin, is_control};
use crate::term::{Atom, Cell, Functor, Heap, Terms};

/// Whether the program is compiled to be observed, and the clauses that have been.
#[derive(Default)]
pub struct Observation {
    /// Code must be compiled again when this changes.
    pub is_on: bool,
    origins: IndexMap<*const Origin, Rc<Origin>>,
    /// The clauses that count their goals instead. Whoever fills this keeps them alive.
    pub counted: FxHashMap<*const Origin, Counters>,
}

/// A goal of an observed clause, as an integer that code can hold. 0 has no source.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GoalSite(i64);

impl GoalSite {
    pub fn of(cell: Cell) -> GoalSite {
        GoalSite(cell.as_int().unwrap_or(0))
    }

    pub fn cell(self) -> Cell {
        Cell::int(self.0)
    }
}

impl Observation {
    pub fn counters(&self, clause: &Clause) -> Option<&Counters> {
        self.counted.get(&Rc::as_ptr(clause.origin.as_ref()?))
    }

    /// The site that stands for a whole clause.
    fn site_of(&mut self, clause: &Clause) -> GoalSite {
        let Some(origin) = &clause.origin else { return GoalSite::default() };
        let number = self.origins.insert_full(Rc::as_ptr(origin), origin.clone()).0;
        GoalSite((number as i64 + 1) << 32)
    }

    /// A site's clause, and the index of its goal there.
    pub fn origin(&self, site: GoalSite) -> Option<(&Rc<Origin>, u32)> {
        let number = usize::try_from((site.0 >> 32) - 1).ok()?;
        Some((self.origins.get_index(number)?.1, site.0 as u32))
    }
}

/// Whether a goal only joins other goals. A negation is observed as a goal of its own.
pub fn joins_goals(terms: &Terms, goal: Cell) -> bool {
    terms.as_compound(goal).is_some_and(|goal| goal.arity == 2 && is_control(goal.functor()))
}

/// Whether a clause calls `trace/0` or `spy/1`. Its later goals must then be ready to report.
pub fn starts_tracer(clause: &Clause) -> bool {
    let (terms, spy) = (&clause.term, Functor::new(Atom::SPY, 1));
    let Some(body) = clause.parts().1 else { return false };
    if !terms.cells().iter().any(|&cell| cell == Atom::TRACE.into() || cell == Cell::header(spy)) {
        return false;
    }
    let mut pending = vec![body];
    while let Some(goal) = pending.pop() {
        match terms.as_callable(goal) {
            Some(both) if joins_goals(terms, goal) => pending.extend(terms.args(both)),
            Some(goal) if [Functor::new(Atom::TRACE, 0), spy].contains(&goal.functor()) => {
                return true;
            }
            _ => {}
        }
    }
    false
}

/// Rewrites the copy of `clause` that starts at `base`, and gives the new rule.
pub fn observed_rule(
    heap: &mut Heap,
    clause: &Clause,
    copy: Cell,
    base: usize,
    observation: &mut Observation,
) -> Cell {
    let site = observation.site_of(clause);
    let named = clause.origin.iter().flat_map(|origin| origin.variables());
    let variables: Vec<Cell> = named.map(|&(at, _)| heap.at(base + at as usize)).collect();
    let variables = heap.list(&variables);
    let predicate = heap.indicator(clause.parts().0.functor());
    let entry = heap.term("$clause_port", &[predicate, site.cell(), variables]);
    let Some([head, _]) = heap.matches(copy, Atom::NECK) else {
        return heap.compound(Atom::NECK, &[copy, entry]);
    };
    let slot = heap.compound_at(copy).first + 1;
    let site_at = |slot| if site.0 == 0 { site } else { GoalSite(site.0 + (slot - base) as i64) };
    let mut body = wrap_goals(heap, clause.module, slot, site_at);
    if observation.is_on {
        // With no last call, an error finds every caller.
        let end = heap.atom("$end_of_clause");
        body = heap.compound(Atom::COMMA, &[body, end]);
    }
    let body = heap.compound(Atom::COMMA, &[entry, body]);
    heap.compound(Atom::NECK, &[head, body])
}

/// A copy of a body in which each goal reports from one site. The body must not be cyclic.
pub fn observed_body(heap: &mut Heap, module: Atom, body: Cell, site: GoalSite) -> Cell {
    let slot = heap.pair(body, Cell::NIL).index();
    wrap_goals(heap, module, slot, |_| site)
}

/// For a goal that reports another: that one's index in its clause, and its name, for errors.
pub fn observed_goal(terms: &Terms, goal: Cell) -> Option<(u32, Functor)> {
    let [inner, site] = terms.matches(goal, Atom::OBSERVE)?;
    let inner = terms.as_callable(terms.strip_module(Atom::USER, inner).1)?;
    Some((site.as_int()? as u32, inner.functor()))
}

fn wrap_goals(
    heap: &mut Heap,
    module: Atom,
    body: usize,
    site_at: impl Fn(usize) -> GoalSite,
) -> Cell {
    let result = heap.pair(Cell::NIL, Cell::NIL).index();
    // The cell that holds each goal, and the cell for its replacement.
    let mut pending = vec![(body, result, module)];
    while let Some((from, to, module)) = pending.pop() {
        let (module, goal) = heap.strip_module(module, heap.at(from));
        let replacement = if joins_goals(heap, goal) {
            let both = heap.compound_at(goal);
            let copy = heap.compound(both.name, &[Cell::NIL; 2]);
            let first = heap.compound_at(copy).first;
            let mut second = first + 1;
            if matches!(both.name, Atom::SEMICOLON | Atom::BAR) {
                let report = heap.atom("$branch_port");
                let later_branch = heap.compound(Atom::COMMA, &[report, Cell::NIL]);
                heap.set(second, later_branch);
                second = heap.compound_at(later_branch).first + 1;
            }
            pending.extend([(both.first, first, module), (both.first + 1, second, module)]);
            copy
        } else if goal == Atom::CUT.into() {
            let report = heap.atom("$cut_port");
            heap.compound(Atom::COMMA, &[report, goal])
        } else if goal == Atom::DOLLAR.into() {
            goal
        } else {
            let qualified = heap.qualified(module, goal);
            heap.compound(Atom::OBSERVE, &[qualified, site_at(from).cell()])
        };
        heap.set(to, replacement);
    }
    heap.at(result)
}
