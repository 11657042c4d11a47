//! Which arguments of a goal are goals themselves, by the declaration of its predicate.

use crate::compile::is_control;
use crate::engine::{Action, Definition, Machine};
use crate::term::{Atom, Compound};

#[derive(Clone, Copy)]
pub enum Called {
    /// With so many more arguments.
    Goal(usize),
    /// As the body of a grammar rule.
    Grammar,
}

impl Called {
    pub fn added(self) -> usize {
        match self {
            Called::Goal(added) => added,
            Called::Grammar => 2,
        }
    }
}

/// How `goal` calls one of its arguments, when it is itself given `added` more.
pub fn how_called(
    machine: &Machine,
    meaning: Option<Definition>,
    goal: Compound,
    added: usize,
    position: usize,
) -> Option<Called> {
    let added = match meaning {
        _ if is_control(goal.functor()) => Some(0),
        _ if goal.name == Atom::CARET => (position == 1).then_some(0),
        Some(Definition::Builtin(id)) => {
            let row = machine.database.builtin(id);
            match row.action {
                Action::Call => (position == 0).then(|| goal.arity - 1 + added),
                Action::Inline => (row.qualified >> position & 1 == 1).then_some(0),
                _ => None,
            }
        }
        Some(Definition::Clauses(id)) => {
            let modes = machine.database[id].modes.as_ref()?;
            let mode = modes.args(modes.as_compound(modes.root())?).nth(position)?;
            match mode.as_atom() {
                Some(Atom::CARET) => Some(0),
                Some(Atom::DOUBLE_SLASH) => return Some(Called::Grammar),
                Some(Atom::COLON) if goal.name == Atom::SHIFT_RIGHT => Some(0),
                _ => mode.as_int().and_then(|count| u16::try_from(count).ok()).map(usize::from),
            }
        }
        None => None,
    };
    added.map(Called::Goal)
}
