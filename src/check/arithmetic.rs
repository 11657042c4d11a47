//! What is known of a goal that does arithmetic, from the text of its clause.

use crate::engine::ActiveGoal;
use crate::syntax::{Highlight, words};

pub fn is_arithmetic(name: &str) -> bool {
    matches!(name, "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=")
}

/// The variable of the clause that an atom in the goal would be, but for its capitals.
pub fn variable_like(active: &ActiveGoal, atom: &str) -> Option<String> {
    words(&active.place).find(|word| word.kind == Highlight::Atom && word.text == atom)?;
    words(&active.clause)
        .find(|word| word.kind == Highlight::Variable && word.text.eq_ignore_ascii_case(atom))
        .map(|variable| variable.text.to_owned())
}
