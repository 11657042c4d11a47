//! For `--lint`: picks the parts of a directive that only declare, and so run none of the program.

use crate::compile::{Clause, is_control};
use crate::engine::Machine;
use crate::term::{Atom, Cell};

const DECLARATIONS: [&str; 20] = [
    "op",
    "dynamic",
    "discontiguous",
    "multifile",
    "meta_predicate",
    "table",
    "module",
    "use_module",
    "reexport",
    "autoload",
    "ensure_loaded",
    "consult",
    "reconsult",
    "load_files",
    "[|]",
    "include",
    "style_check",
    "begin_tests",
    "end_tests",
    "set_prolog_flag",
];

const TESTS: [&str; 6] =
    ["true", "fail", "false", "exists_source", "current_prolog_flag", "current_predicate"];

/// The flags that change what a program's text means.
const FLAGS: [&str; 3] = ["double_quotes", "back_quotes", "unknown"];

/// Whether a goal has one of these names, and means what Hornbook gives it.
fn is_among(machine: &Machine, module: Atom, goal: Cell, names: &[&str]) -> bool {
    let (heap, database) = (&machine.heap, &machine.database);
    let Some(goal) = heap.as_callable(goal) else { return false };
    let own =
        [module, Atom::USER].into_iter().find_map(|it| database.find_defined(it, goal.functor()));
    let sets_other_flag = heap.atoms.text(goal.name) == "set_prolog_flag"
        && !heap
            .args(goal)
            .next()
            .and_then(|flag| heap.atom_text(flag))
            .is_some_and(|flag| FLAGS.contains(&flag));
    names.contains(&heap.atoms.text(goal.name))
        && own.is_none_or(|id| database.module(database[id].module).is_library)
        && !sets_other_flag
}

/// The declarations in a directive's outermost conjunction, as one goal.
pub fn declarations_in(machine: &mut Machine, module: Atom, directive: Cell) -> Cell {
    let (mut pending, mut kept) = (vec![directive], Cell::from(Atom::TRUE));
    while let Some(goal) = pending.pop() {
        if let Some(both) = machine.heap.matches::<2>(goal, Atom::COMMA) {
            pending.extend(both);
        } else if is_among(machine, module, goal, &DECLARATIONS) {
            kept = machine.heap.compound(Atom::COMMA, &[goal, kept]);
        }
    }
    kept
}

/// The condition of an `:- if`, or `true` if testing it could run the program.
pub fn safe_condition(machine: &Machine, module: Atom, condition: Cell) -> Cell {
    let mut pending = vec![condition];
    while let Some(goal) = pending.pop() {
        match machine.heap.as_compound(goal).filter(|goal| is_control(goal.functor())) {
            Some(construct) => pending.extend(machine.heap.args(construct)),
            None if is_among(machine, module, goal, &TESTS) => {}
            None => return Atom::TRUE.into(),
        }
    }
    condition
}

/// Stores a directive as a clause of its file, so that its goals are checked with the others.
pub fn keep_directive(machine: &mut Machine, file: Atom, directive: Clause) {
    let functor = directive.parts().0.functor();
    let id = machine.database.predicate(&mut machine.heap.atoms, directive.module, functor);
    machine.database.add_clause(id, directive, Some(file), true);
    machine.parts.loader().files.0[&file].predicates.push(id);
}
