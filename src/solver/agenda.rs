//! Which propagators wait for what, and the queue of those that have been woken.

use std::collections::VecDeque;

use super::Var;

/// A constraint, by its position among those posted.
pub type ConstraintId = u32;

/// What has happened to a domain. Each event implies those after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Fixed,
    Bounds,
    Change,
}

/// The bits of a constraint's status. All but `QUEUED` are taken back on backtracking.
pub mod flag {
    pub const QUEUED: u8 = 1;
    /// It can no longer fail, or another constraint has taken its place.
    pub const RETIRED: u8 = 2;
    /// It runs only when no cheap propagator is waiting.
    pub const COSTLY: u8 = 4;
    /// Its sums are known to fit a machine word, or its variables to hold only its keys.
    pub const LIGHT: u8 = 8;
    /// It has asked to hear of holes as well as bounds.
    pub const SEES_HOLES: u8 = 16;
    /// It has been written out as a residual goal.
    pub const REPORTED: u8 = 32;
}

/// `other` may not equal the watched variable plus `offset`.
#[derive(Clone, Copy)]
pub struct Exclusion {
    pub other: Var,
    pub id: ConstraintId,
    pub offset: i64,
}

/// The constraints on one variable.
///
/// Disequalities far outnumber all others and act only once, so they bypass the queue.
#[derive(Default)]
pub struct Watchers {
    pub apart: Vec<Exclusion>,
    /// The groups of different values that it is in, with its position in each.
    pub groups: Vec<(ConstraintId, u32)>,
    pub by_event: [Vec<ConstraintId>; 3],
}

impl Watchers {
    /// Every constraint, retired or not, and maybe more than once.
    pub fn all(&self) -> impl Iterator<Item = ConstraintId> {
        let direct = self.apart.iter().map(|a| a.id).chain(self.groups.iter().map(|g| g.0));
        direct.chain(self.by_event.iter().flatten().copied())
    }
}

#[derive(Default)]
pub struct Agenda {
    pub flags: Vec<u8>,
    cheap: VecDeque<ConstraintId>,
    costly: VecDeque<ConstraintId>,
}

impl Agenda {
    #[inline]
    pub fn wake(&mut self, id: ConstraintId) {
        let flags = &mut self.flags[id as usize];
        if *flags & (flag::QUEUED | flag::RETIRED) == 0 {
            *flags |= flag::QUEUED;
            if *flags & flag::COSTLY == 0 { &mut self.cheap } else { &mut self.costly }
                .push_back(id);
        }
    }

    /// The next to run. It counts as queued until [`Agenda::release`], so it cannot wake itself.
    #[inline]
    pub fn take(&mut self) -> Option<ConstraintId> {
        self.cheap.pop_front().or_else(|| self.costly.pop_front())
    }

    #[inline]
    pub fn release(&mut self, id: ConstraintId) {
        self.flags[id as usize] &= !flag::QUEUED;
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(id) = self.take() {
            self.release(id);
        }
    }
}
