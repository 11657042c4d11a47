//! Marking the heap cells that are in use, and sliding them down over the rest.
//!
//! Sliding keeps their order, so each choice point still has all newer cells above it, and variables
//! keep their ages. A cell's new index is simply the number of marked cells below it.

use crate::term::{Cell, Tag};

/// One bit for each word of a heap or a stack.
pub struct Marks(Vec<u64>);

impl Marks {
    pub fn new(words: usize) -> Marks {
        Marks(vec![0; words / 64 + 1])
    }

    /// Marks for a heap, with the first `old` cells marked already.
    pub fn with_old(words: usize, old: usize) -> Marks {
        let mut marks = Marks::new(words);
        marks.0[..old / 64].fill(u64::MAX);
        marks.0[old / 64] = (1 << (old % 64)) - 1;
        marks
    }

    #[inline]
    pub fn contains(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    /// Sets a bit, and tells whether it was clear.
    #[inline]
    pub fn insert(&mut self, at: usize) -> bool {
        let was_clear = !self.contains(at);
        self.0[at / 64] |= 1 << (at % 64);
        was_clear
    }

    /// Sets `count` bits, and tells whether any was clear.
    #[inline(always)]
    fn insert_run(&mut self, at: usize, count: usize) -> bool {
        if at % 64 + count >= 64 {
            // Only a pair or a variable can have its first cell marked and not the rest.
            let is_done = count > 2 && self.contains(at);
            return !is_done && (at..at + count).fold(false, |any, at| self.insert(at) | any);
        }
        let (word, run) = (&mut self.0[at / 64], ((1 << count) - 1) << (at % 64));
        std::mem::replace(word, *word | run) & run != run
    }

    #[inline]
    pub fn for_each_from(&self, first: usize, mut visit: impl FnMut(usize)) {
        let mut wanted = u64::MAX << (first % 64);
        for (block, &bits) in self.0.iter().enumerate().skip(first / 64) {
            each_bit(bits & wanted, |bit| visit(block * 64 + bit));
            wanted = u64::MAX;
        }
    }

    /// Marks everything that `root` reaches, from `old` on. `pending` is scratch space.
    #[inline]
    pub fn mark_term(&mut self, heap: &[Cell], old: usize, root: Cell, pending: &mut Vec<Cell>) {
        let mut next = Some(root).filter(|&root| is_young(root, old));
        while let Some(cell) = next {
            let at = cell.index();
            let count = match cell.tag() {
                Tag::Ref => 1,
                Tag::Struct => 1 + heap[at].functor().arity as usize,
                Tag::Boxed => 1 + heap[at].box_cells().unwrap_or(0),
                _ => 2,
            };
            next = None;
            if self.insert_run(at, count) && cell.tag() != Tag::Boxed {
                // In reverse, so that a list's tail waits while its head is done.
                for &part in heap[at..at + count].iter().rev() {
                    if is_young(part, old) {
                        pending.extend(next.replace(part));
                    }
                }
            }
            next = next.or_else(|| pending.pop());
        }
    }
}

#[inline]
pub fn is_young(cell: Cell, old: usize) -> bool {
    cell.is_pointer() && cell.index() >= old
}

#[inline]
pub fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

/// Where the marked cells go.
pub struct Renumbering {
    pub marks: Marks,
    /// For each 64 cells, how many marked ones come before them.
    marked_before: Vec<usize>,
    /// The cells before this one are all marked, and so stay where they are.
    first_gap: usize,
}

impl Renumbering {
    pub fn new(marks: Marks) -> Renumbering {
        let running_total = |total: &mut usize, bits: &u64| {
            Some(std::mem::replace(total, *total + bits.count_ones() as usize))
        };
        let full = marks.0.iter().take_while(|&&bits| bits == u64::MAX).count();
        Renumbering {
            marked_before: marks.0.iter().scan(0, running_total).collect(),
            first_gap: 64 * full + marks.0[full].trailing_ones() as usize,
            marks,
        }
    }

    #[inline]
    pub fn index(&self, at: usize) -> usize {
        self.marked_before[at / 64]
            + (self.marks.0[at / 64] & ((1 << (at % 64)) - 1)).count_ones() as usize
    }

    #[inline]
    pub fn cell(&self, cell: Cell) -> Cell {
        if is_young(cell, self.first_gap) {
            Cell::pointer(cell.tag(), self.index(cell.index()))
        } else {
            cell
        }
    }

    pub fn slide(&self, heap: &mut Vec<Cell>, old: usize) {
        let (mut top, mut raw_cells_left) = (old, 0);
        self.marks.for_each_from(old, |at| {
            let cell = heap[at];
            if raw_cells_left > 0 {
                raw_cells_left -= 1;
                heap[top] = cell;
            } else {
                raw_cells_left = cell.box_cells().unwrap_or(0);
                heap[top] = self.cell(cell);
            }
            top += 1;
        });
        heap.truncate(top);
    }
}
