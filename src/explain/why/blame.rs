//! Notes the goal to blame while a query is observed, for a search that cannot be run again.
//!
//! When a goal fails without ever having had an answer, it passes the blame to its caller: its
//! own, or that which it got from inside. The caller keeps the one that lies furthest on in a clause.

use crate::engine::Machine;
use crate::explain::observe::frames::{Frame, frame};
use crate::explain::observe::notes::Blame;
use crate::explain::observe::wording::without_numbered_variables;
use crate::term::{AtomMarks, Attributes, Cell, Record};

const CALLERS_KEPT: usize = 4;

/// A goal with more cells is not copied.
const LARGEST_GOAL: usize = 4000;

/// The goals that have been blamed in one query.
#[derive(Default)]
pub struct Blamed {
    goals: Vec<Record>,
    /// What the query's own goals passed on.
    pub blame: Option<Box<Blame>>,
}

impl Blamed {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.goals.iter().for_each(|goal| marks.mark_cells(goal.cells()));
    }

    pub fn goal(&self, blame: &Blame) -> &Record {
        &self.goals[blame.goal]
    }
}

pub fn fail(machine: &mut Machine, at: usize, goal: Cell) {
    let &mut Frame { site, parent, exits, own, .. } = frame(machine, at);
    if exits > 0 || !machine.heap.copy_canonically(&mut vec![goal], LARGEST_GOAL, drop) {
        return;
    }
    let origin = machine.database.observation.origin(site);
    let progress = origin.map_or(0, |(origin, goal)| {
        origin.place_of(goal).span.start.saturating_sub(origin.place.span.start)
    });
    let failed = frame(machine, at);
    let mut blame = match failed.blame.take().filter(|_| own.is_some()) {
        Some(mut inner) => {
            let is_kept = inner.callers.len() < CALLERS_KEPT;
            inner.callers.extend(is_kept.then(|| (site, without_numbered_variables(&failed.text))));
            inner
        }
        None => {
            let record = machine.heap.record(goal, Attributes::Drop);
            let goals = &mut machine.parts.explainer().blamed.goals;
            goals.push(record);
            Box::new(Blame { goal: goals.len() - 1, site, callers: Vec::new(), progress })
        }
    };
    blame.progress = progress;
    let kept = match parent {
        Some(parent) => &mut machine.parts.explainer().frames.all[parent].blame,
        None => &mut machine.parts.explainer().blamed.blame,
    };
    if kept.as_ref().is_none_or(|kept| kept.progress < progress) {
        *kept = Some(blame);
    }
}
