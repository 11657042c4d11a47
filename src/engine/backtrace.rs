//! Which of the program's own goals were in progress when an error was raised.

use super::choices::Kind;
use super::lines::code_of;
use super::stubs;
use super::{Address, Machine};
use crate::source::Place;
use crate::term::Functor;

/// How many callers to look through.
const CALLERS_SEARCHED: usize = 64;

/// A goal in progress that has a place in the source.
#[derive(Clone, PartialEq, Eq)]
pub struct ActiveGoal {
    pub place: Place,
    pub goal: Functor,
    /// The head of the clause that it is in, and the text of that clause.
    pub head: Functor,
    pub clause: Place,
}

/// The program's latest call into a library, and where that call returns to. If it was the last
/// call of its clause, no frame remembers it.
#[derive(Clone, Copy)]
pub(super) struct LibraryCall {
    pub call: Address,
    pub returns_to: (usize, Address),
}

impl LibraryCall {
    pub fn none() -> LibraryCall {
        LibraryCall { call: stubs::fail(), returns_to: (0, std::ptr::null()) }
    }
}

unsafe fn active_goal(address: Address) -> Option<ActiveGoal> {
    let code = code_of(address)?;
    let (origin, site) = (code.origin.as_ref()?, code.sites(address).last()?);
    Some(ActiveGoal {
        place: origin.place_of(site.goal),
        goal: site.culprit,
        head: code.predicate?.1,
        clause: origin.place.clone(),
    })
}

impl Machine {
    /// Whether a `catch/3` has begun and may not have ended.
    pub fn may_catch(&self) -> bool {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe { self.levels().any(|level| self.is_kind(level, Kind::Catch)) }
    }

    /// Raises the memory limit just enough for a query that has overflowed to be observed.
    pub fn make_room_for_a_few_calls(&mut self) {
        let needed = self.memory.limit().max(self.memory_used().iter().sum());
        self.set_memory_limit(needed + needed / 6 + (4 << 20));
        self.plan_collections();
    }

    unsafe fn callers(&self, from: (usize, Address)) -> impl Iterator<Item = (usize, Address)> {
        let next = |&(frame, _): &(usize, Address)| (frame > 0).then(|| self.caller_of(frame));
        std::iter::successors(Some(from), next).take(CALLERS_SEARCHED)
    }

    unsafe fn goals_from(&self, from: (usize, Address)) -> Vec<ActiveGoal> {
        self.callers(from).filter_map(|(_, next)| active_goal(next.wrapping_sub(1))).collect()
    }

    /// The goals that wait for the running one, innermost first.
    pub fn waiting_goals(&self) -> Vec<ActiveGoal> {
        // SAFETY: the frames and their continuations are the machine's own (rule 5).
        unsafe { self.goals_from((self.stacks.frame, self.stacks.continuation)) }
    }

    /// The predicates that the newest choice points go back into, each with the goals that wait for it.
    pub fn open_calls(&self, most: usize) -> Vec<(Functor, Vec<ActiveGoal>)> {
        // SAFETY: the levels are the machine's own, and keep their frames and code alive (rule 5).
        unsafe {
            let open = self.levels().take(most).filter_map(|level| {
                let (_, called) = code_of(self.choice_alternative(level))?.predicate?;
                Some((called, self.goals_from(self.choice_return(level))))
            });
            open.collect()
        }
    }

    /// The goal at `at` and its callers, innermost first.
    pub(super) unsafe fn active_goals(&self, at: Address) -> Vec<ActiveGoal> {
        let in_clause = code_of(at).is_some_and(|code| code.predicate.is_some());
        let innermost = if in_clause { at } else { self.errors.last_call };
        let mut goals = Vec::from_iter(active_goal(innermost));
        let chain = self.callers((self.stacks.frame, self.stacks.continuation));
        for (depth, (frame, continuation)) in chain.enumerate() {
            if goals.is_empty() && (frame, continuation) == self.errors.library_call.returns_to {
                goals.extend(
                    active_goal(self.errors.library_call.call)
                        .filter(|_| self.errors.library_call.call.wrapping_add(1) != continuation),
                );
            }
            // In a clause that has a frame, the continuation is left over from its own last call.
            let is_stale = depth == 0
                && in_clause
                && code_of(at)
                    .and_then(|code| code.sites(at).last())
                    .is_some_and(|site| site.has_frame);
            let call = continuation.wrapping_sub(1);
            goals.extend(
                active_goal(call).filter(|_| !is_stale && (depth > 0 || call != innermost)),
            );
        }
        goals
    }
}
