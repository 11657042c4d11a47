//! A hash table of numbers, for things that are stored elsewhere under those numbers.
//!
//! It keeps each thing's hash, so that growing the table does not have to visit the things.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Numbering(HashTable<(ShortHash, u32)>);

#[derive(Clone, Copy, PartialEq)]
pub struct ShortHash(u32);

impl ShortHash {
    #[inline]
    pub fn of(thing: impl Hash) -> ShortHash {
        let hash = FxBuildHasher.hash_one(thing);
        ShortHash((hash ^ hash >> 32) as u32)
    }

    /// The table looks at both ends of a hash.
    #[inline]
    fn widened(self) -> u64 {
        u64::from(self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Numbering {
    pub fn with_capacity(capacity: usize) -> Numbering {
        Numbering(HashTable::with_capacity(capacity))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn find(&self, hash: ShortHash, is_it: impl Fn(u32) -> bool) -> Option<u32> {
        let found = self.0.find(hash.widened(), |&(own, number)| own == hash && is_it(number));
        found.map(|&(_, number)| number)
    }

    /// Adds the number of a thing that has none yet.
    #[inline]
    pub fn add(&mut self, hash: ShortHash, number: u32) {
        self.0.insert_unique(hash.widened(), (hash, number), |(hash, _)| hash.widened());
    }

    pub fn retain(&mut self, keeps: impl Fn(u32) -> bool) {
        self.0.retain(|&mut (_, number)| keeps(number));
    }
}
