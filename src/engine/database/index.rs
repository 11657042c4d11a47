//! Hash tables over a predicate's clauses, each built when a call first has a use for it.
//!
//! A call tries its bound arguments one at a time, by their outermost part. If calls keep finding
//! many clauses that way, as with `visited(state(1, 2, 3))`, one of them is taken as a pattern.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::basis::Basis;
use super::clauses::{ClauseList, StoredClause};
use crate::compile::Key;
use crate::term::{Cell, Terms};

/// Looking through this many clauses is as quick as another lookup.
const FEW: usize = 8;

/// Only the first arguments are indexed.
const MAX_POSITIONS: usize = 16;

/// Each index makes adding a clause slower.
const MAX_INDEXES: usize = 24;

/// How many clauses a pattern is chosen by.
const SAMPLE: usize = 16;

/// Most keys have one clause, which then needs no list.
enum Bucket {
    One(Rc<StoredClause>),
    Many(Box<ClauseList>),
}

struct Index {
    basis: Basis,
    buckets: FxHashMap<Key, Bucket>,
    /// The clauses that have no key, and so may match any call.
    general: ClauseList,
}

impl Index {
    fn of(all: &ClauseList, basis: Basis) -> Index {
        let mut index =
            Index { basis, buckets: FxHashMap::default(), general: ClauseList::default() };
        all.present().for_each(|clause| index.add(clause));
        index
    }

    fn add(&mut self, clause: &Rc<StoredClause>) {
        let Some(key) = self.basis.key_of_clause(clause) else {
            return self.general.add(clause.clone());
        };
        match self.buckets.entry(key) {
            Entry::Vacant(place) => _ = place.insert(Bucket::One(clause.clone())),
            Entry::Occupied(mut place) => match place.get_mut() {
                Bucket::Many(list) => list.add(clause.clone()),
                Bucket::One(first) => {
                    let mut list = Box::<ClauseList>::default();
                    list.add(first.clone());
                    list.add(clause.clone());
                    place.insert(Bucket::Many(list));
                }
            },
        }
    }

    fn remove(&mut self, clause: &StoredClause) {
        let Some(key) = self.basis.key_of_clause(clause) else {
            return self.general.remove(clause);
        };
        let Entry::Occupied(mut place) = self.buckets.entry(key) else { return };
        if let Bucket::Many(list) = place.get_mut() {
            list.remove(clause);
            if list.len() > 0 {
                return;
            }
        }
        place.remove();
    }

    #[inline(always)]
    fn candidates(&self, key: Key) -> Candidates<'_> {
        Candidates { keyed: self.buckets.get(&key), general: &self.general }
    }
}

/// The clauses that an index cannot rule out.
pub struct Candidates<'a> {
    keyed: Option<&'a Bucket>,
    general: &'a ClauseList,
}

impl<'a> Candidates<'a> {
    fn count(&self) -> usize {
        self.general.len()
            + match self.keyed {
                Some(Bucket::Many(list)) => list.len(),
                one => usize::from(one.is_some()),
            }
    }

    /// The first two from order number `order` on that pass a test.
    #[inline(always)]
    pub fn first_two(
        self,
        order: i64,
        test: impl Fn(&StoredClause) -> bool,
    ) -> [Option<&'a Rc<StoredClause>>; 2] {
        let list = match self.keyed {
            None => self.general,
            Some(Bucket::One(clause)) if self.general.len() == 0 => {
                return [Some(clause).filter(|it| it.order >= order && test(it)), None];
            }
            Some(Bucket::Many(list)) if self.general.len() == 0 => list,
            Some(_) => {
                let mut passed = self.from(order).filter(|clause| test(clause));
                return [passed.next(), passed.next()];
            }
        };
        list.first_two(order, test)
    }

    /// Both lists merged, from order number `order` on.
    fn from(self, order: i64) -> impl Iterator<Item = &'a Rc<StoredClause>> {
        let mut general_at = self.general.position(order);
        let mut keyed_at = match self.keyed {
            Some(Bucket::Many(list)) => list.position(order),
            Some(Bucket::One(clause)) => usize::from(clause.order < order),
            None => 0,
        };
        std::iter::from_fn(move || {
            let keyed = match self.keyed {
                Some(Bucket::Many(list)) => list.get(keyed_at),
                Some(Bucket::One(clause)) if keyed_at == 0 => Some(clause),
                _ => None,
            };
            let general = self.general.get(general_at);
            if keyed.is_some_and(|keyed| general.is_none_or(|general| keyed.order < general.order))
            {
                keyed_at += 1;
                return keyed;
            }
            general_at += 1;
            general
        })
    }
}

#[derive(Default)]
pub struct Indexes {
    /// The one that last narrowed a call to a few clauses comes first.
    all: Vec<Index>,
    /// A bit for each argument whose outermost part has an index.
    outer: u32,
    /// How many patterns have been tried, and how many clauses calls have been left with since.
    tries: u32,
    left_over: usize,
}

impl Indexes {
    pub fn add(&mut self, clause: &Rc<StoredClause>) {
        self.all.iter_mut().for_each(|index| index.add(clause));
    }

    pub fn remove(&mut self, clause: &StoredClause) {
        self.all.iter_mut().for_each(|index| index.remove(clause));
    }

    /// The clauses of `all` that could match `args`, if no choice of an index is needed. Most
    /// predicates are always called in one way, which their first index serves.
    #[inline(always)]
    pub fn few<'a>(
        &'a self,
        all: &'a ClauseList,
        heap: &Terms,
        args: &[Cell],
        is_resumed: bool,
    ) -> Option<Candidates<'a>> {
        if all.len() <= FEW {
            return Some(Candidates { keyed: None, general: all });
        }
        let index = self.all.first()?;
        let found = index.candidates(index.basis.key(heap, args)?);
        (found.count() <= FEW || is_resumed && self.all.len() == 1).then_some(found)
    }

    /// The fewest clauses of `all` that include every one that could match `args`.
    #[inline(never)]
    pub fn fewest<'a>(
        &'a mut self,
        all: &'a ClauseList,
        heap: &Terms,
        args: &[Cell],
    ) -> Candidates<'a> {
        match self.best(all, heap, args) {
            Some((at, key)) => self.all[at].candidates(key),
            None => Candidates { keyed: None, general: all },
        }
    }

    fn best(&mut self, all: &ClauseList, heap: &Terms, args: &[Cell]) -> Option<(usize, Key)> {
        let (mut best, mut fewest) = (None, all.len());
        for at in 0.. {
            if at == self.all.len() && !self.add_outer(all, heap, args) {
                break;
            }
            let Some(key) = self.all[at].basis.key(heap, args) else { continue };
            let count = self.all[at].candidates(key).count();
            if count <= FEW {
                self.all.swap(0, at);
                return Some((0, key));
            } else if count < fewest {
                (best, fewest) = (Some((at, key)), count);
            }
        }
        // Building an index is a pass over all clauses, so each try waits longer than the last.
        self.left_over = self.left_over.saturating_add(fewest);
        if self.left_over >> (2 * self.tries).min(30) < all.len() || self.all.len() >= MAX_INDEXES {
            return best;
        }
        let unindexed = Candidates { keyed: None, general: all };
        let left = best.map_or(unindexed, |(at, key)| self.all[at].candidates(key));
        let sample = left.from(i64::MIN).step_by(fewest.div_ceil(SAMPLE)).map(|it| &**it);
        let reach = 128 << (2 * self.tries).min(8);
        let basis = Basis::pattern(heap, args, &Vec::from_iter(sample), reach);
        (self.tries, self.left_over) = (self.tries + 1, 0);
        let (key, index) = (basis.key(heap, args), Index::of(all, basis));
        let Some(key) = key.filter(|&key| index.candidates(key).count() <= fewest / 2) else {
            return best;
        };
        self.all.push(index);
        Some((self.all.len() - 1, key))
    }

    /// Indexes the first bound argument that has no index yet, if there is one.
    fn add_outer(&mut self, all: &ClauseList, heap: &Terms, args: &[Cell]) -> bool {
        let is_new = |&at: &usize| self.outer >> at & 1 == 0 && !heap.resolve(args[at]).is_var();
        let Some(position) = (0..args.len().min(MAX_POSITIONS)).find(is_new) else { return false };
        self.outer |= 1 << position;
        self.all.push(Index::of(all, Basis::Outer(position)));
        true
    }
}
