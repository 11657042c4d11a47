//! Hash tables over a predicate's clauses, each built when a call first has a use for it.
//!
//! A call tries its bound arguments one at a time, by their outermost part. If none narrows the
//! clauses to a few, as with `visited(state(1, 2, 3))`, it tries all of them together, in depth.

use std::collections::hash_map::Entry;
use std::hash::Hasher;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::clauses::{ClauseList, StoredClause};
use crate::compile::Key;
use crate::term::{Cell, Terms};

/// Looking through this many clauses is as quick as another lookup.
const FEW: usize = 8;

/// Only the first arguments are indexed.
const MAX_POSITIONS: usize = 16;

/// Each index makes adding a clause slower.
const MAX_INDEXES: usize = 24;

/// How many parts of an argument a deep key covers.
const DEEP_PARTS: usize = 64;

/// What an index's keys are made from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Basis {
    /// The outermost part of one argument.
    Outer(usize),
    /// The first parts of each argument that has a bit here.
    Deep(u32),
}

impl Basis {
    /// `None` if there is a variable in the way.
    #[inline(always)]
    fn key(self, terms: &Terms, args: &[Cell]) -> Option<Key> {
        match self {
            Basis::Outer(position) => Key::of(terms, terms.resolve(args[position])),
            Basis::Deep(positions) => deep_key(positions, terms, args),
        }
    }

    fn key_of_clause(self, stored: &StoredClause) -> Option<Key> {
        self.key(&stored.clause.term, &stored.clause.term.cells()[stored.arg_slots()])
    }
}

fn deep_key(positions: u32, terms: &Terms, args: &[Cell]) -> Option<Key> {
    let mut hasher = FxHasher::default();
    for (_, &arg) in
        args.iter().take(MAX_POSITIONS).enumerate().filter(|(at, _)| positions >> at & 1 == 1)
    {
        hash_parts(terms, arg, &mut hasher, &mut DEEP_PARTS.clone())?;
    }
    Some(Key::hashed(hasher.finish()))
}

/// Hashes a term's first parts, unless one is a variable. `parts_left` bounds the recursion.
fn hash_parts(
    terms: &Terms,
    term: Cell,
    hasher: &mut FxHasher,
    parts_left: &mut usize,
) -> Option<()> {
    let term = terms.resolve(term);
    hasher.write_u64(Key::of(terms, term)?.0.bits());
    *parts_left -= 1;
    for slot in terms.as_compound(term).map_or(0..0, |compound| compound.slots()) {
        if *parts_left == 0 {
            break;
        }
        hash_parts(terms, terms.cells()[slot], hasher, parts_left)?;
    }
    Some(())
}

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

    /// Both lists merged, from order number `order` on.
    #[inline]
    pub fn from(self, order: i64) -> impl Iterator<Item = &'a Rc<StoredClause>> {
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
pub struct Indexes(Vec<Index>);

impl Indexes {
    pub fn add(&mut self, clause: &Rc<StoredClause>) {
        self.0.iter_mut().for_each(|index| index.add(clause));
    }

    pub fn remove(&mut self, clause: &StoredClause) {
        self.0.iter_mut().for_each(|index| index.remove(clause));
    }

    /// The fewest clauses of `all` that include every one that could match `args`.
    #[inline]
    pub fn candidates<'a>(
        &'a mut self,
        all: &'a ClauseList,
        heap: &Terms,
        args: &[Cell],
    ) -> Candidates<'a> {
        let unindexed = Candidates { keyed: None, general: all };
        if all.len() <= FEW {
            return unindexed;
        }
        // Most predicates are always called in one way, which their first index serves.
        let usual = self.0.first().and_then(|index| index.basis.key(heap, args));
        match usual.filter(|&key| self.0[0].candidates(key).count() <= FEW) {
            Some(key) => self.0[0].candidates(key),
            None => {
                self.best(all, heap, args).map_or(unindexed, |(at, key)| self.0[at].candidates(key))
            }
        }
    }

    fn best(&mut self, all: &ClauseList, heap: &Terms, args: &[Cell]) -> Option<(usize, Key)> {
        let positions = 0..args.len().min(MAX_POSITIONS);
        let deep = std::iter::once_with(|| {
            let fixed =
                positions.clone().filter(|&at| Basis::Deep(1 << at).key(heap, args).is_some());
            let adds_something = fixed.clone().nth(1).is_some()
                || fixed.clone().any(|at| heap.resolve(args[at]).is_compound());
            adds_something.then(|| Basis::Deep(fixed.map(|at| 1 << at).sum()))
        });
        let (mut best, mut fewest) = (None, all.len());
        for basis in positions.clone().map(Basis::Outer).chain(deep.flatten()) {
            let Some(key) = basis.key(heap, args) else { continue };
            let Some(at) = self.find_or_build(all, basis) else { continue };
            let count = self.0[at].candidates(key).count();
            if count < fewest {
                (best, fewest) = (Some((at, key)), count);
            }
            if fewest <= FEW {
                break;
            }
        }
        best
    }

    fn find_or_build(&mut self, all: &ClauseList, basis: Basis) -> Option<usize> {
        let found = self.0.iter().position(|index| index.basis == basis);
        if found.is_some() || self.0.len() == MAX_INDEXES {
            return found;
        }
        let mut index =
            Index { basis, buckets: FxHashMap::default(), general: ClauseList::default() };
        all.present().for_each(|clause| index.add(clause));
        self.0.push(index);
        Some(self.0.len() - 1)
    }
}
