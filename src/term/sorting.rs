//! Sorting terms in the standard order.
//!
//! Comparing two terms takes several steps and reads them both. So where the keys are alike, each is
//! first given a *rank*: one number that settles most of its comparisons.

use std::cmp::Ordering;

use super::atom::prefix_of;
use super::{Cell, Heap, Term};

#[derive(Clone, Copy)]
pub struct Order {
    pub descending: bool,
    pub keeps_duplicates: bool,
}

#[derive(Clone, Copy)]
pub struct Item {
    pub rank: u64,
    /// Resolved.
    pub key: Cell,
    pub element: Cell,
}

/// Items with equal keys keep their order.
pub fn sort_items(heap: &Heap, items: &mut Vec<Item>, order: Order) {
    let compare = |a: &Item, b: &Item| match order.descending {
        _ if a.key == b.key => Ordering::Equal,
        true => heap.compare(b.key, a.key),
        false => heap.compare(a.key, b.key),
    };
    if give_ranks(heap, items, if order.descending { u64::MAX } else { 0 }).is_some() {
        items.sort_by_key(|item| item.rank);
    } else {
        items.iter_mut().for_each(|item| item.rank = 0);
    }
    for tied in items.chunk_by_mut(|a, b| a.rank == b.rank) {
        if tied[1..].iter().any(|item| item.key != tied[0].key) {
            merge_sort(tied, compare);
        }
    }
    if !order.keeps_duplicates {
        items.dedup_by(|later, earlier| {
            later.rank == earlier.rank && compare(earlier, later).is_eq()
        });
    }
}

/// Ranks the keys if they are constants of one kind, or compounds of one name whose first arguments
/// are. The bits of `turned` are turned over in each rank.
#[inline]
fn give_ranks(heap: &Heap, items: &mut [Item], turned: u64) -> Option<()> {
    let outer = heap.as_compound(items.first()?.key).filter(|it| it.arity > 0);
    let first_part = |key: Cell| match outer {
        None => Some(key),
        Some(outer) => {
            let own = heap.as_compound(key).filter(|own| own.functor() == outer.functor())?;
            Some(heap.arg(own, 0))
        }
    };
    let sign = 1 << 63;
    let float_rank = |value: f64| match value.partial_cmp(&0.0)? {
        Ordering::Less => Some(!value.to_bits()),
        _ => Some(value.to_bits() | sign),
    };
    let first = heap.view(first_part(items[0].key)?);
    for item in items {
        let part = first_part(item.key)?;
        item.rank = turned
            ^ match first {
                Term::Int(_) => part.as_int()? as u64 ^ sign,
                Term::Atom(_) => heap.atoms.rank(part.as_atom()?),
                Term::String => prefix_of(heap.as_string(part)?),
                Term::Float(_) if let Term::Float(value) = heap.view(part) => float_rank(value)?,
                _ => return None,
            };
    }
    Some(())
}

/// A stable sort. The standard library's may panic on an order that is not total, which the
/// standard order is not for cyclic terms, or for large integers beside floats.
fn merge_sort(items: &mut [Item], compare: impl Fn(&Item, &Item) -> Ordering) {
    const RUN: usize = 6;
    for run in items.chunks_mut(RUN) {
        for end in 1..run.len() {
            let mut at = end;
            while at > 0 && compare(&run[at - 1], &run[at]).is_gt() {
                run.swap(at - 1, at);
                at -= 1;
            }
        }
    }
    let (mut width, mut left) = (RUN, Vec::new());
    while width < items.len() {
        for both in items.chunks_mut(2 * width).filter(|both| both.len() > width) {
            if compare(&both[width - 1], &both[width]).is_le() {
                continue;
            }
            left.clear();
            left.extend_from_slice(&both[..width]);
            let (mut written, mut right) = (0, width);
            for item in &left {
                while right < both.len() && compare(item, &both[right]).is_gt() {
                    both[written] = both[right];
                    (written, right) = (written + 1, right + 1);
                }
                both[written] = *item;
                written += 1;
            }
        }
        width *= 2;
    }
}
