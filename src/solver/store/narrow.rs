//! Taking values out of a domain, and waking the propagators that care.
//!
//! Each operation has short paths for thin and for small domains, and otherwise goes through
//! [`Store::restrict`], which works on lists of intervals.

use super::{
    BIT_SET_SPAN, FAR, Holes, OldSlot, SMALL, Slot, Store, Undo, Var, enclosure, word_index,
};
use crate::solver::agenda::Event;
use crate::solver::{Domain, Int, Step, Stop, require};

/// How often an infinite domain wakes its propagators in one era. Without a limit,
/// `X #> Y, Y #> X, X #> 0` would raise its lower bounds for ever.
const CREEP_LIMIT: u32 = 32;

/// What a change counts for when a bound is big, since such a bound may be squared each time.
const BIG_CREEP: u32 = 8;

/// How far a bound always travels along a chain of infinite domains. Beyond that, it passes only
/// those that have been narrowed in no more eras than this. Otherwise a recursion that adds a link
/// such as `N #> 0, N #= M + 1` at each step would go over the whole chain each time.
const CHAIN_LIMIT: u8 = 12;

impl Store {
    /// Trails the slot of a domain that is not thin.
    #[inline(always)]
    fn save(&mut self, var: Var) {
        if std::mem::replace(&mut self.saved_in[var.index()], self.era) != self.era {
            self.old_slots.push(OldSlot { slot: self.slots[var.index()], index: var.index() });
        }
    }

    /// Whether one more change can be noted without growing a stack. A function that makes sure of
    /// this first calls no other, and so saves no registers.
    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.old_slots.len() != self.old_slots.capacity()
            && self.fixed.len() != self.fixed.capacity()
    }

    #[cold]
    #[inline(never)]
    pub(super) fn with_room<T>(&mut self, change: impl FnOnce(&mut Store) -> T) -> T {
        self.old_slots.reserve(1);
        self.fixed.reserve(1);
        change(self)
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, var: Var, event: Event) {
        if event == Event::Fixed {
            self.fixed.push(var);
        }
        self.events += 1;
        let watchers = &self.watchers[var.index()].by_event[event as usize];
        if !watchers.is_empty() {
            self.agenda.wake(watchers);
        }
    }

    /// Gives a domain that is not thin new bounds and holes. It may become thin.
    #[inline(always)]
    fn set_wide(&mut self, var: Var, min: i64, max: i64, holes: Holes) {
        self.save(var);
        let mut slot = Slot::new(min, max, holes);
        if holes != Holes::None && slot.is_thin() {
            (slot.bits, slot.holes) = (self.window_of(&slot, min), Holes::None);
        }
        self.slots[var.index()] = slot;
    }

    /// Moves the bounds of a small domain that is neither thin nor listed to two of its values.
    #[inline(always)]
    fn move_bounds(&mut self, var: Var, min: i64, max: i64, holes: Holes) {
        self.set_wide(var, min, max, holes);
        self.announce(var, if min == max { Event::Fixed } else { Event::Bounds })
    }

    /// Keeps the values from `low` to `high`.
    #[inline(always)]
    pub fn keep_range(&mut self, var: Var, low: i64, high: i64) -> Step {
        let (min, max) = self.range(var);
        if (low <= min) & (max <= high) { Ok(()) } else { self.cut_ends(var, low, high) }
    }

    /// The same, where that is known to take some away.
    #[inline(always)]
    pub fn cut_ends(&mut self, var: Var, low: i64, high: i64) -> Step {
        let slot = self.slot(var);
        if !slot.is_thin() {
            return self.cut_wide_ends(var, low, high);
        }
        let (min, max) = (low.max(slot.min), high.min(slot.max));
        require(min <= max)?;
        self.set_bits(var, min, slot.bits >> (min - slot.min) & u64::MAX >> (63 - (max - min)))
    }

    #[inline(never)]
    fn cut_wide_ends(&mut self, var: Var, low: i64, high: i64) -> Step {
        let slot = self.slot(var);
        if slot.holes != Holes::None || slot.span() > 2 * SMALL as u64 || !self.has_room() {
            return self.cut_any_ends(var, low, high);
        }
        let (min, max) = (low.max(slot.min), high.min(slot.max));
        require(min <= max)?;
        self.move_bounds(var, min, max, Holes::None);
        Ok(())
    }

    #[inline(never)]
    fn cut_any_ends(&mut self, var: Var, low: i64, high: i64) -> Step {
        let slot = self.slot(var);
        if matches!(slot.holes, Holes::Listed(_)) || !self.is_small(var) {
            return self.keep_far(var, &Int::Small(low), &Int::Small(high));
        }
        let (mut min, mut max) = (low.max(slot.min), high.min(slot.max));
        if let (Holes::Bits(origin), true) = (slot.holes, min <= max) {
            (min, max) = (self.first_bit(origin, min), self.last_bit(origin, max));
        }
        require(min <= max)?;
        self.move_bounds(var, min, max, slot.holes);
        Ok(())
    }

    /// Keeps the values from `low` to `high`, which may be of any size.
    #[inline]
    pub fn keep_between(&mut self, var: Var, low: &Int, high: &Int) -> Step {
        if !self.is_small(var) {
            return self.keep_far(var, low, high);
        }
        let clamp =
            |bound: &Int| bound.small().unwrap_or(if bound.is_negative() { -FAR } else { FAR });
        self.keep_range(var, clamp(low), clamp(high))
    }

    #[inline(never)]
    fn keep_far(&mut self, var: Var, low: &Int, high: &Int) -> Step {
        let (min, max) = self.bounds(var);
        if *low <= min && max <= *high {
            return Ok(());
        }
        let (low, high) = (low.max(&min), high.min(&max));
        if self.has_holes(var) || low > high || !fits_slot(low, high) {
            return self.restrict(var, &Domain::interval(low.clone(), high.clone()));
        }
        self.replace(var, low, high, Holes::None);
        Ok(())
    }

    pub fn keep_at_least(&mut self, var: Var, low: &Int) -> Step {
        self.keep_between(var, low, &Int::Sup)
    }

    pub fn keep_at_most(&mut self, var: Var, high: &Int) -> Step {
        self.keep_between(var, &Int::Inf, high)
    }

    #[inline]
    pub fn assign(&mut self, var: Var, value: &Int) -> Step {
        self.keep_between(var, value, value)
    }

    /// Removes a value that is small, or nearly so.
    #[inline(always)]
    pub fn remove(&mut self, var: Var, value: i64) -> Step {
        let slot = self.slot(var);
        if !slot.may_hold(value) {
            Ok(())
        } else if slot.is_thin() {
            self.set_bits(var, slot.min, slot.bits ^ 1 << (value - slot.min))
        } else {
            self.remove_from_wide(var, value)
        }
    }

    #[inline(never)]
    fn remove_from_wide(&mut self, var: Var, value: i64) -> Step {
        let Slot { min, max, holes, .. } = *self.slot(var);
        match holes {
            _ if value == min && self.is_small(var) => self.cut_wide_ends(var, value + 1, max),
            _ if value == max && self.is_small(var) => self.cut_wide_ends(var, min, value - 1),
            Holes::Bits(origin) => {
                self.clear_bits(var, word_index(origin, value), 1 << (value & 63));
                Ok(())
            }
            _ => self.remove_between(var, &Int::Small(value), &Int::Small(value)),
        }
    }

    /// Clears bits that lie strictly within the bounds.
    #[inline]
    fn clear_bits(&mut self, var: Var, at: usize, cleared: u64) {
        let bits = self.words[at];
        if bits & cleared != 0 {
            self.trail.push(Undo::Word { at: at as u32, bits });
            self.words[at] = bits & !cleared;
            self.announce(var, Event::Change);
        }
    }

    /// Removes an interval that lies strictly within the bounds of a compact domain.
    fn punch_hole(&mut self, var: Var, mut low: i64, high: i64) -> Step {
        let slot = self.slot(var);
        if slot.is_thin() {
            return self.keep_thin(var, !(u64::MAX >> (63 - (high - low)) << (low - slot.min)));
        }
        let origin = self.bit_set(var);
        while low <= high {
            let end = high.min(low | 63);
            self.clear_bits(
                var,
                word_index(origin, low),
                u64::MAX >> (63 - (end - low)) << (low & 63),
            );
            low = end + 1;
        }
        Ok(())
    }

    /// The origin of the bit set of a compact domain that is not thin. It is made if there is none.
    #[inline]
    fn bit_set(&mut self, var: Var) -> u32 {
        if let Holes::Bits(origin) = self.slot(var).holes {
            return origin;
        }
        let (min, max) = self.range(var);
        let origin = self.push_words(min, max, u64::MAX);
        self.save(var);
        self.slots[var.index()].holes = Holes::Bits(origin);
        origin
    }

    /// Makes a bit set for the values from `min` to `max`, and gives its origin.
    fn push_words(&mut self, min: i64, max: i64, bits: u64) -> u32 {
        let start = self.words.len();
        self.words.resize(start + ((max >> 6) - (min >> 6)) as usize + 1, bits);
        (start as u32).wrapping_sub((min >> 6) as u32)
    }

    #[inline]
    pub fn remove_int(&mut self, var: Var, value: &Int) -> Step {
        match value.small() {
            Some(value) if value != i64::MIN => self.remove(var, value),
            _ => self.remove_between(var, value, value),
        }
    }

    pub fn remove_between(&mut self, var: Var, low: &Int, high: &Int) -> Step {
        let (min, max) = self.bounds(var);
        let (low, high) = (low.max(&min), high.min(&max));
        match (low, high) {
            _ if low > high => Ok(()),
            _ if *low == min => self.keep_at_least(var, &high.next()),
            _ if *high == max => self.keep_at_most(var, &low.previous()),
            (&Int::Small(low), &Int::Small(high)) if self.is_compact(var) => {
                self.punch_hole(var, low, high)
            }
            _ => self.restrict(var, &Domain::interval(low.clone(), high.clone()).complement()),
        }
    }

    /// Removes an interval only if that moves a bound, so that it makes no hole.
    pub fn remove_from_ends(&mut self, var: Var, low: &Int, high: &Int) -> Step {
        let (min, max) = self.bounds(var);
        if *low <= min || max <= *high { self.remove_between(var, low, high) } else { Ok(()) }
    }

    /// Keeps those values of a compact domain that have a bit in what `allowed` gives for each
    /// [window](Store::window).
    #[inline]
    pub fn keep_bits(&mut self, var: Var, allowed: impl Fn(&Store, i64) -> u64) -> Step {
        let (min, max) = self.range(var);
        if self.slot(var).is_thin() {
            return self.keep_thin(var, allowed(self, min));
        }
        let (mut low, mut high, mut start, mut has_lost) = (FAR, -FAR, min, false);
        while start <= max {
            let own = self.window(var, start);
            let kept = own & allowed(self, start);
            let mut lost = own & !kept;
            // What lies beyond the new bounds needs no hole.
            if low == FAR {
                lost &= u64::MAX.unbounded_shl(kept.trailing_zeros());
            }
            if max - start < 64 {
                lost &= u64::MAX.unbounded_shr(kept.leading_zeros());
            }
            if kept != 0 {
                low = low.min(start + i64::from(kept.trailing_zeros()));
                high = start + 63 - i64::from(kept.leading_zeros());
            }
            if lost != 0 {
                has_lost = true;
                self.clear_window(var, start, lost);
            }
            start += 64;
        }
        if low > high {
            return Err(Stop::Failed);
        } else if (low, high) != (min, max) {
            self.move_bounds(var, low, high, self.slot(var).holes);
        } else if has_lost {
            self.announce(var, Event::Change);
        }
        Ok(())
    }

    /// Clears `start + n` for each bit `n`, and wakes nothing.
    fn clear_window(&mut self, var: Var, start: i64, lost: u64) {
        let (origin, lost) = (self.bit_set(var), u128::from(lost) << (start & 63));
        for (value, cleared) in [(start, lost as u64), (start + 64, (lost >> 64) as u64)] {
            if cleared != 0 {
                let at = word_index(origin, value);
                self.trail.push(Undo::Word { at: at as u32, bits: self.words[at] });
                self.words[at] &= !cleared;
            }
        }
    }

    /// Keeps the values that are in `allowed`.
    pub fn restrict(&mut self, var: Var, allowed: &Domain) -> Step {
        if self.is_compact(var) {
            let (min, max) = allowed.bounds().ok_or(Stop::Failed)?;
            self.keep_between(var, min, max)?;
            return allowed.intervals().windows(2).try_for_each(|around| {
                self.remove_between(var, &around[0].1.next(), &around[1].0.previous())
            });
        }
        let old = self.domain(var);
        let new = old.intersection(allowed);
        let (min, max) = new.bounds().ok_or(Stop::Failed)?;
        if new != old {
            let (min, max) = (min.clone(), max.clone());
            let holes = self.holes_for(var, new, &min, &max);
            self.replace(var, &min, &max, holes);
        }
        Ok(())
    }

    /// Stores a new domain for `var` in the cheapest form that holds it.
    fn holes_for(&mut self, var: Var, domain: Domain, min: &Int, max: &Int) -> Holes {
        if domain.intervals().len() == 1 && fits_slot(min, max) {
            return Holes::None;
        }
        let (min, max) = enclosure(min, max);
        if max.saturating_sub(min) < BIT_SET_SPAN {
            let origin = self.push_words(min, max, 0);
            for (low, high) in domain.intervals() {
                let (low, high) = enclosure(low, high);
                for value in low..=high {
                    self.words[word_index(origin, value)] |= 1 << (value & 63);
                }
            }
            return Holes::Bits(origin);
        }
        match self.slot(var).holes {
            Holes::Listed(at) if at as usize >= self.fresh_lists => {
                self.intervals += domain.intervals().len();
                let replaced = std::mem::replace(&mut self.lists[at as usize], domain);
                self.intervals -= replaced.intervals().len();
                Holes::Listed(at)
            }
            _ => self.push_list(domain),
        }
    }

    fn replace(&mut self, var: Var, low: &Int, high: &Int, holes: Holes) {
        let (min, max) = enclosure(low, high);
        self.set_wide(var, min, max, holes);
        let cost = if fits_slot(low, high) { 1 } else { BIG_CREEP };
        if low.is_finite() && high.is_finite() || self.may_creep(var, cost) {
            self.announce(var, if low == high { Event::Fixed } else { Event::Bounds });
        }
    }

    /// Counts a change to an infinite domain, and tells whether it may wake propagators.
    fn may_creep(&mut self, var: Var, cost: u32) -> bool {
        let notes = &mut self.notes[var.index()];
        if notes.creep.0 != self.era {
            notes.creep = (self.era, 0);
            let others = if self.creepers.0 == self.era { self.creepers.1 } else { 0 };
            self.creepers = (self.era, others.saturating_add(1));
            if notes.creeping_eras <= CHAIN_LIMIT {
                notes.creeping_eras += 1;
                self.trail.push(Undo::Crept(var));
            }
        }
        notes.creep.1 = notes.creep.1.saturating_add(cost);
        notes.creep.1 <= CREEP_LIMIT && notes.creeping_eras.min(self.creepers.1) <= CHAIN_LIMIT
    }

    /// Narrows `x` to the values of `y + offset`, or of `offset - y` if `is_reversed`.
    fn copy_domain(&mut self, x: Var, y: Var, is_reversed: bool, offset: &Int) -> Step {
        let small_offset = offset.small().filter(|offset| offset.unsigned_abs() < 1 << 62);
        match small_offset.filter(|_| self.is_small(y)) {
            Some(offset) if !self.has_holes(y) => match (is_reversed, self.range(y)) {
                (true, (min, max)) => self.keep_range(x, offset - max, offset - min),
                (false, (min, max)) => self.keep_range(x, min + offset, max + offset),
            },
            Some(offset) if self.is_compact(x) && self.is_compact(y) => {
                self.keep_bits(x, |store, start| match is_reversed {
                    true => store.window(y, offset - start - 63).reverse_bits(),
                    false => store.window(y, start - offset),
                })
            }
            _ => {
                let image = if is_reversed { self.domain(y).negated() } else { self.domain(y) };
                self.restrict(x, &image.shifted(offset))
            }
        }
    }

    /// Narrows two variables to the values for which `x = y + offset`, or `x = offset - y` if
    /// `is_reversed`.
    #[inline(never)]
    pub fn mirror(&mut self, x: Var, y: Var, is_reversed: bool, offset: &Int) -> Step {
        self.copy_domain(x, y, is_reversed, offset)?;
        self.copy_domain(y, x, is_reversed, &if is_reversed { offset.clone() } else { -offset })
    }

    /// Gives two variables the same domain, and asks for them to be merged.
    pub fn equate(&mut self, x: Var, y: Var) -> Step {
        if x != y {
            self.mirror_small(x, y, false, 0)?;
            self.equal.push((x, y));
        }
        Ok(())
    }
}

/// Whether each bound is small or infinite on its own side.
fn fits_slot(min: &Int, max: &Int) -> bool {
    let is_small = |bound: &Int| bound.small().is_some_and(|v| (-SMALL..=SMALL).contains(&v));
    (is_small(min) || *min == Int::Inf) && (is_small(max) || *max == Int::Sup)
}
