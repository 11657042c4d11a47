//! The comparisons that open a clause's body, by which a switch can rule the clause out.
//!
//! In `max(X, Y, X) :- X >= Y.` the order of the first two arguments decides. That holds only for
//! a call in which both are integers: with anything else, the goal may raise an error.

use std::cmp::Ordering;

use super::Clause;
use crate::term::{Atom, Cell, Terms};

/// How far inside an argument a compared variable may be, as the key of `[Key-Value|Rest]` is.
const MAX_DEPTH: usize = 2;

/// One side of a comparison.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// The argument's position, then the position within each compound on the way.
    Part(Vec<usize>),
    Integer(i64),
}

pub struct Comparison {
    /// In their own order, so that `X < Y` and `Y =< X` have the same.
    pub sides: [Side; 2],
    /// Whether it holds when the first side is less, equal and greater.
    holds: [bool; 3],
}

impl Comparison {
    pub fn holds_for(&self, order: Ordering) -> bool {
        self.holds[(order as i8 + 1) as usize]
    }
}

/// The comparisons that open a clause's body, and whether a cut follows them.
pub fn opening_comparisons(clause: &Clause) -> (Vec<Comparison>, bool) {
    let mut comparisons = Vec::new();
    for goal in clause.goals() {
        match as_comparison(clause, goal) {
            Some(comparison) => comparisons.push(comparison),
            None => return (comparisons, goal == Atom::CUT.into()),
        }
    }
    (comparisons, false)
}

fn as_comparison(clause: &Clause, goal: Cell) -> Option<Comparison> {
    let terms = &clause.term;
    let goal = terms.as_compound(goal).filter(|goal| goal.arity == 2)?;
    let mut holds = match goal.name {
        Atom::LESS => [true, false, false],
        Atom::AT_MOST => [true, true, false],
        Atom::GREATER => [false, false, true],
        Atom::AT_LEAST => [false, true, true],
        Atom::SAME_NUMBER | Atom::IDENTICAL => [false, true, false],
        Atom::OTHER_NUMBER | Atom::NOT_IDENTICAL | Atom::NOT_EQUALS => [true, false, true],
        _ => return None,
    };
    let side = |position| {
        let term = terms.arg(goal, position);
        let head = terms.args(clause.parts().0);
        match term.as_int() {
            Some(value) => Some(Side::Integer(value)),
            None if term.is_var() => path_to(term, terms, head, MAX_DEPTH).map(Side::Part),
            None => None,
        }
    };
    let mut sides = [side(0)?, side(1)?];
    if sides[0] > sides[1] {
        sides.reverse();
        holds.reverse();
    }
    Some(Comparison { sides, holds })
}

/// Where a variable first is among some arguments, or in them.
fn path_to(
    variable: Cell,
    terms: &Terms,
    args: impl Iterator<Item = Cell>,
    depth: usize,
) -> Option<Vec<usize>> {
    args.take(16).enumerate().find_map(|(position, arg)| {
        if arg == variable {
            return Some(vec![position]);
        }
        let compound = terms.as_compound(arg).filter(|_| depth > 0)?;
        Some([vec![position], path_to(variable, terms, terms.args(compound), depth - 1)?].concat())
    })
}
