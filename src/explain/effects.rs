//! Tells which goals neither read nor change anything that outlasts them, the screen aside.
//!
//! A search made of such goals does the same each time. Whatever is not listed here is taken to
//! have an effect.

use super::inner_goals::{self, CALLING_LIBRARIES};
use crate::builtins::{STATELESS_TABLES, is_arithmetic};
use crate::engine::{Action, Definition, Machine};
use crate::term::{Cell, Terms};

const STATELESS_LIBRARIES: [&str; 7] =
    ["lists", "pairs", "ordsets", "assoc", "error", "dif", "clpfd"];

/// The exceptions in those tables and libraries. The last few count the answers of their goal.
const STATEFUL: [&str; 16] = [
    "setarg",
    "nb_setarg",
    "nb_linkarg",
    "getrand",
    "setrand",
    "set_random",
    "abolish",
    "apply",
    "abort",
    "limit",
    "offset",
    "call_nth",
    "distinct",
    "reduced",
    "findnsols",
    "foreach",
];

const CHANGING_FUNCTIONS: [&str; 4] = ["random", "random_float", "cputime", "realtime"];

/// For a goal that is not the program's own. Any goals that it calls are judged by themselves.
pub fn is_stateless(machine: &Machine, definition: Definition, goal: Cell) -> bool {
    let (heap, database) = (&machine.heap, &machine.database);
    let name_of = |terms: &Terms, term| terms.as_callable(term).map(|it| heap.atoms.text(it.name));
    if name_of(heap, goal).is_some_and(|name| STATEFUL.contains(&name)) {
        return false;
    }
    let changes = |part| name_of(heap, part).is_some_and(|name| CHANGING_FUNCTIONS.contains(&name));
    match definition {
        Definition::Builtin(id) => {
            let row = database.builtin(id);
            let is_arithmetic = matches!(row.action, Action::Inline) && is_arithmetic(row.name);
            let mut listed = STATELESS_TABLES.iter().copied().flatten();
            (matches!(row.action, Action::Inline) || listed.any(|other| other.name == row.name))
                && !(is_arithmetic && heap.contains(goal, changes))
        }
        Definition::Clauses(id) => {
            let library = heap.atoms.text(database[id].module);
            if !inner_goals::observes_all_of(machine, id, goal) {
                return false;
            }
            CALLING_LIBRARIES.contains(&library)
                || (STATELESS_LIBRARIES.contains(&library) && database[id].modes.is_none())
        }
    }
}
