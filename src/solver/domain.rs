//! A set of integers as a list of intervals: the form that suits any domain, however large.

use super::Int;

/// Intervals in rising order, none of them empty, with a gap between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain(Vec<(Int, Int)>);

fn is_inhabited((low, high): &(Int, Int)) -> bool {
    low <= high && *low != Int::Sup && *high != Int::Inf
}

/// The union of any intervals, in any order.
impl FromIterator<(Int, Int)> for Domain {
    fn from_iter<I: IntoIterator<Item = (Int, Int)>>(intervals: I) -> Domain {
        let mut intervals: Vec<_> = intervals.into_iter().filter(is_inhabited).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|(low, high), (_, reach)| {
            let touches = *low <= reach.next();
            if touches && high > reach {
                *reach = high.clone();
            }
            touches
        });
        Domain(intervals)
    }
}

impl FromIterator<Int> for Domain {
    fn from_iter<I: IntoIterator<Item = Int>>(values: I) -> Domain {
        values.into_iter().map(|value| (value.clone(), value)).collect()
    }
}

impl Domain {
    pub fn interval(low: Int, high: Int) -> Domain {
        Domain(Vec::from_iter(Some((low, high)).filter(is_inhabited)))
    }

    pub fn intervals(&self) -> &[(Int, Int)] {
        &self.0
    }

    /// The least and the greatest value, unless the set is empty.
    pub fn bounds(&self) -> Option<(&Int, &Int)> {
        Some((&self.0.first()?.0, &self.0.last()?.1))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> Int {
        self.0.iter().fold(Int::ZERO, |size, (low, high)| &size + &(high - low).next())
    }

    pub fn contains(&self, value: &Int) -> bool {
        let at = self.0.partition_point(|(_, high)| high < value);
        self.0.get(at).is_some_and(|(low, _)| low <= value)
    }

    /// The value that has `position` values before it, in a set with a least value.
    pub fn nth(&self, mut position: Int) -> Option<Int> {
        self.0.iter().find_map(|(low, high)| {
            let value = low + &position;
            position = &value - &high.next();
            (value <= *high).then_some(value)
        })
    }

    pub fn intersection(&self, other: &Domain) -> Domain {
        let mut common = Vec::new();
        let (mut left, mut right) = (0, 0);
        while let (Some(a), Some(b)) = (self.0.get(left), other.0.get(right)) {
            let (low, high) = ((&a.0).max(&b.0), (&a.1).min(&b.1));
            if low <= high {
                common.push((low.clone(), high.clone()));
            }
            if a.1 < b.1 { left += 1 } else { right += 1 }
        }
        Domain(common)
    }

    pub fn union(&self, other: &Domain) -> Domain {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn complement(&self) -> Domain {
        let starts = [Int::Inf].into_iter().chain(self.0.iter().map(|(_, high)| high.next()));
        let ends = self.0.iter().map(|(low, _)| low.previous()).chain([Int::Sup]);
        Domain(starts.zip(ends).filter(is_inhabited).collect())
    }

    pub fn shifted(mut self, distance: &Int) -> Domain {
        for (low, high) in &mut self.0 {
            (*low, *high) = (&*low + distance, &*high + distance);
        }
        self
    }

    pub fn negated(&self) -> Domain {
        Domain(self.0.iter().rev().map(|(low, high)| (-high, -low)).collect())
    }
}
