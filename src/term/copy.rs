//! `copy_term/2`: a copy on the heap that has new variables and shares the parts that have none.
//!
//! Sharing keeps a lambda that mentions a large term cheap to call, and lets `setarg/3` on such
//! a term be seen outside the lambda.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Attributes, Cell, Heap, Tag};

/// A compound whose arguments are being copied.
struct Open {
    original: Cell,
    slots: Range<usize>,
    /// Where the copies of its arguments start in the list of results.
    first_result: usize,
}

impl Heap {
    pub fn copy(&mut self, term: Cell, attributes: Attributes) -> Cell {
        let top = self.top();
        self.copy_tree(term, attributes).unwrap_or_else(|| {
            self.truncate(top);
            self.duplicate(term, attributes)
        })
    }

    /// Gives up on attributes, and on a term that goes over its own parts again and again.
    fn copy_tree(&mut self, term: Cell, attributes: Attributes) -> Option<Cell> {
        let mut allowance = self.top();
        let mut renamed = FxHashMap::default();
        let mut path: Vec<Open> = Vec::new();
        let mut results = Vec::new();
        let mut cell = self.resolve(term);
        loop {
            match cell.tag() {
                Tag::Attributed if attributes == Attributes::Keep => return None,
                Tag::Ref | Tag::Attributed => {
                    results.push(*renamed.entry(cell).or_insert_with(|| self.new_var()))
                }
                Tag::Struct | Tag::Pair => {
                    let slots = self.compound_at(cell).slots();
                    allowance = allowance.checked_sub(slots.len())?;
                    path.push(Open { original: cell, slots, first_result: results.len() });
                }
                _ => results.push(cell),
            }
            cell = loop {
                let Some(open) = path.last_mut() else { return results.pop() };
                if let Some(slot) = open.slots.next() {
                    break self.at(slot);
                }
                let (compound, args) =
                    (self.compound_at(open.original), &results[open.first_result..]);
                let is_same = self.args(compound).eq(args.iter().copied());
                let copy = if is_same { open.original } else { self.compound(compound.name, args) };
                results.truncate(open.first_result);
                results.push(copy);
                path.pop();
            };
        }
    }
}
