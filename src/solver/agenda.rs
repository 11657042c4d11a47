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
    /// It has many variables, and waits for those that have few.
    pub const LONG: u8 = 4;
    /// It runs only when no other propagator is waiting.
    pub const COSTLY: u8 = 8;
    /// Its [light form](crate::solver::propagators::Light) runs in its place.
    pub const LIGHT: u8 = 16;
    /// It hears of holes as well as bounds.
    pub const SEES_HOLES: u8 = 32;
    /// It has been written out as a residual goal.
    pub const REPORTED: u8 = 64;
    /// It has done what it needs to do only once.
    pub const BEGUN: u8 = 128;
}

/// For each bit `n` of `offsets`, `other` may not equal the watched variable plus `least + n`.
#[derive(Clone, Copy)]
pub struct Exclusion {
    pub other: Var,
    pub offsets: u32,
    pub least: i64,
}

/// The constraints on one variable.
///
/// Disequalities far outnumber all others and act only once, so they bypass the queue.
#[derive(Default)]
pub struct Watchers {
    pub apart: Vec<Exclusion>,
    /// The constraints that those stand for.
    apart_ids: Vec<ConstraintId>,
    /// The groups of different values that it is in, with its position in each.
    pub groups: Vec<(ConstraintId, u32)>,
    /// All that each event wakes.
    pub by_event: [Vec<ConstraintId>; 3],
}

impl Watchers {
    /// Every constraint, retired or not, and maybe more than once.
    pub fn all(&self) -> impl Iterator<Item = ConstraintId> {
        let direct = self.apart_ids.iter().copied().chain(self.groups.iter().map(|g| g.0));
        direct.chain(self.by_event[Event::Fixed as usize].iter().copied())
    }

    /// Disequalities in a row with one variable, as two queens have, share an entry.
    pub fn push_exclusion(&mut self, other: Var, offset: i64, id: ConstraintId) {
        const HALF: i64 = u32::BITS as i64 / 2;
        let least = ((offset + HALF) & -(2 * HALF)) - HALF;
        let bit = 1 << (offset - least);
        match self.apart.last_mut() {
            Some(last) if (last.other, last.least) == (other, least) && last.offsets & bit == 0 => {
                last.offsets |= bit
            }
            _ => self.apart.push(Exclusion { other, offsets: bit, least }),
        }
        self.apart_ids.push(id);
    }

    /// Takes back the newest, which had this offset.
    pub fn pop_exclusion(&mut self, offset: i64) {
        self.apart_ids.pop();
        self.apart.pop_if(|last| {
            last.offsets &= !(1 << (offset - last.least));
            last.offsets == 0
        });
    }
}

/// The woken propagators. Those with few variables run first, each kind in the order of waking.
#[derive(Default)]
pub struct Agenda {
    pub flags: Vec<u8>,
    /// Its length is a power of two, and more than there are constraints.
    ring: Vec<ConstraintId>,
    /// These only count up, and wrap around the ring.
    first: usize,
    end: usize,
    /// The long and the costly ones that have come to the front of the ring.
    put_off: [VecDeque<ConstraintId>; 2],
}

impl Agenda {
    /// Makes room for one more constraint.
    pub fn add(&mut self, flags: u8) {
        self.flags.push(flags);
        if self.flags.len() >= self.ring.len() {
            let waiting = self.end.wrapping_sub(self.first);
            let start = self.first % self.ring.len().max(1);
            self.ring.rotate_left(start);
            self.ring.resize((2 * self.ring.len()).max(64), 0);
            (self.first, self.end) = (0, waiting);
        }
    }

    /// No branch depends on whether one is waiting already, which the processor could not predict.
    #[inline(always)]
    pub fn wake(&mut self, ids: &[ConstraintId]) {
        let (all_flags, ring, mut end) = (&mut self.flags[..], &mut self.ring[..], self.end);
        let Some(last) = ring.len().checked_sub(1) else { return };
        for &id in ids {
            let flags = &mut all_flags[id as usize];
            let is_asleep = *flags & (flag::QUEUED | flag::RETIRED) == 0;
            *flags |= u8::from(is_asleep) * flag::QUEUED;
            ring[end & last] = id;
            end = end.wrapping_add(usize::from(is_asleep));
        }
        self.end = end;
    }

    #[inline(always)]
    fn take_from_ring(&mut self) -> Option<ConstraintId> {
        (self.first != self.end).then(|| {
            let id = self.ring[self.first & (self.ring.len() - 1)];
            self.first = self.first.wrapping_add(1);
            id
        })
    }

    /// The next to run, and its flags. It counts as queued until [`Agenda::release`], so it cannot
    /// wake itself.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(ConstraintId, u8)> {
        while let Some(id) = self.take_from_ring() {
            let flags = self.flags[id as usize];
            if flags & (flag::LONG | flag::COSTLY) == 0 {
                return Some((id, flags));
            }
            self.put_off[usize::from(flags & flag::COSTLY != 0)].push_back(id);
        }
        let [long, costly] = &mut self.put_off;
        long.pop_front().or_else(|| costly.pop_front()).map(|id| (id, self.flags[id as usize]))
    }

    #[inline(always)]
    pub fn release(&mut self, id: ConstraintId) {
        self.flags[id as usize] &= !flag::QUEUED;
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(id) = self.take_from_ring() {
            self.release(id);
        }
        while let Some((id, _)) = self.take() {
            self.release(id);
        }
    }
}
