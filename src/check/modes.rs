//! Follows a variable that surely has no value into the predicates that it is passed to.
//!
//! A predicate *needs* an argument if each of its rules does arithmetic on it, or passes it to a
//! predicate that needs it, before any other goal mentions it.

use super::arithmetic::is_arithmetic;
use crate::engine::{ActiveGoal, Machine, StoredClause};
use crate::source::Place;
use crate::term::{Atom, Cell, Compound};

/// How many calls down a variable is followed.
const DEEPEST: usize = 5;

/// A predicate with more clauses is not looked into.
const MOST_CLAUSES: usize = 8;

/// A call that comes before the goal that would give one of its arguments a value.
pub struct EarlyCall {
    pub call: ActiveGoal,
    pub variable: String,
    /// The arithmetic that needs the value.
    pub needer: Place,
    /// The next goal that mentions the variable.
    pub later: Place,
}

/// The cells of the goals that a body joins with commas.
fn conjuncts(stored: &StoredClause) -> Vec<usize> {
    let (terms, mut found) = (&stored.clause.term, Vec::new());
    let mut rest = stored.clause.parts().1.map(|_| terms.compound_at(terms.root()).first + 1);
    while let Some(slot) = rest {
        let both =
            terms.as_compound(terms.at(slot)).filter(|it| it.name == Atom::COMMA && it.arity == 2);
        found.push(both.map_or(slot, |both| both.first));
        rest = both.map(|both| both.first + 1);
    }
    found
}

fn mentions(stored: &StoredClause, term: Cell, variable: Cell) -> bool {
    stored.clause.term.contains(term, |part| part == variable)
}

/// The arithmetic that the goal in `slot` is sure to give an unbound `variable` to.
fn needer(
    machine: &Machine,
    stored: &StoredClause,
    slot: usize,
    variable: Cell,
    depth: usize,
) -> Option<Place> {
    let terms = &stored.clause.term;
    let goal = terms.as_compound(terms.at(slot))?;
    if goal.arity == 2 && is_arithmetic(machine.heap.atoms.text(goal.name)) {
        let mut operands = terms.args(goal).skip(usize::from(goal.name == Atom::IS));
        let place = stored.clause.origin.as_ref()?.place_of(slot as u32);
        return operands.any(|operand| mentions(stored, operand, variable)).then_some(place);
    }
    let position = only_position(stored, goal, variable).filter(|_| depth < DEEPEST)?;
    let callee =
        &machine.database[machine.database.find_defined(stored.clause.module, goal.functor())?];
    if callee.is_dynamic || callee.clause_count() > MOST_CLAUSES {
        return None;
    }
    let in_rule = |rule: &StoredClause| {
        let (terms, head) = (&rule.clause.term, rule.clause.parts().0);
        let own = terms.arg(head, position);
        // A constant in the head may keep the call away from this rule.
        let is_open = terms.args(head).all(|it| it.is_var() || terms.as_pair(it).is_some());
        only_position(rule, head, own).filter(|_| own.is_var() && is_open)?;
        let first = conjuncts(rule).into_iter().find(|&it| mentions(rule, terms.at(it), own))?;
        needer(machine, rule, first, own, depth + 1)
    };
    let rules = callee.clauses().filter(|it| it.clause.parts().1.is_some());
    rules.map(|rule| in_rule(rule)).collect::<Option<Vec<Place>>>()?.into_iter().next()
}

/// The argument that is the variable, if no other mentions it.
fn only_position(stored: &StoredClause, term: Compound, variable: Cell) -> Option<usize> {
    let args = || stored.clause.term.args(term);
    let count = args().filter(|&it| mentions(stored, it, variable)).count();
    args().position(|it| it == variable).filter(|_| count == 1)
}

/// The first call in a clause that comes too early.
pub fn early_call(machine: &Machine, stored: &StoredClause) -> Option<EarlyCall> {
    let (terms, origin, head) =
        (&stored.clause.term, stored.clause.origin.as_ref()?, stored.clause.parts().0);
    let goals = conjuncts(stored);
    origin.variables.iter().take(100).find_map(|&(own, span)| {
        let variable = terms.at(own as usize);
        if terms.args(head).any(|it| mentions(stored, it, variable)) {
            return None;
        }
        let mut users =
            goals.iter().copied().filter(|&it| mentions(stored, terms.at(it), variable));
        let (first, later) = (users.next()?, users.next()?);
        let goal = terms.as_compound(terms.at(first))?.functor();
        let place = origin.place_of(first as u32);
        let needer = needer(machine, stored, first, variable, 0).filter(|it| *it != place)?;
        Some(EarlyCall {
            call: ActiveGoal { place, goal, head: head.functor(), clause: origin.place.clone() },
            variable: origin.place.with(span).text().to_owned(),
            needer,
            later: origin.place_of(later as u32),
        })
    })
}

/// The early call among the goals in progress that has made the first of them raise an error.
pub fn behind_error(machine: &Machine, goals: &[ActiveGoal]) -> Option<EarlyCall> {
    goals.iter().skip(1).take(DEEPEST).find_map(|active| {
        let mut clauses =
            machine.database[machine.database.find_defined(Atom::USER, active.head)?].clauses();
        let stored = clauses
            .find(|it| it.clause.origin.as_ref().is_some_and(|it| it.place == active.clause))?;
        early_call(machine, stored)
            .filter(|it| it.call.place == active.place && it.needer == goals[0].place)
    })
}
