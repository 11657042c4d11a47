//! What can be told about a program without running it.
//!
//! [`clauses`] looks at one term as it is loaded, and [`program`] at all that is loaded. Both
//! give [`Finding`]s, which are facts with no words in them: `advice` has those.

pub mod arithmetic;
pub mod calls;
pub mod clauses;
pub mod meta_calls;
pub mod modes;
pub mod near_names;
pub mod program;
pub mod slips;
pub mod unbound;

use crate::compile::PredicateId;
use crate::engine::{ActiveGoal, Part, Parts};
use crate::source::Place;
use crate::term::Functor;

/// Something that loads, but is probably not what was meant.
pub enum Finding {
    Singletons(Singletons),
    /// `N is N - 1`, which tries to change a variable and so can only fail.
    Reassignment {
        variable: String,
        goal: Place,
        clause: Place,
    },
    /// A list of plain names where a clause should be.
    ListOfFiles(Place),
    /// A predicate with no definition, and every call of it. There is at least one.
    Undefined {
        functor: Functor,
        calls: Vec<Place>,
    },
    /// A goal changes a predicate that is not dynamic.
    Static {
        predicate: PredicateId,
        goal: Place,
    },
    /// An atom in arithmetic is spelt like one of the clause's variables.
    AtomForVariable {
        atom: String,
        variable: String,
        goal: Place,
    },
    /// Arithmetic needs a variable that cannot have a value yet.
    Unbound(unbound::Unbound, ActiveGoal),
    /// A test, or a call that leads to a test or to arithmetic, gets such a variable.
    Early(modes::Early),
    Slip(slips::Slip, Place),
}

/// The variables that appear once in a clause, though their names do not say that this is meant.
pub struct Singletons {
    /// There is at least one.
    pub variables: Vec<Place>,
    pub clause: Place,
    pub cause: Option<SingletonCause>,
}

pub enum SingletonCause {
    /// One of them is spelt nearly like another variable of the clause.
    Misspelt { variable: Place, meant: String },
    /// The first is in a plain fact, and reads like the name of a person or a place.
    ProperName,
}

/// What the checks remember from one query to the next.
#[derive(Default)]
pub struct Checker {
    listed: calls::Listed,
    checked: program::Checked,
    unbound: unbound::Seen,
}

impl Part for Checker {}

impl Parts {
    fn checker(&mut self) -> &mut Checker {
        self.checker.get()
    }
}
