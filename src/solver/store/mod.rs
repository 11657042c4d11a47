//! The variables' domains, changed in place, and the trail that takes the changes back.
//!
//! A domain is two bounds and its holes. Most are *thin*: they span at most 64 values, and one word
//! has a bit for each. A wider one has no holes, or a bit set, or is a list of intervals. This file
//! keeps the books, [`read`] answers questions about a domain, and [`narrow`] makes it smaller.
//! [`thin`] has the short ways to do that.

mod narrow;
mod read;
mod thin;

pub use thin::ones;

use std::ops::Range;

use super::agenda::{Agenda, ConstraintId, Event, Watchers, flag};
use super::{Domain, Int};

/// A variable of the solver. A constant is a variable with one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);

impl Var {
    pub const FALSE: Var = Var(0);
    pub const TRUE: Var = Var(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn from_index(index: usize) -> Var {
        Var(index as u32)
    }
}

/// The greatest magnitude of a *small* value. A few of them add up without overflow.
pub const SMALL: i64 = (1 << 60) - 1;

/// Stands in a slot for a bound that is infinite or not small.
const FAR: i64 = i64::MAX;

/// The widest domain that keeps its holes in a bit set.
pub const BIT_SET_SPAN: i64 = 4096;

/// The holes of a domain that is not thin.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holes {
    None,
    /// Value `v` has bit `v % 64` of the word at this index plus `v / 64`, with wrapping.
    /// Bits outside the bounds mean nothing.
    Bits(u32),
    /// The domain is this one of the lists, and the slot's bounds only enclose it.
    Listed(u32),
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    min: i64,
    max: i64,
    /// In a thin domain, bit `n` is for `min + n`. In any other, all are set.
    bits: u64,
    holes: Holes,
}

impl Slot {
    /// For a domain with these holes, unless it is thin.
    #[inline(always)]
    fn new(min: i64, max: i64, holes: Holes) -> Slot {
        Slot { min, max, bits: u64::MAX >> (63 - (max.wrapping_sub(min) as u64).min(63)), holes }
    }

    #[inline(always)]
    fn span(&self) -> u64 {
        self.max.wrapping_sub(self.min) as u64
    }

    #[inline(always)]
    fn is_thin(&self) -> bool {
        self.span() < 64
    }
}

/// It has no padding, which would have it copied in pieces.
#[repr(C)]
struct OldSlot {
    slot: Slot,
    index: usize,
}

/// What is seldom needed about a variable.
struct Notes {
    /// The variable that has taken its place, or itself.
    alias: Var,
    /// Whether the solver's user holds it, so that it should outlast a merge.
    is_named: bool,
    /// Whether its domain has been written out as a residual goal.
    is_reported: bool,
    /// How much its infinite domain has been narrowed, and in which era.
    creep: (u64, u32),
    /// In how many eras that has happened, up to a limit.
    creeping_eras: u8,
}

/// A change to anything but a slot or a flag, which have trails of their own.
enum Undo {
    Word { at: u32, bits: u64 },
    Watch { var: Var, events: Range<u8> },
    Alias(Var),
    Reported(Var),
    Crept(Var),
}

/// The lengths of the store's stacks at some moment.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    old_slots: u32,
    set_flags: u32,
    trail: u32,
    pub slots: u32,
    words: u32,
    lists: u32,
    pub fixed: u32,
}

#[derive(Default)]
pub struct Store {
    slots: Vec<Slot>,
    /// The era in which each slot was last trailed while it was not thin. Once in each is enough.
    saved_in: Vec<u64>,
    notes: Vec<Notes>,
    words: Vec<u64>,
    lists: Vec<Domain>,
    /// How many intervals the lists hold together.
    intervals: usize,
    old_slots: Vec<OldSlot>,
    set_flags: Vec<(ConstraintId, u8)>,
    trail: Vec<Undo>,
    /// Goes up at each mark and each return to one.
    era: u64,
    /// The latest era in which infinite domains were narrowed, and how many of them.
    creepers: (u64, u8),
    /// The lists from here on were made in this era, and may be overwritten.
    fresh_lists: usize,
    pub(super) watchers: Vec<Watchers>,
    pub(super) agenda: Agenda,
    /// The variables that have been narrowed to one value, in order.
    pub(super) fixed: Vec<Var>,
    /// Counts the changes that woke propagators.
    pub(super) events: u64,
    /// Pairs that a propagator has found to be equal.
    pub(super) equal: Vec<(Var, Var)>,
}

impl Store {
    /// A variable with an interval for its domain. Each bound is small or infinite.
    fn push_var(&mut self, min: i64, max: i64, holes: Holes) -> Var {
        let var = Var::from_index(self.slots.len());
        self.slots.push(Slot::new(min, max, holes));
        self.notes.push(Notes {
            alias: var,
            is_named: false,
            is_reported: false,
            creep: (0, 0),
            creeping_eras: 0,
        });
        self.saved_in.push(self.era);
        self.watchers.push(Watchers::default());
        var
    }

    /// A variable that may be any integer.
    pub fn new_var(&mut self) -> Var {
        self.push_var(-FAR, FAR, Holes::None)
    }

    pub fn new_named_var(&mut self) -> Var {
        let var = self.new_var();
        self.notes[var.index()].is_named = true;
        var
    }

    pub fn new_boolean(&mut self) -> Var {
        self.push_var(0, 1, Holes::None)
    }

    pub fn constant(&mut self, value: &Int) -> Var {
        match value.small() {
            Some(value @ (0 | 1)) if self.slots.len() > 1 => Var(value as u32),
            Some(value) if (-SMALL..=SMALL).contains(&value) => {
                self.push_var(value, value, Holes::None)
            }
            _ => {
                let holes = self.push_list(Domain::interval(value.clone(), value.clone()));
                let (min, max) = enclosure(value, value);
                self.push_var(min, max, holes)
            }
        }
    }

    fn push_list(&mut self, domain: Domain) -> Holes {
        self.intervals += domain.intervals().len();
        self.lists.push(domain);
        Holes::Listed(self.lists.len() as u32 - 1)
    }

    pub fn is_named(&self, var: Var) -> bool {
        self.notes[var.index()].is_named
    }

    /// Whether this is the first time that anyone asks, as far as backtracking remembers.
    pub fn is_unreported(&mut self, var: Var) -> bool {
        let is_first = !std::mem::replace(&mut self.notes[var.index()].is_reported, true);
        self.trail.extend(is_first.then_some(Undo::Reported(var)));
        is_first
    }

    /// The variable that stands for this one after every merge.
    #[inline]
    pub fn root(&self, mut var: Var) -> Var {
        while self.notes[var.index()].alias != var {
            var = self.notes[var.index()].alias;
        }
        var
    }

    pub(super) fn forward(&mut self, gone: Var, kept: Var) {
        self.notes[gone.index()].alias = kept;
        self.trail.push(Undo::Alias(gone));
    }

    #[inline]
    pub(super) fn has_flag(&self, id: ConstraintId, flag: u8) -> bool {
        self.agenda.flags[id as usize] & flag != 0
    }

    /// Sets a flag that is not set, until backtracking clears it.
    #[inline]
    pub(super) fn set_flag(&mut self, id: ConstraintId, flag: u8) {
        self.agenda.flags[id as usize] |= flag;
        self.set_flags.push((id, flag));
    }

    /// Releases a constraint whose propagator has run, for good.
    #[inline(always)]
    pub(super) fn retire_running(&mut self, id: ConstraintId) {
        self.agenda.flags[id as usize] ^= flag::QUEUED | flag::RETIRED;
        self.set_flags.push((id, flag::RETIRED));
    }

    /// Has an event, and those that imply it, wake a constraint.
    #[inline]
    pub(super) fn watch(&mut self, var: Var, event: Event, id: ConstraintId) {
        if self.watchers[var.index()].by_event[Event::Fixed as usize].last() != Some(&id) {
            self.add_watcher(var, 0..event as u8 + 1, id);
        }
    }

    #[inline]
    fn add_watcher(&mut self, var: Var, events: Range<u8>, id: ConstraintId) {
        if !self.is_fixed(var) {
            let lists = &mut self.watchers[var.index()].by_event;
            events.clone().for_each(|event| lists[usize::from(event)].push(id));
            self.trail.push(Undo::Watch { var, events });
        }
    }

    /// Has a constraint that watches only bounds hear of holes in these variables from now on.
    #[inline]
    pub(super) fn watch_holes(&mut self, id: ConstraintId, vars: &[Var]) {
        if !self.has_flag(id, flag::SEES_HOLES) {
            self.set_flag(id, flag::SEES_HOLES);
            let holes = Event::Change as u8;
            vars.iter().for_each(|&var| self.add_watcher(var, holes..holes + 1, id));
        }
    }

    #[inline]
    fn start_era(&mut self) {
        self.era += 1;
        self.fresh_lists = self.lists.len();
    }

    #[inline]
    pub(super) fn mark(&mut self) -> Mark {
        self.start_era();
        Mark {
            old_slots: self.old_slots.len() as u32,
            set_flags: self.set_flags.len() as u32,
            trail: self.trail.len() as u32,
            slots: self.slots.len() as u32,
            words: self.words.len() as u32,
            lists: self.lists.len() as u32,
            fixed: self.fixed.len() as u32,
        }
    }

    #[inline]
    pub(super) fn return_to(&mut self, mark: Mark) {
        self.agenda.clear();
        self.equal.clear();
        let (slots, flags) = (&mut self.slots[..], &mut self.agenda.flags[..]);
        for old in self.old_slots[mark.old_slots as usize..].iter().rev() {
            slots[old.index] = old.slot;
        }
        for &(id, flag) in &self.set_flags[mark.set_flags as usize..] {
            flags[id as usize] &= !flag;
        }
        self.old_slots.truncate(mark.old_slots as usize);
        self.set_flags.truncate(mark.set_flags as usize);
        while self.trail.len() > mark.trail as usize
            && let Some(undo) = self.trail.pop()
        {
            match undo {
                Undo::Word { at, bits } => self.words[at as usize] = bits,
                Undo::Watch { var, events } => {
                    let lists = &mut self.watchers[var.index()].by_event;
                    events.for_each(|event| _ = lists[usize::from(event)].pop());
                }
                Undo::Alias(var) => self.notes[var.index()].alias = var,
                Undo::Reported(var) => self.notes[var.index()].is_reported = false,
                Undo::Crept(var) => self.notes[var.index()].creeping_eras -= 1,
            }
        }
        if self.slots.len() > mark.slots as usize {
            self.slots.truncate(mark.slots as usize);
            self.saved_in.truncate(mark.slots as usize);
            self.notes.truncate(mark.slots as usize);
            self.watchers.truncate(mark.slots as usize);
        }
        self.words.truncate(mark.words as usize);
        while self.lists.len() > mark.lists as usize {
            self.intervals -= self.lists.pop().map_or(0, |list| list.intervals().len());
        }
        self.fixed.truncate(mark.fixed as usize);
        self.start_era();
    }

    /// Roughly how much memory is in use.
    pub(super) fn bytes(&self) -> usize {
        self.slots.len() * (size_of::<Slot>() + size_of::<Notes>() + size_of::<Watchers>())
            + size_of_val(&self.old_slots[..])
            + size_of_val(&self.set_flags[..])
            + size_of_val(&self.trail[..])
            + size_of_val(&self.words[..])
            + self.lists.len() * 2 * size_of::<Domain>()
            + self.intervals * size_of::<(Int, Int)>()
    }
}

/// The tightest bounds for a slot that enclose these.
fn enclosure(min: &Int, max: &Int) -> (i64, i64) {
    let below = |bound: &Int| match bound.small() {
        Some(value) if value >= -SMALL => value.min(SMALL),
        _ if bound.is_negative() => -FAR,
        _ => SMALL,
    };
    (below(min), -below(&-max))
}

#[inline]
fn word_index(origin: u32, value: i64) -> usize {
    origin.wrapping_add((value >> 6) as u32) as usize
}
