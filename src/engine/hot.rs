//! Unchecked access to the registers and the heap, for the run loop and what it does in line.
//!
//! The Rust compiler cannot know that writing a cell leaves the machine's own fields alone, so
//! it would fetch the heap's address again after each write. A [`Hot`] is a copy of the
//! addresses, which stays in the processor's registers.

use super::Machine;
use crate::compile::Reg;
use crate::term::Cell;

/// Good until something may have moved the heap. Take a new one after any such call.
#[derive(Clone, Copy)]
pub struct Hot {
    registers: *mut Cell,
    heap: *mut Cell,
    /// Lets a debug build check each access, and that the addresses are current.
    #[cfg(debug_assertions)]
    row: *const Vec<Cell>,
}

impl Hot {
    #[inline(always)]
    pub fn register(self, reg: Reg) -> Cell {
        // SAFETY: there is a register for every value of `Reg`, and they never move.
        unsafe { *self.registers.add(reg.into()) }
    }

    #[inline(always)]
    pub fn set_register(self, reg: Reg, value: Cell) {
        // SAFETY: as above.
        unsafe { *self.registers.add(reg.into()) = value };
    }

    #[inline(always)]
    fn address(self, index: usize) -> *mut Cell {
        #[cfg(debug_assertions)]
        {
            // SAFETY: the machine outlives each call that takes a `Hot` from it.
            let row = unsafe { &*self.row };
            assert!(index < row.len() && row.as_ptr() == self.heap);
        }
        self.heap.wrapping_add(index)
    }

    #[inline(always)]
    pub fn cell(self, index: usize) -> Cell {
        // SAFETY: the index comes from a reachable cell (rule 1).
        unsafe { *self.address(index) }
    }

    #[inline(always)]
    pub fn set_cell(self, index: usize, value: Cell) {
        // SAFETY: as above.
        unsafe { *self.address(index) = value };
    }

    #[inline(always)]
    pub fn resolve(self, mut cell: Cell) -> Cell {
        // Most chains have at most one link, so that one is followed outside the loop.
        if !cell.is_var() {
            return cell;
        }
        let mut value = self.cell(cell.index());
        while value.is_var() && value != cell {
            std::hint::cold_path();
            (cell, value) = (value, self.cell(value.index()));
        }
        value
    }

    /// A register's term, resolved.
    #[inline(always)]
    pub fn value(self, reg: Reg) -> Cell {
        self.resolve(self.register(reg))
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn hot(&mut self) -> Hot {
        Hot {
            registers: self.registers.as_mut_ptr(),
            heap: self.heap.row().as_mut_ptr(),
            #[cfg(debug_assertions)]
            row: self.heap.row(),
        }
    }

    /// Adds cells to the heap within the margin, and gives the index of the first.
    /// `cell` makes each from its position among them and its index.
    #[inline(always)]
    pub(super) fn push_with(
        &mut self,
        hot: Hot,
        count: usize,
        cell: impl Fn(usize, usize) -> Cell,
    ) -> usize {
        let row = self.heap.row();
        let top = row.len();
        debug_assert!(top + count <= row.capacity());
        // SAFETY: there is room (rule 3), and the loop fills it before anything reads it.
        unsafe { row.set_len(top + count) };
        for_each_up_to(count, |at| hot.set_cell(top + at, cell(at, top + at)));
        top
    }

    #[inline(always)]
    pub(super) fn push_cells<const N: usize>(&mut self, hot: Hot, cells: [Cell; N]) -> usize {
        self.push_with(hot, N, |at, _| cells[at])
    }

    #[inline(always)]
    pub(super) fn cut_heap(&mut self, top: usize) {
        debug_assert!(top <= self.heap.top());
        // SAFETY: `top` was the heap's top earlier, and the heap has only grown since.
        unsafe { self.heap.row().set_len(top) };
    }
}

/// Counts to `count`. It is usually small, and a plain loop would be compiled for long rows.
#[inline(always)]
pub fn for_each_up_to(count: usize, mut step: impl FnMut(usize)) {
    for at in 0..8 {
        if at == count {
            return;
        }
        step(at);
    }
    (8..count).for_each(|at| step(std::hint::black_box(at)));
}
