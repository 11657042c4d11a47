//! Narrowing a thin domain, whose values are the bits of one word.
//!
//! A search spends most of its time here, on values that the processor cannot predict. So these
//! functions work out what changes with shifts and masks, and branch only on whether anything does.

use std::hint::select_unpredictable;

use super::{OldSlot, Slot, Store, Var};
use crate::solver::agenda::{Event, Exclusion};
use crate::solver::{Int, Step, require};

/// The same set of values, in a word whose first bit stands for a value `distance` less.
#[inline(always)]
pub fn moved(bits: u64, distance: i64) -> u64 {
    let shifted = select_unpredictable(
        distance < 0,
        bits.wrapping_shr(distance.wrapping_neg() as u32),
        bits.wrapping_shl(distance as u32),
    );
    select_unpredictable((distance.wrapping_add(63) as u64) < 127, shifted, 0)
}

/// The positions of the bits that are set.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros().into());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Slot {
    /// Exact for a thin domain. For any other, whether the value is within the bounds.
    #[inline(always)]
    pub(super) fn may_hold(&self, value: i64) -> bool {
        let distance = value.wrapping_sub(self.min) as u64;
        self.bits.wrapping_shr(distance as u32) & u64::from(distance <= self.span()) != 0
    }
}

impl Store {
    /// 1 if a variable has this value. It is seldom 1 for one that is thin and lacks it.
    #[inline(always)]
    pub fn might_hold(&self, var: Var, value: i64) -> u64 {
        let slot = self.slot(var);
        slot.bits.wrapping_shr(value.wrapping_sub(slot.min) as u32) & 1
    }

    /// Gives a thin domain fewer values: `start + n` for each bit `n`.
    #[inline(never)]
    pub(super) fn set_bits(&mut self, var: Var, start: i64, bits: u64) -> Step {
        require(bits != 0)?;
        if !self.has_room() {
            return self.with_room(move |store| store.set_bits(var, start, bits));
        }
        let (first, last) = (bits.trailing_zeros(), bits.ilog2());
        let slot = &mut self.slots[var.index()];
        self.old_slots.push(OldSlot { slot: *slot, index: var.index() });
        let is_hole = slot.span() == u64::from(last - first);
        (slot.min, slot.max) = (start + i64::from(first), start + i64::from(last));
        slot.bits = bits >> first;
        match first == last {
            true => self.announce(var, Event::Fixed),
            false => {
                self.announce(var, select_unpredictable(is_hole, Event::Change, Event::Bounds))
            }
        }
        Ok(())
    }

    /// Keeps the values of a thin domain that have a bit in `allowed`, counting from its least.
    #[inline(always)]
    pub(super) fn keep_thin(&mut self, var: Var, allowed: u64) -> Step {
        let Slot { min, bits, .. } = *self.slot(var);
        if bits & !allowed == 0 { Ok(()) } else { self.set_bits(var, min, bits & allowed) }
    }

    /// Gives a variable whose domain is within 0..1 its value.
    #[inline(always)]
    pub fn decide(&mut self, var: Var, truth: bool) -> Step {
        match self.truth(var) {
            Some(known) => require(known == truth),
            None => {
                self.fix_thin(var, truth.into());
                Ok(())
            }
        }
    }

    /// Gives a thin domain one of its several values.
    #[inline(never)]
    pub fn fix_thin(&mut self, var: Var, value: i64) {
        if !self.has_room() {
            return self.with_room(move |store| store.fix_thin(var, value));
        }
        let slot = &mut self.slots[var.index()];
        debug_assert!(slot.is_thin() && slot.may_hold(value));
        self.old_slots.push(OldSlot { slot: *slot, index: var.index() });
        (slot.min, slot.max, slot.bits) = (value, value, 1);
        self.announce(var, Event::Fixed);
    }

    /// Removes what a disequality forbids, once its watched variable has this small value.
    #[inline(always)]
    pub(in crate::solver) fn exclude(&mut self, exclusion: &Exclusion, value: i64) -> Step {
        let Exclusion { other, offsets, least } = *exclusion;
        let slot = self.slot(other);
        let distance = (value + least).wrapping_sub(slot.min);
        // Turning is quicker than moving, and only brings in bits that moving would not.
        if slot.bits & u64::from(offsets).rotate_left(distance as u32) == 0 {
            return Ok(());
        } else if slot.is_thin() {
            return self.keep_thin(other, !moved(offsets.into(), distance));
        }
        ones(offsets.into()).try_for_each(|offset| self.remove(other, value + least + offset))
    }

    /// Like [`Store::mirror`], for an offset that is small, or nearly so.
    #[inline(always)]
    pub fn mirror_small(&mut self, x: Var, y: Var, is_reversed: bool, offset: i64) -> Step {
        let (own, other) = (*self.slot(x), *self.slot(y));
        if (own.span() | other.span()) >= 64 {
            return self.mirror_wide(x, y, is_reversed, offset);
        }
        // The values that `y` allows `x`, from `start` on.
        let turned = |bits: u64| bits.reverse_bits() >> (63 - other.span());
        let (start, image) = match is_reversed {
            true => (offset - other.max, turned(other.bits)),
            false => (other.min + offset, other.bits),
        };
        let common = image & moved(own.bits, own.min - start);
        if common != image {
            self.set_bits(y, other.min, if is_reversed { turned(common) } else { common })?;
        }
        self.keep_thin(x, moved(common, start - own.min))
    }

    #[inline(never)]
    fn mirror_wide(&mut self, x: Var, y: Var, is_reversed: bool, offset: i64) -> Step {
        if [x, y].into_iter().any(|var| self.has_holes(var) || !self.is_small(var)) {
            return self.mirror(x, y, is_reversed, &Int::Small(offset));
        }
        for (to, from, sign) in [(x, y, 1), (y, x, -1)] {
            match (is_reversed, self.range(from)) {
                (true, (min, max)) => self.keep_range(to, offset - max, offset - min)?,
                (false, (min, max)) => {
                    self.keep_range(to, min + sign * offset, max + sign * offset)?
                }
            }
        }
        Ok(())
    }

    /// Like [`Store::can_meet`], for an offset that is small, or nearly so.
    #[inline(always)]
    pub fn can_meet_small(&self, x: Var, y: Var, offset: i64) -> bool {
        let (own, other) = (self.slot(x), self.slot(y));
        if (own.span() | other.span()) < 64 {
            return own.bits & moved(other.bits, other.min + offset - own.min) != 0;
        }
        self.can_meet(x, y, &Int::Small(offset))
    }

    /// The first of some variables that has just two values, if all before it are thin.
    #[inline]
    pub fn first_with_two_values(&self, vars: &[Var]) -> Option<Var> {
        let first = vars.iter().copied().find(|&var| {
            // The least value has the first bit, so one more makes a power of two.
            let others = self.slot(var).bits - 1;
            (others ^ others.wrapping_sub(1) > others.wrapping_sub(1)) | (others == u64::MAX - 1)
        });
        first.filter(|&var| self.slot(var).bits != u64::MAX)
    }
}
