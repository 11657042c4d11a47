//! Numbered copies of terms, which can be looked up by variant.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::term::Cell;

/// Copies as `Heap::copy_canonically` makes them, end to end.
#[derive(Default)]
pub struct Copies {
    cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl Copies {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> &[Cell] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start..self.ends[number]]
    }

    pub fn push(&mut self, copy: &[Cell]) {
        self.cells.extend_from_slice(copy);
        self.ends.push(self.cells.len());
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// Copies that are all different.
#[derive(Default)]
pub struct Variants {
    pub copies: Copies,
    numbers: HashTable<u32>,
}

impl Variants {
    /// The copy's number, and whether it is new.
    pub fn insert(&mut self, copy: &[Cell]) -> (usize, bool) {
        let (copies, hash) = (&mut self.copies, FxBuildHasher.hash_one(copy));
        if let Some(&number) = self.numbers.find(hash, |&at| copies.get(at as usize) == copy) {
            return (number as usize, false);
        }
        let number = copies.len();
        copies.push(copy);
        let rehash = |&at: &u32| FxBuildHasher.hash_one(copies.get(at as usize));
        self.numbers.insert_unique(hash, number as u32, rehash);
        (number, true)
    }

    /// Frees the index, when nothing more will be inserted.
    pub fn seal(&mut self) {
        self.numbers = HashTable::new();
    }
}
