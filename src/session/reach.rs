//! For marking: finds a forbidden call in the text of the rules that a query can reach.
//!
//! It follows only what is surely a goal, so that data with a predicate's name costs no marks. A
//! goal that is put together while the program runs is left to the traps of `fence`.

use rustc_hash::FxHashSet;

use crate::check::meta_calls::how_called;
use crate::engine::{Definition, Machine};
use crate::term::{Atom, Cell, Functor};

#[derive(Clone, Copy)]
struct Goal {
    module: Atom,
    term: Cell,
    /// How many more arguments it is called with.
    added: usize,
    is_students: bool,
}

/// Which of `forbidden` the student's code calls. The teacher's code is the query and the rules
/// from `files`, and in it the `withheld` names are the library's.
pub fn forbidden_call(
    machine: &mut Machine,
    query: Cell,
    forbidden: &[Functor],
    withheld: &[Functor],
    files: &[Atom],
) -> Option<usize> {
    let (top, mut pending, mut seen) = (machine.heap.top(), Vec::new(), FxHashSet::default());
    // Any part of a query may be a goal, as a unit test's body is.
    machine.heap.contains(query, |term| {
        let is_goal = term == query || machine.heap.as_compound(term).is_some();
        pending.extend(is_goal.then_some(Goal {
            module: Atom::USER,
            term,
            added: 0,
            is_students: false,
        }));
        false
    });
    let found = loop {
        let Some(goal) = pending.pop() else { break None };
        let (module, term) = machine.heap.strip_module(goal.module, goal.term);
        // A module that is not known yet may be a library.
        let unknown = machine.heap.matches(term, Atom::COLON).map(|[_, it]| (Atom::SYSTEM, it));
        let (module, term) = unknown.unwrap_or((module, term));
        let Some(called) = machine.heap.as_callable(term) else { continue };
        let functor = Functor::new(called.name, called.arity + goal.added);
        let is_withheld = !goal.is_students && withheld.contains(&functor);
        let meaning = machine.definition(if is_withheld { Atom::SYSTEM } else { module }, functor);
        let (meaning, database) = (meaning.ok().flatten(), &machine.database);
        let own = match meaning {
            Some(Definition::Clauses(id)) if !database.module(database[id].module).is_library => {
                Some(id)
            }
            _ => None,
        };
        let is_given = |file: Option<Atom>| file.is_some_and(|file| files.contains(&file));
        let is_their_own =
            own.is_some_and(|id| !database[id].clauses().any(|it| is_given(it.file)));
        let place = forbidden.iter().position(|&it| it == functor);
        if goal.is_students && !is_their_own && place.is_some() {
            break place;
        }
        let Some(id) = own else {
            for (position, term) in machine.heap.args(called).enumerate() {
                let how = how_called(machine, meaning, called, goal.added, position);
                pending.extend(how.map(|how| Goal { module, term, added: how.added(), ..goal }));
            }
            continue;
        };
        if !seen.insert(id) {
            continue;
        }
        for stored in database[id].clauses().filter(|it| it.clause.parts().1.is_some()) {
            let rule = machine.heap.paste(&stored.clause.term);
            let (module, is_students) = (stored.clause.module, !is_given(stored.file));
            let body = machine.heap.matches(rule, Atom::NECK).map(|[_, body]| body);
            pending.extend(body.map(|term| Goal { module, term, added: 0, is_students }));
        }
    };
    machine.heap.truncate(top);
    found
}
