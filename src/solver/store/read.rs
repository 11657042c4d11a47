//! Questions about a variable's domain.

use super::thin::moved;
use super::{BIT_SET_SPAN, FAR, Holes, Slot, Store, Var, word_index};
use crate::solver::{Domain, Int};

impl Store {
    #[inline]
    pub(super) fn slot(&self, var: Var) -> &Slot {
        &self.slots[var.index()]
    }

    /// Bounds that enclose the domain, and are exact if it [is small](Store::is_small).
    #[inline]
    pub fn range(&self, var: Var) -> (i64, i64) {
        let slot = self.slot(var);
        (slot.min, slot.max)
    }

    #[inline]
    pub fn is_small(&self, var: Var) -> bool {
        let (min, max) = self.range(var);
        min != -FAR && max != FAR
    }

    /// Whether the domain is small and could be held in a bit set.
    #[inline]
    pub fn is_compact(&self, var: Var) -> bool {
        let (min, max) = self.range(var);
        max.saturating_sub(min) < BIT_SET_SPAN
    }

    #[inline]
    pub fn has_holes(&self, var: Var) -> bool {
        let slot = self.slot(var);
        slot.holes != Holes::None || slot.bits & slot.bits.wrapping_add(1) != 0
    }

    fn listed(&self, var: Var) -> Option<&Domain> {
        match self.slot(var).holes {
            Holes::Listed(at) => Some(&self.lists[at as usize]),
            _ => None,
        }
    }

    #[inline]
    pub fn bounds(&self, var: Var) -> (Int, Int) {
        let (min, max) = self.range(var);
        if self.is_small(var) { (Int::Small(min), Int::Small(max)) } else { self.far_bounds(var) }
    }

    fn far_bounds(&self, var: Var) -> (Int, Int) {
        let exact = |bound| match bound {
            FAR => Int::Sup,
            _ if bound == -FAR => Int::Inf,
            _ => Int::Small(bound),
        };
        match self.listed(var).and_then(Domain::bounds) {
            Some((min, max)) => (min.clone(), max.clone()),
            None => (exact(self.slot(var).min), exact(self.slot(var).max)),
        }
    }

    #[inline]
    pub fn min(&self, var: Var) -> Int {
        self.bounds(var).0
    }

    #[inline]
    pub fn max(&self, var: Var) -> Int {
        self.bounds(var).1
    }

    pub fn is_finite(&self, var: Var) -> bool {
        let (min, max) = self.bounds(var);
        min.is_finite() && max.is_finite()
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        let slot = self.slot(var);
        slot.min == slot.max || (matches!(slot.holes, Holes::Listed(_)) && self.is_fixed_far(var))
    }

    /// The same for a small domain.
    #[inline]
    pub fn is_single(&self, var: Var) -> bool {
        self.slot(var).bits == 1
    }

    #[cold]
    fn is_fixed_far(&self, var: Var) -> bool {
        self.listed(var).and_then(Domain::bounds).is_some_and(|(min, max)| min == max)
    }

    #[inline]
    pub fn value(&self, var: Var) -> Option<Int> {
        self.is_fixed(var).then(|| self.min(var))
    }

    /// The value of a variable whose domain is within 0..1.
    #[inline]
    pub fn truth(&self, var: Var) -> Option<bool> {
        let (min, max) = self.range(var);
        (min == max).then_some(min == 1)
    }

    #[inline(always)]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        let slot = self.slot(var);
        slot.may_hold(value.max(-FAR))
            && (slot.holes == Holes::None || !self.is_hole(slot.holes, value))
    }

    /// For a value within the bounds.
    #[inline(never)]
    fn is_hole(&self, holes: Holes, value: i64) -> bool {
        match holes {
            Holes::None => false,
            Holes::Bits(origin) => self.words[word_index(origin, value)] >> (value & 63) & 1 == 0,
            Holes::Listed(at) => !self.lists[at as usize].contains(&Int::Small(value)),
        }
    }

    pub fn contains_int(&self, var: Var, value: &Int) -> bool {
        match value.small() {
            Some(value) => self.contains(var, value),
            None => self.domain(var).contains(value),
        }
    }

    /// A bit for each of the 64 values from `start` on that a compact domain holds.
    /// `start` is small, or nearly so.
    #[inline]
    pub fn window(&self, var: Var, start: i64) -> u64 {
        let slot = self.slot(var);
        if slot.is_thin() {
            moved(slot.bits, slot.min - start)
        } else {
            self.window_of(slot, start)
        }
    }

    /// The same for a slot whose own bits are not to be used.
    pub(super) fn window_of(&self, slot: &Slot, start: i64) -> u64 {
        let (low, high) = (slot.min.max(start), slot.max.min(start + 63));
        if low > high {
            return 0;
        }
        let mut bits = u64::MAX >> (63 - (high - low));
        if let Holes::Bits(origin) = slot.holes {
            let words = [low, high].map(|value| u128::from(self.words[word_index(origin, value)]));
            bits &= ((words[0] | words[1] << 64) >> (low & 63)) as u64;
        }
        bits << (low - start)
    }

    /// The values of a small domain, in rising order.
    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        let (min, max) = self.range(var);
        let after = move |&value: &i64| (value < max).then(|| self.first_from(var, value + 1));
        std::iter::successors(Some(min), after)
    }

    /// The least value from `start` on, which must lie within the bounds of a small domain.
    fn first_from(&self, var: Var, start: i64) -> i64 {
        let slot = self.slot(var);
        match slot.holes {
            _ if slot.is_thin() => {
                start + i64::from((slot.bits >> (start - slot.min)).trailing_zeros())
            }
            Holes::None => start,
            Holes::Bits(origin) => self.first_bit(origin, start),
            Holes::Listed(at) => {
                let intervals = self.lists[at as usize].intervals();
                let next = intervals.partition_point(|(_, high)| *high < Int::Small(start));
                intervals[next].0.small().map_or(start, |low| low.max(start))
            }
        }
    }

    /// The least value from `start` on, which must lie within the bounds of a bit set.
    #[inline(always)]
    pub(super) fn first_bit(&self, origin: u32, mut start: i64) -> i64 {
        loop {
            let bits = self.words[word_index(origin, start)] >> (start & 63);
            if bits != 0 {
                return start + i64::from(bits.trailing_zeros());
            }
            start = (start | 63) + 1;
        }
    }

    /// The greatest value up to `end`, which must lie within the bounds of a bit set.
    #[inline(always)]
    pub(super) fn last_bit(&self, origin: u32, mut end: i64) -> i64 {
        loop {
            let bits = self.words[word_index(origin, end)] << (63 - (end & 63));
            if bits != 0 {
                return end - i64::from(bits.leading_zeros());
            }
            end = (end & !63) - 1;
        }
    }

    #[inline]
    pub fn size(&self, var: Var) -> Int {
        let slot = self.slot(var);
        if slot.is_thin() {
            Int::Small(slot.bits.count_ones().into())
        } else {
            self.size_of_wide(var)
        }
    }

    fn size_of_wide(&self, var: Var) -> Int {
        let (min, max) = self.range(var);
        let count = |start| i64::from(self.window(var, start).count_ones());
        match self.slot(var).holes {
            Holes::None if self.is_small(var) => Int::Small(max - min + 1),
            Holes::None => Int::Sup,
            Holes::Bits(_) => Int::Small((min..=max).step_by(64).map(count).sum()),
            Holes::Listed(at) => self.lists[at as usize].size(),
        }
    }

    pub fn domain(&self, var: Var) -> Domain {
        let (min, max) = self.bounds(var);
        match self.slot(var).holes {
            Holes::Listed(at) => self.lists[at as usize].clone(),
            _ if self.has_holes(var) => self.runs(var).collect(),
            _ => Domain::interval(min, max),
        }
    }

    /// The intervals of a compact domain, some of them split in two.
    fn runs(&self, var: Var) -> impl Iterator<Item = (Int, Int)> {
        let (mut start, max) = self.range(var);
        std::iter::from_fn(move || {
            let low = (start <= max).then(|| self.first_from(var, start))?;
            start = low + i64::from(self.window(var, low).trailing_ones());
            Some((Int::Small(low), Int::Small(start - 1)))
        })
    }

    /// Whether `x` can equal `y + offset`.
    pub fn can_meet(&self, x: Var, y: Var, offset: &Int) -> bool {
        if self.is_compact(x)
            && self.is_compact(y)
            && let Some(offset) = offset.small().filter(|offset| offset.unsigned_abs() < 1 << 62)
        {
            let (min, max) = self.range(x);
            let meets = |start| self.window(x, start) & self.window(y, start - offset) != 0;
            return (min..=max).step_by(64).any(meets);
        }
        !self.domain(x).intersection(&self.domain(y).shifted(offset)).is_empty()
    }
}
