//! Recognises a count that runs away from everything that could stop it.
//!
//! Each test that a goal makes on numbers has a *gap*: how far its two sides are apart. While
//! the program only counts and writes, and no gap narrows or widens more slowly, every round
//! takes the same path as the one before.

use rustc_hash::FxHashMap;

use crate::check::arithmetic::is_arithmetic;
use crate::compile::{GoalSite, PredicateId};
use crate::engine::Machine;
use crate::explain::observe::notes::Change;
use crate::term::{Atom, Cell, Compound, Terms};

/// A predicate with more clauses is a table of data, and is not looked into.
const MOST_CLAUSES: usize = 16;

const UNCONDITIONAL: [&str; 10] =
    ["true", "fail", "\\+", "write", "writeln", "writeq", "print", "nl", "format", "tab"];

/// The gaps of each goal's latest call, and how much each had widened since the call before.
#[derive(Default)]
pub struct Gaps(FxHashMap<GoalSite, Vec<(f64, f64)>>);

impl Gaps {
    /// Notes a call, and tells whether it leaves no doubt that the next round will be the same.
    pub fn are_widening(&mut self, site: GoalSite, gaps: Option<Vec<f64>>) -> bool {
        let Some(gaps) = gaps else { return false };
        let before = self.0.entry(site).or_default();
        let mut is_sure = before.len() == gaps.len();
        before.resize(gaps.len(), (0.0, 0.0));
        for ((old, old_step), gap) in before.iter_mut().zip(gaps) {
            let step = gap.abs() - old.abs();
            is_sure &= gap * *old >= 0.0 && step >= 0.0 && step >= *old_step;
            (*old, *old_step) = (gap, step);
        }
        is_sure
    }
}

/// One too large for a float to hold exactly is NaN, which leaves every comparison in doubt.
fn number(terms: &Terms, term: Cell) -> Option<f64> {
    let float = terms.as_number(term)?.to_float();
    Some(if float.abs() < 1e15 { float } else { f64::NAN })
}

/// The value of a small expression that only adds, subtracts and multiplies.
fn value(terms: &Terms, term: Cell, depth: usize) -> Option<f64> {
    let Some(operation) = terms.as_compound(term).filter(|it| it.arity == 2 && depth > 0) else {
        return number(terms, term);
    };
    let side = |position| value(terms, terms.arg(operation, position), depth - 1);
    match operation.name {
        Atom::PLUS => Some(side(0)? + side(1)?),
        Atom::MINUS => Some(side(0)? - side(1)?),
        Atom::STAR => Some(side(0)? * side(1)?),
        _ => None,
    }
}

/// The gaps of a built-in goal, unless its outcome could change for some other reason.
pub fn built_in_gaps(machine: &Machine, goal: Compound) -> Option<Vec<f64>> {
    let (heap, name) = (&machine.heap, machine.heap.atoms.text(goal.name));
    let side = |position| value(heap, heap.arg(goal, position), 6);
    match name {
        _ if UNCONDITIONAL.contains(&name) => Some(Vec::new()),
        _ if goal.arity != 2 => None,
        "is" if heap.arg(goal, 0).is_var() => side(1).map(|_| Vec::new()),
        "=" if heap.args(goal).any(Cell::is_var) => Some(Vec::new()),
        "=" | "\\=" | "==" | "\\==" => {
            Some(vec![number(heap, heap.arg(goal, 0))? - number(heap, heap.arg(goal, 1))?])
        }
        _ if is_arithmetic(name) => Some(vec![side(0)? - side(1)?]),
        _ => None,
    }
}

/// The gaps between a call's numbers and those that its predicate's heads ask for.
pub fn head_gaps(
    machine: &Machine,
    predicate: PredicateId,
    goal: Compound,
    changes: &[Change],
) -> Option<Vec<f64>> {
    let (heap, predicate) = (&machine.heap, &machine.database[predicate]);
    let args: Vec<Cell> = heap.args(goal).collect();
    let is_settled = |(position, arg): (usize, &Cell)| {
        !arg.is_compound()
            || matches!(
                changes.get(position),
                Some(Change::Same | Change::Grows | Change::Unevaluated)
            )
    };
    if predicate.clause_count() > MOST_CLAUSES || !args.iter().enumerate().all(is_settled) {
        return None;
    }
    let mut gaps = Vec::new();
    for stored in predicate.clauses() {
        let terms = &stored.clause.term;
        let patterns: Vec<Cell> = terms.args(stored.clause.parts().0).collect();
        for (position, (&pattern, &arg)) in patterns.iter().zip(&args).enumerate() {
            let grows = changes.get(position) != Some(&Change::Same);
            if pattern.is_compound() && arg.is_compound() && grows {
                return None;
            }
            gaps.extend(number(heap, arg).zip(number(terms, pattern)).map(|(a, b)| a - b));
            // A variable that stands twice in a head compares two arguments.
            for (other, &own) in args.iter().enumerate().filter(|&(at, _)| at != position) {
                if !pattern.is_var() || arg.is_var() || own.is_var() {
                    continue;
                } else if patterns[other] == pattern {
                    gaps.push(number(heap, arg)? - number(heap, own)?);
                } else if terms.contains(patterns[other], |part| part == pattern) {
                    return None;
                }
            }
        }
    }
    Some(gaps)
}
