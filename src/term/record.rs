//! Copies of terms off the heap, which backtracking leaves alone.
//!
//! A copy is laid out like a piece of heap that starts at index 0, so pasting it back is one
//! pass that adds an offset. Copying works through its own output like a queue, and leaves
//! forwarding marks in the original meanwhile, so shared and cyclic parts are copied once.

use std::ops::Deref;

use super::{Cell, Heap, Tag, Terms};

/// What a copy does with the attributes of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Keep,
    Drop,
}

/// Holds the place of an attributed variable's own cell until the copying gets there.
const ATTRIBUTED_HOME: Cell = Cell::moved_variable(usize::MAX);

/// One term, held in the first cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record(Box<[Cell]>);

impl Record {
    pub fn root(&self) -> Cell {
        self.0[0]
    }
}

impl Deref for Record {
    type Target = Terms;

    fn deref(&self) -> &Terms {
        Terms::new(&self.0)
    }
}

/// A list of copies that grows at its end: the answers of `findall/3`.
#[derive(Default)]
pub struct Bag {
    cells: Vec<Cell>,
    /// The index of the last pair's tail.
    end: usize,
}

impl Bag {
    #[inline]
    pub fn push(&mut self, heap: &mut Heap, term: Cell) {
        let pair = self.cells.len();
        if pair > 0 {
            self.cells[self.end] = Cell::pointer(Tag::Pair, pair);
        }
        self.end = pair + 1;
        self.cells.extend([term, Cell::NIL]);
        if !term.is_immediate() {
            heap.copy_out(&mut self.cells, pair, Attributes::Keep);
        }
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Puts the list on the heap, ending in `tail`.
    pub fn paste(&self, heap: &mut Heap, tail: Cell) -> Cell {
        if self.cells.is_empty() {
            return tail;
        }
        let start = heap.paste_cells(&self.cells);
        heap.set(start + self.end, tail);
        Cell::pointer(Tag::Pair, start)
    }
}

impl Heap {
    pub fn record(&mut self, term: Cell, attributes: Attributes) -> Record {
        let term = self.resolve(term);
        // Most facts are a structure of constants, which needs no marks.
        if term.tag() == Tag::Struct
            && let own = &self.cells[term.index()..self.compound_at(term).slots().end]
            && own[1..].iter().all(|&arg| self.resolve(arg).is_immediate())
        {
            let parts = own.iter().map(|&cell| self.resolve(cell));
            return Record(std::iter::once(Cell::pointer(Tag::Struct, 1)).chain(parts).collect());
        }
        let mut cells = std::mem::take(&mut self.copied);
        cells.push(term);
        self.copy_out(&mut cells, 0, attributes);
        if cells.len() > 1024 {
            return Record(cells.into());
        }
        let record = Record(cells.as_slice().into());
        cells.clear();
        self.copied = cells;
        record
    }

    /// Puts a fresh copy of a record's term on the heap, starting at the old top.
    #[inline]
    pub fn paste(&mut self, record: &Record) -> Cell {
        let start = self.paste_cells(&record.0);
        self.cells[start]
    }

    /// A copy with fresh variables that shares nothing with the original.
    pub fn duplicate(&mut self, term: Cell, attributes: Attributes) -> Cell {
        let term = self.resolve(term);
        if term.is_atomic() {
            return term;
        }
        let record = self.record(term, attributes);
        self.paste(&record)
    }

    /// Puts a copy's cells on the heap, and gives the index of the first.
    #[inline]
    pub fn paste_cells(&mut self, cells: &[Cell]) -> usize {
        let start = self.top();
        // This loop has no branches, so it does several cells at a time. Only boxes need more.
        let mut box_tags = 0;
        self.cells.extend(cells.iter().map(|&cell| {
            box_tags |= (cell.bits() & 7 ^ Tag::Boxed as u64).wrapping_sub(1);
            cell.shifted(start & (cell.bits() as usize & 1).wrapping_neg())
        }));
        if box_tags >> 63 == 1 {
            self.mend_boxes(cells, start);
        }
        start
    }

    /// Shifts the pointers to boxes in a pasted copy, and puts back the raw bytes.
    fn mend_boxes(&mut self, cells: &[Cell], start: usize) {
        let (copy, mut at) = (&mut self.cells[start..], 0);
        while let Some(&cell) = cells.get(at) {
            if cell.tag() == Tag::Boxed {
                copy[at] = cell.shifted(start);
            }
            let raw = at + 1..at + 1 + cell.box_cells().unwrap_or(0);
            at = raw.end;
            raw.for_each(|at| copy[at] = cells[at]);
        }
    }

    /// Turns the terms in `out` into a copy that shares only variables, so that variants get the
    /// same cells. It gives up with `false` beyond `most` cells, or at an attributed variable.
    /// `found` sees each variable once, in an order that is the same for variants.
    pub fn copy_canonically(
        &mut self,
        out: &mut Vec<Cell>,
        most: usize,
        mut found: impl FnMut(Cell),
    ) -> bool {
        let mut next = 0;
        while let Some(&cell) = out.get(next) {
            if cell.is_pointer() || cell.moved_to().is_some() {
                let copy = self.copy_cell::<false>(cell, out, next, Attributes::Keep);
                out[next] = copy;
                if copy.tag() == Tag::Attributed || out.len() > most {
                    break;
                }
            }
            next += 1 + cell.box_cells().unwrap_or(0);
        }
        self.overwritten.iter().for_each(|&(_, variable)| found(variable));
        self.remove_marks();
        next == out.len()
    }

    #[inline]
    pub(super) fn remove_marks(&mut self) {
        for &(index, original) in self.overwritten.iter().rev() {
            self.cells[index] = original;
        }
        self.overwritten.clear();
    }

    /// Makes the cells of `out` from `next` on, which point into the heap, point at copies in `out`.
    fn copy_out(&mut self, out: &mut Vec<Cell>, mut next: usize, attributes: Attributes) {
        while let Some(&cell) = out.get(next) {
            if cell.is_immediate() {
                // It stands for itself.
            } else if let Some(raw) = cell.box_cells() {
                next += raw;
            } else if cell == ATTRIBUTED_HOME {
                out[next] = Cell::pointer(Tag::Attributed, next);
            } else if cell.is_pointer() || cell.moved_to().is_some() {
                out[next] = self.copy_cell::<true>(cell, out, next, attributes);
            }
            next += 1;
        }
        self.remove_marks();
    }

    /// What `out[at]` must hold to stand for `cell`. New parts go on the end of `out`, unconverted.
    /// Unless `SHARES`, a compound is copied again wherever it is met.
    #[inline(always)]
    fn copy_cell<const SHARES: bool>(
        &mut self,
        mut cell: Cell,
        out: &mut Vec<Cell>,
        at: usize,
        attributes: Attributes,
    ) -> Cell {
        while cell.is_var() && self.cells[cell.index()] != cell {
            cell = self.cells[cell.index()];
        }
        if let Some(copy) = cell.moved_to() {
            return Cell::reference(copy);
        }
        let (index, end) = (cell.index(), out.len());
        match cell.tag() {
            Tag::Int | Tag::Atom | Tag::Header => return cell,
            Tag::Boxed => out.extend_from_slice(self.box_at(cell)),
            Tag::Attributed if attributes == Attributes::Keep => {
                out.extend([ATTRIBUTED_HOME, self.cells[index + 1]]);
                self.overwrite(index, Cell::moved_variable(end));
            }
            Tag::Ref | Tag::Attributed => {
                self.overwrite(index, Cell::moved_variable(at));
                return Cell::reference(at);
            }
            Tag::Struct | Tag::Pair => {
                let first = self.cells[index];
                if let Some(copy) = first.moved_to().filter(|_| SHARES && first.is_moved_compound())
                {
                    return Cell::pointer(cell.tag(), copy);
                }
                match self.cells[index..self.compound_at(cell).slots().end] {
                    [a, b] => out.extend([a, b]),
                    [a, b, c] => out.extend([a, b, c]),
                    ref parts => out.extend_from_slice(parts),
                }
                if SHARES {
                    self.overwrite(index, Cell::moved_compound(end));
                }
            }
        }
        Cell::pointer(cell.tag(), end)
    }

    #[inline]
    pub(super) fn overwrite(&mut self, index: usize, mark: Cell) {
        self.overwritten.push((index, std::mem::replace(&mut self.cells[index], mark)));
    }
}
