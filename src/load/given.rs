//! In marking, keeps what the teacher gave, and the libraries, from being changed by the program.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::compile::PredicateId;
use crate::engine::Machine;
use crate::term::{Atom, Error, Functor, Result};

#[derive(Default)]
pub struct Protected {
    pub guards_libraries: bool,
    /// The teacher's predicates that `user` sees. They stand for any others of the same name.
    pub given: FxHashMap<Functor, PredicateId>,
    /// Files that are not loaded again.
    pub settled: Vec<Atom>,
    /// Each of `given` that another file had clauses for, with that file.
    pub dropped: IndexSet<(PredicateId, Atom)>,
}

/// The module that gets what is defined in this one.
pub fn home(machine: &Machine, module: Atom) -> Atom {
    if Some(module) == machine.database.view { Atom::USER } else { module }
}

/// The teacher's predicate that takes this one's place.
pub fn in_place_of(machine: &mut Machine, module: Atom, functor: Functor) -> Option<PredicateId> {
    let given = machine.parts.loader().protected.given.get(&functor).copied();
    given.filter(|_| !machine.database.module(module).is_library)
}

/// Refuses a change to a library, loaded or not, unless it is to a hook.
pub fn check_change(machine: &mut Machine, module: Atom, functor: Functor) -> Result<()> {
    let loader = machine.parts.loader();
    if !loader.protected.guards_libraries {
        return Ok(());
    }
    let (atoms, database) = (&machine.heap.atoms, &machine.database);
    let is_library = database.module(module).is_library
        || (loader.libraries.all.iter().any(|library| library.module == atoms.text(module))
            && loader.files.0.values().all(|file| file.module != Some(module)));
    let is_hook = matches!(functor.name, Atom::TERM_EXPANSION | Atom::GOAL_EXPANSION)
        || database.find(module, functor).is_some_and(|id| database[id].is_multifile);
    if (is_library && !is_hook) || atoms.text(functor.name) == "$answer" {
        let error = Error::permission("modify", "static_procedure", functor);
        return Err(error.because("a program that is being marked cannot change the libraries"));
    }
    Ok(())
}
