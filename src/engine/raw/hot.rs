//! Unchecked access to the registers and the heap, for the run loop and what it does in line.
//!
//! The Rust compiler cannot know that writing a cell leaves the machine's own fields alone, so
//! it would fetch the heap's address again after each write. A [`Hot`] is a copy of the
//! addresses, which stays in the processor's registers.
//!
//! A jump that is taken costs more than one that is not. So each function here says which case it
//! expects, and marks the others as cold, though they need not be rare.

use std::hint::cold_path;

use crate::compile::Reg;
use crate::engine::{Address, Machine};
use crate::term::{Cell, Tag};

/// Good until something may have moved the heap. Take a new one after any such call.
#[derive(Clone, Copy)]
pub struct Hot {
    registers: *mut Cell,
    heap: *mut Cell,
    /// Lets a debug build check each access, and that the addresses are current.
    #[cfg(debug_assertions)]
    row: *const Vec<Cell>,
}

/// An unbound variable, resolved.
#[derive(Clone, Copy)]
pub struct Variable {
    pub cell: Cell,
    /// Whether it has no attributes. The way that it was found often shows that, with no test.
    pub is_plain: bool,
}

impl Variable {
    #[inline(always)]
    pub fn at(cell: Cell) -> Variable {
        Variable { cell, is_plain: !cell.has_attributes() }
    }
}

pub enum Followed {
    Bound(Cell),
    Unbound(Variable),
}

pub enum Expected {
    Found(Cell),
    Unbound(Variable),
    Other,
}

/// The same number, but the compiler forgets how it was made. It would otherwise rewrite a
/// subtraction and a test of bits as three instructions, and a run of such tests as a table.
#[inline(always)]
#[allow(unused_mut)]
pub fn opaque(mut number: usize) -> usize {
    #[cfg(tail_calls)]
    // SAFETY: it is only a comment.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) number, options(pure, nomem, nostack, preserves_flags));
    }
    number
}

/// The same value. The compiler keeps a branch that has one of these apart from the others, so the
/// processor can predict it, and need not wait to work out which value is meant.
#[inline(always)]
pub fn apart<const BRANCH: usize>(address: Address) -> Address {
    #[cfg(tail_calls)]
    // SAFETY: it is only a comment.
    unsafe {
        std::arch::asm!("/* {} */", const BRANCH, options(nomem, nostack, preserves_flags));
    }
    address
}

/// Reads a value again. To remember it would take a register, and a handler has only five to spare.
#[inline(always)]
pub fn afresh<T: Copy>(place: &T) -> T {
    // SAFETY: it comes from a reference.
    unsafe { std::ptr::read_volatile(place) }
}

#[inline(always)]
pub fn has_tag(term: Cell, tag: Tag) -> bool {
    let bits = term.bits() as usize;
    (if tag == Tag::Int { bits } else { opaque(bits.wrapping_sub(tag as usize)) }) & 7 == 0
}

impl Hot {
    #[inline(always)]
    pub unsafe fn register(self, reg: Reg) -> Cell {
        // SAFETY: there is a register for every value of `Reg`, and they never move.
        unsafe { *self.registers.add(reg.into()) }
    }

    #[inline(always)]
    pub unsafe fn set_register(self, reg: Reg, value: Cell) {
        // SAFETY: as above.
        unsafe { *self.registers.add(reg.into()) = value };
    }

    /// A register, read alone: a wider read would have to wait for the writes just before it.
    #[inline(always)]
    pub unsafe fn register_alone(self, reg: Reg) -> Cell {
        // SAFETY: as above.
        unsafe { self.registers.add(reg.into()).read_volatile() }
    }

    #[inline(always)]
    unsafe fn address(self, index: usize) -> *mut Cell {
        #[cfg(debug_assertions)]
        {
            // SAFETY: the machine outlives each call that takes a `Hot` from it.
            let row = unsafe { &*self.row };
            assert!(index < row.len() && row.as_ptr() == self.heap);
        }
        self.heap.wrapping_add(index)
    }

    #[inline(always)]
    pub unsafe fn cell(self, index: usize) -> Cell {
        // SAFETY: the index comes from a reachable cell (rule 1).
        unsafe { *self.address(index) }
    }

    #[inline(always)]
    pub unsafe fn set_cell(self, index: usize, value: Cell) {
        // SAFETY: as above.
        unsafe { *self.address(index) = value };
    }

    /// Knowing a pointer's tag saves the shift that would give its index.
    #[inline(always)]
    unsafe fn address_in(self, pointer: Cell, tag: Tag, offset: usize) -> *mut Cell {
        let address = self.heap.wrapping_byte_add(pointer.bits() as usize);
        let address = address.wrapping_byte_sub(tag as usize).wrapping_add(offset);
        debug_assert_eq!(address, self.address(pointer.index() + offset));
        address
    }

    /// The cell `offset` places after the one that a pointer with this tag points at.
    #[inline(always)]
    pub unsafe fn part(self, pointer: Cell, tag: Tag, offset: usize) -> Cell {
        // SAFETY: the pointer is a reachable cell (rule 1), and its term has that part.
        unsafe { *self.address_in(pointer, tag, offset) }
    }

    /// Overwrites the cell of a variable that has no attributes.
    #[inline(always)]
    pub unsafe fn set_variable(self, variable: Cell, value: Cell) {
        // SAFETY: as above.
        unsafe { *self.address_in(variable, Tag::Ref, 0) = value };
    }

    /// Makes a new cell an unbound variable.
    #[inline(always)]
    pub unsafe fn new_variable(self, index: usize) -> Cell {
        self.set_cell(index, Cell::reference(index));
        Cell::reference(index)
    }

    /// Follows a chain of bindings to its end.
    #[inline(always)]
    pub unsafe fn follow(self, mut term: Cell) -> Followed {
        loop {
            let offset = opaque((term.bits() as usize).wrapping_sub(Tag::Ref as usize));
            if offset & 3 != 0 {
                return Followed::Bound(term);
            }
            cold_path();
            let address = self.heap.wrapping_byte_add(offset & !4);
            debug_assert_eq!(address, self.address(term.index()));
            // SAFETY: the term is a reachable cell (rule 1).
            let value = unsafe { *address };
            if value == term {
                return Followed::Unbound(Variable::at(term));
            }
            term = value;
        }
    }

    /// The term, if it is an unbound variable with no attributes.
    #[inline(always)]
    pub unsafe fn as_plain_variable(self, term: Cell) -> Option<Variable> {
        (has_tag(term, Tag::Ref) && self.part(term, Tag::Ref, 0) == term)
            .then_some(Variable { cell: term, is_plain: true })
    }

    /// Follows a term that probably has this tag, which is then the first thing tested.
    #[inline(always)]
    pub unsafe fn expect(self, term: Cell, tag: Tag) -> Expected {
        if has_tag(term, tag) {
            return Expected::Found(term);
        }
        cold_path();
        self.expect_behind(term, tag)
    }

    /// The rest of that, for a term that does not have the tag itself.
    #[inline(always)]
    pub unsafe fn expect_behind(self, mut term: Cell, tag: Tag) -> Expected {
        if has_tag(term, Tag::Ref) {
            let value = self.part(term, Tag::Ref, 0);
            if tag != Tag::Int && value == term {
                return Expected::Unbound(Variable { cell: term, is_plain: true });
            } else if has_tag(value, tag) {
                return Expected::Found(value);
            }
            term = value;
        }
        cold_path();
        if !term.is_var() {
            return Expected::Other;
        }
        cold_path();
        match self.follow(term) {
            Followed::Unbound(variable) => Expected::Unbound(variable),
            Followed::Bound(term) if has_tag(term, tag) => Expected::Found(term),
            Followed::Bound(_) => Expected::Other,
        }
    }

    #[inline(always)]
    pub unsafe fn resolve(self, term: Cell) -> Cell {
        match self.follow(term) {
            Followed::Bound(cell) | Followed::Unbound(Variable { cell, .. }) => cell,
        }
    }

    /// Whether the outermost parts of two resolved terms differ, if they are not one cell and the
    /// first is no variable.
    #[inline(always)]
    pub unsafe fn differ_outside(self, a: Cell, b: Cell) -> bool {
        a.is_immediate()
            || (a.bits() ^ b.bits()) & 7 != 0
            || has_tag(a, Tag::Struct)
                && self.part(a, Tag::Struct, 0) != self.part(b, Tag::Struct, 0)
    }

    /// A register's term, resolved.
    #[inline(always)]
    pub unsafe fn value(self, reg: Reg) -> Cell {
        self.resolve(self.register(reg))
    }
}

impl Machine {
    #[inline(always)]
    pub(in crate::engine) fn hot(&mut self) -> Hot {
        Hot {
            registers: self.registers.as_mut_ptr(),
            heap: self.heap.row().as_mut_ptr(),
            #[cfg(debug_assertions)]
            row: self.heap.row(),
        }
    }

    /// Adds cells to the heap within the margin, and gives the index of the first. The caller
    /// must write them all.
    #[inline(always)]
    pub(in crate::engine) unsafe fn take_cells(&mut self, count: usize) -> usize {
        let row = self.heap.row();
        let top = row.len();
        debug_assert!(top + count <= row.capacity());
        // SAFETY: there is room (rule 3), and the caller fills it before anything reads it.
        unsafe { row.set_len(top + count) };
        top
    }

    #[inline(always)]
    pub(in crate::engine) unsafe fn cut_heap(&mut self, top: usize) {
        debug_assert!(top <= self.heap.top());
        // SAFETY: `top` was the heap's top earlier, and the heap has only grown since.
        unsafe { self.heap.row().set_len(top) };
    }
}

/// Counts to `count`, and on to 4 or 8 if it is less. Copying a few words too many costs less than
/// finding out where to stop.
#[inline(always)]
pub fn for_at_least(count: usize, mut step: impl FnMut(usize)) {
    (0..4).for_each(&mut step);
    if count > 4 {
        (4..8).for_each(&mut step);
        let mut at = 8;
        while at < count {
            step(at);
            at = opaque(at + 1);
        }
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
