//! `copy_term/2`: a copy on the heap that has new variables and shares the parts that have none.
//!
//! Sharing keeps a lambda that mentions a large term cheap to call, and lets `setarg/3` on such
//! a term be seen outside the lambda.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Attributes, Cell, Heap, Revisits, Tag};

/// A compound whose arguments are being copied.
struct Open {
    original: Cell,
    slots: Range<usize>,
    /// Where the copies of its arguments start in the list of results.
    first_result: usize,
    is_ground: bool,
}

/// Kept between copies, so that a small one allocates nothing.
#[derive(Default)]
pub struct Copying {
    path: Vec<Open>,
    results: Vec<Cell>,
}

impl Heap {
    pub fn copy(&mut self, term: Cell, attributes: Attributes) -> Cell {
        let top = self.top();
        self.copy_tree(term, attributes).unwrap_or_else(|| {
            self.truncate(top);
            self.duplicate(term, attributes)
        })
    }

    /// Gives up on attributes, and on a cycle.
    fn copy_tree(&mut self, term: Cell, attributes: Attributes) -> Option<Cell> {
        let mut scratch = std::mem::take(&mut self.copying);
        let copy = self.copy_with(&mut scratch, term, attributes);
        self.remove_marks();
        if scratch.path.capacity().max(scratch.results.capacity()) <= 1024 {
            scratch.path.clear();
            scratch.results.clear();
            self.copying = scratch;
        }
        copy
    }

    fn copy_with(
        &mut self,
        Copying { path, results }: &mut Copying,
        term: Cell,
        attributes: Attributes,
    ) -> Option<Cell> {
        let (mut revisits, top) = (Revisits::within(self).allowing_two(), self.top());
        // Once the term has shown that it repeats its parts: the copy of each finished compound.
        let mut copies: Option<FxHashMap<Cell, Option<Cell>>> = None;
        let mut cell = self.resolve(term);
        loop {
            match cell.tag() {
                Tag::Attributed if attributes == Attributes::Keep => return None,
                // Until the end, each variable is bound to its copy.
                Tag::Ref | Tag::Attributed if cell.index() < top => {
                    let copy = self.new_var();
                    self.overwrite(cell.index(), copy);
                    results.push(copy);
                }
                Tag::Struct | Tag::Pair => {
                    let slots = self.compound_at(cell).slots();
                    if copies.is_none() && revisits.is_repeat(cell, slots.len(), 0) {
                        copies = Some(FxHashMap::default());
                    }
                    match copies.as_mut().map(|copies| copies.entry(cell)) {
                        Some(Entry::Occupied(known)) => results.push((*known.get())?),
                        unknown => {
                            unknown.into_iter().for_each(|place| _ = place.or_default());
                            let first_result = results.len();
                            path.push(Open {
                                original: cell,
                                slots,
                                first_result,
                                is_ground: true,
                            });
                        }
                    }
                }
                _ => results.push(cell),
            }
            cell = loop {
                let Some(open) = path.last_mut() else { return results.pop() };
                // Only a copy is newer than the start.
                if let Some(last) = results[open.first_result..].last() {
                    open.is_ground &= !last.is_pointer() || last.index() < top;
                }
                if let Some(slot) = open.slots.next() {
                    break self.at(slot);
                }
                let copy = match open.is_ground {
                    true => open.original,
                    false => {
                        let name = self.compound_at(open.original).name;
                        self.compound(name, &results[open.first_result..])
                    }
                };
                copies.iter_mut().for_each(|copies| _ = copies.insert(open.original, Some(copy)));
                results.truncate(open.first_result);
                results.push(copy);
                path.pop();
            };
        }
    }
}
