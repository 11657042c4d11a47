//! Running a table's clauses again, after a table that they read has grown.
//!
//! A clause that has run to its end without reading an unfinished table has nothing more to give.

use std::rc::Rc;

use super::tables::{Reruns, Rule};
use crate::compile::PredicateId;
use crate::engine::{Machine, Next, StoredClause};
use crate::load::wrappers::predicate_of;
use crate::term::{Atom, Cell, Result};

/// The clauses that could give a goal more answers. A fact can only if a cut has kept it from running.
fn rules_for(machine: &mut Machine, predicate: PredicateId, goal: Cell) -> Vec<Rule> {
    let (mut rules, mut cursor) = (Vec::new(), Some(machine.cursor(predicate)));
    let mut follows_cut = false;
    while let Some((stored, next)) = cursor.and_then(|cursor| machine.find_clause(cursor, goal)) {
        let has_cut = stored.clause.term.cells().contains(&Atom::CUT.into());
        follows_cut |= has_cut;
        rules.extend((follows_cut || !stored.is_fact).then_some(Rule {
            stored,
            has_cut,
            is_needed: true,
        }));
        cursor = next;
    }
    rules
}

/// Gets the table, the goal, and the number of the rule to go on from.
pub fn rerun_clauses(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let position = machine.parts.tabling().expect_unfinished(args[0])?;
    let (predicate, goal) = predicate_of(machine, args[1])?;
    if machine.parts.tabling().tables.reruns(position).is_none() {
        let rules = rules_for(machine, predicate, machine.heap.strip_module(Atom::USER, args[1]).1);
        *machine.parts.tabling().tables.reruns(position) =
            Some(Box::new(Reruns { rules, running: 0 }));
    }
    let reruns = machine.parts.tabling().tables.reruns(position).get_or_insert_default();
    let mut needed = (args[2].index()..reruns.rules.len()).filter(|&at| reruns.rules[at].is_needed);
    let (Some(at), next) = (needed.next(), needed.next()) else { return Ok(Next::Fail) };
    let rule = &mut reruns.rules[at];
    (rule.is_needed, reruns.running) = (rule.has_cut, at);
    let stored: Rc<StoredClause> = rule.stored.clone();
    let state = next.map(|next| [args[0], args[1], Cell::size(next)]);
    machine.try_rule(&stored, goal, state.as_ref().map(|state| (rerun_clauses as _, &state[..])))
}
