//! A frame for each observed goal that is running, or could be asked for another answer.

use super::notes::{Blame, Branching, CallNotes};
use crate::compile::{GoalSite, PredicateId};
use crate::engine::Machine;
use crate::source::Place;
use crate::term::{Atom, Functor};

/// A goal that is running, or could be asked for another answer.
pub struct Frame {
    /// Never used again, since a box may outlive its frame.
    pub serial: i64,
    pub parent: Option<usize>,
    /// From 1. A negation takes no level.
    pub depth: usize,
    pub site: GoalSite,
    pub functor: Functor,
    /// The predicate, if it is one of the program's own.
    pub own: Option<PredicateId>,
    /// The goal as it was called.
    pub text: String,
    pub clauses_entered: usize,
    pub exits: usize,
    pub is_running: bool,
    pub notes: CallNotes,
    pub branching: Branching,
    pub blame: Option<Box<Blame>>,
}

impl Frame {
    pub fn is_negation(&self) -> bool {
        self.functor == Functor::new(Atom::NOT_PROVABLE, 1)
    }
}

#[derive(Default)]
pub struct Frames {
    /// In the order of their calls.
    pub all: Vec<Frame>,
    /// The innermost that is running.
    pub current: Option<usize>,
    pub serials_used: i64,
}

impl Frames {
    pub fn clear(&mut self) {
        (self.all, self.current) = (Vec::new(), None);
    }

    pub fn forget_notes(&mut self) {
        self.all.iter_mut().for_each(|frame| frame.notes = CallNotes::unknown());
    }

    /// A frame and those that it is running inside, innermost first.
    pub fn ancestry(&self, from: Option<usize>) -> impl Iterator<Item = &Frame> {
        std::iter::successors(from, |&at| self.all[at].parent).map(|at| &self.all[at])
    }
}

pub fn frame(machine: &mut Machine, at: usize) -> &mut Frame {
    &mut machine.parts.explainer().frames.all[at]
}

/// The heap cell that lists the goals of the running frames, innermost first. Frames cannot hold
/// them, because the collector moves terms.
pub fn running_goals_cell(machine: &mut Machine) -> usize {
    let name = machine.heap.atoms.intern("$running_goals");
    machine.global_cell(name)
}

/// Where a goal was written, unless that was in a query.
pub fn place_of(machine: &Machine, site: GoalSite) -> Option<Place> {
    let (origin, goal) = machine.database.observation.origin(site)?;
    Some(origin.place_of(goal))
        .filter(|place| !matches!(&*place.source.name, "query" | "-g" | "-t"))
}
