//! Numbered copies of terms, which can be looked up by variant.

use crate::term::{Cell, Numbering, ShortHash};

/// So many copies are searched one by one. Most tables never get more.
const FEW: usize = 4;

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
    numbers: Numbering,
}

impl Variants {
    pub fn find(&self, copy: &[Cell]) -> Option<usize> {
        let is_copy = |at: usize| self.copies.get(at) == copy;
        if self.copies.len() <= FEW {
            return (0..self.copies.len()).find(|&at| is_copy(at));
        }
        self.numbers.find(ShortHash::of(copy), |at| is_copy(at as usize)).map(|at| at as usize)
    }

    /// The copy's number, and whether it is new.
    pub fn insert(&mut self, copy: &[Cell]) -> (usize, bool) {
        let (count, copies) = (self.copies.len(), &mut self.copies);
        if count < FEW {
            if let Some(number) = (0..count).find(|&at| copies.get(at) == copy) {
                return (number, false);
            }
        } else {
            for at in self.numbers.len()..count {
                self.numbers.add(ShortHash::of(copies.get(at)), at as u32);
            }
            let hash = ShortHash::of(copy);
            if let Some(number) = self.numbers.find(hash, |at| copies.get(at as usize) == copy) {
                return (number as usize, false);
            }
            self.numbers.add(hash, count as u32);
        }
        copies.push(copy);
        (count, true)
    }
}
