//! The mistakes that loading comes upon, as facts. Putting them in words is for `advice`.

use std::sync::Arc;

use super::clauses::Layout;
use super::protected::is_protected;
use crate::compile::PredicateId;
use crate::engine::Machine;
use crate::source::{Place, Source};
use crate::syntax::SyntaxError;
use crate::term::{Atom, Cell, Functor, Heap, Result};

pub enum LoadMistake {
    Syntax(SyntaxError, Arc<Source>),
    /// A full stop has cut a rule in two.
    StrayGoals {
        rule: Place,
        goals: Place,
    },
    /// Other clauses stand between two of one predicate.
    Discontiguous {
        predicate: PredicateId,
        clause: Place,
        earlier: Place,
    },
    /// A clause replaces those of another file, or else those that were asserted.
    Redefinition {
        predicate: PredicateId,
        clause: Place,
        replaced: Option<Place>,
    },
    /// An `:- if` is still open after the file's last term.
    UnendedIf(Option<Place>),
}

/// Who hears of what is loaded. The session installs it, since imports go one way.
pub struct Reviewer {
    /// Sees each term before it is expanded or stored.
    pub on_term: fn(&mut Machine, Cell, &Layout) -> Result<()>,
    pub on_mistake: fn(&mut Machine, LoadMistake) -> Result<()>,
}

impl Default for Reviewer {
    fn default() -> Reviewer {
        Reviewer { on_term: |_, _, _| Ok(()), on_mistake: |_, _| Ok(()) }
    }
}

pub(super) fn raise(machine: &mut Machine, mistake: LoadMistake) -> Result<()> {
    (machine.parts.loader().reviewer.on_mistake)(machine, mistake)
}

/// Whether a term looks like the rest of the `rule` before it, and not like a clause.
pub(super) fn continues(heap: &Heap, rule: &Place, term: Cell, place: &Place) -> bool {
    let is_indented_built_in = || {
        let is_built_in = |it: Functor| it.name != Atom::COLON && is_protected(&heap.atoms, it);
        place.source.text[..place.span.start as usize].ends_with([' ', '\t'])
            && heap.as_callable(term).is_some_and(|goal| is_built_in(goal.functor()))
            && place.start().1 > rule.start().1
    };
    Arc::ptr_eq(&rule.source, &place.source)
        && (heap.matches::<2>(term, Atom::COMMA).is_some() || is_indented_built_in())
}
