//! Decides which predicate a name means in a module, and numbers the predicates.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Predicate, quoted};
use crate::compile::PredicateId;
use crate::engine::{Definition, Machine};
use crate::term::{Atom, Functor};

/// How many modules may pass one predicate on. Two that import it from each other would never end.
const LONGEST_CHAIN: usize = 50;

#[derive(Clone, Copy)]
pub struct Meaning {
    pub predicate: usize,
    pub definition: Option<Definition>,
    pub is_provided: bool,
}

#[derive(Default)]
struct Traits {
    is_provided: bool,
    is_grammar_rule: bool,
}

#[derive(Default)]
pub struct Names {
    all: IndexMap<(Atom, Functor), Traits, FxBuildHasher>,
    /// What the text defines and loading did not, as in a clause with an error.
    unstored: IndexSet<(Atom, Functor), FxBuildHasher>,
    known: FxHashMap<(Atom, Functor), Meaning>,
}

impl Names {
    pub fn defined(&self) -> impl Iterator<Item = (Atom, Functor)> {
        self.unstored.iter().copied()
    }

    /// Notes that the text defines a predicate. Tells whether that changes what its name means.
    pub fn define(&mut self, machine: &Machine, module: Atom, functor: Functor) -> bool {
        let is_new = machine.database.find_defined(module, functor).is_none()
            && self.unstored.insert((module, functor));
        if is_new {
            self.known.clear();
        }
        is_new
    }

    pub fn mark_grammar_rule(&mut self, predicate: usize) {
        self.all[predicate].is_grammar_rule = true;
    }

    /// The module and name under which the program defines or imports what `module` calls `functor`.
    fn home(&self, machine: &Machine, module: Atom, functor: Functor) -> Option<(Atom, Functor)> {
        let database = &machine.database;
        let outer = database.module(module).parent.into_iter().chain([Atom::USER]);
        [module].into_iter().chain(outer).find_map(|module| {
            let Some(first) = database.find_defined(module, functor) else {
                return self.unstored.get(&(module, functor)).copied();
            };
            let passed_on =
                |&id: &PredicateId| database[id].import.filter(|_| !database[id].is_defined());
            let last = std::iter::successors(Some(first), passed_on).take(LONGEST_CHAIN).last()?;
            Some((database[last].module, database[last].functor))
        })
    }

    /// The number of the program's own predicate that a name means, if the text mentions it.
    pub fn own(&self, machine: &Machine, module: Atom, functor: Functor) -> Option<usize> {
        let (number, _, traits) = self.all.get_full(&self.home(machine, module, functor)?)?;
        (!traits.is_provided).then_some(number)
    }

    pub fn is_known(&mut self, machine: &mut Machine, module: Atom, functor: Functor) -> bool {
        self.home(machine, module, functor).is_some()
            || self.of_goal(machine, module, functor).is_provided
    }

    fn number(&mut self, home: (Atom, Functor), is_provided: bool) -> usize {
        let entry = self.all.entry(home);
        let number = entry.index();
        entry.or_default().is_provided = is_provided;
        number
    }

    /// For a term that is no goal, and so is not looked for in the libraries.
    pub fn of_data(&mut self, machine: &Machine, module: Atom, functor: Functor) -> usize {
        let home = self.home(machine, module, functor).unwrap_or((module, functor));
        self.number(home, machine.database.module(home.0).is_library)
    }

    pub fn of_goal(&mut self, machine: &mut Machine, module: Atom, functor: Functor) -> Meaning {
        if let Some(&known) = self.known.get(&(module, functor)) {
            return known;
        }
        let definition = machine.definition(module, functor).ok().flatten();
        let home = self.home(machine, module, functor);
        let is_provided = match home {
            Some((home, _)) => machine.database.module(home).is_library,
            None => definition.is_some(),
        };
        let elsewhere = (if is_provided { Atom::SYSTEM } else { module }, functor);
        let predicate = self.number(home.unwrap_or(elsewhere), is_provided);
        let meaning = Meaning { predicate, definition, is_provided };
        self.known.insert((module, functor), meaning);
        meaning
    }

    pub fn into_predicates(self, machine: &Machine) -> Vec<Predicate> {
        let predicate = |((module, functor), traits): ((Atom, Functor), Traits)| Predicate {
            name: machine.heap.atoms.shared_text(functor.name),
            arity: functor.arity as usize,
            is_provided: traits.is_provided,
            written: quoted(machine, functor.name),
            is_grammar_rule: traits.is_grammar_rule,
            module,
        };
        self.all.into_iter().map(predicate).collect()
    }
}
