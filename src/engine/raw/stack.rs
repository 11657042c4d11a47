//! The memory under the frames and the choice points: words, read and written by index.

use std::mem::MaybeUninit;

use super::hot::opaque;
use crate::engine::Address;
use crate::term::Cell;

/// The machine's three stacks, and where it is in each.
#[derive(Default)]
pub struct Stacks {
    pub frames: Stack,
    /// The end of the current frame.
    pub frame: usize,
    /// Where to go when the current clause succeeds.
    pub continuation: Address,
    pub choices: Stack,
    /// The end of the newest choice point, which is also called the level.
    pub level: usize,
    /// The level before the latest choice point was popped, or 0 since a predicate began its tries.
    pub popped: usize,
    pub trail: Vec<Cell>,
    /// Cells from here on are newer than every choice point, so binding them needs no trailing.
    pub trail_below: usize,
    /// Backtracking leaves the heap at least this high. It is the greater of the two tops in `Ages`.
    pub heap_floor: usize,
}

/// Room for words, which the operating system supplies only as they are first written.
///
/// Whoever writes makes room first, and reads only what it wrote (rule 2).
#[derive(Default)]
pub struct Stack(Vec<Word>);

type Word = std::cell::Cell<MaybeUninit<u64>>;

impl Stack {
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.0.len()
    }

    /// Changes the capacity, and keeps the words that still fit.
    pub fn resize(&mut self, words: usize) {
        self.0.truncate(words);
        self.0.shrink_to(words);
        self.0.reserve_exact(words - self.0.len());
        // SAFETY: the room was just reserved, and `MaybeUninit` needs no initialising.
        unsafe { self.0.set_len(words) };
    }

    #[inline(always)]
    pub unsafe fn word(&self, at: usize) -> usize {
        self.cell(at).bits() as usize
    }

    #[inline(always)]
    pub unsafe fn address(&self, at: usize) -> Address {
        std::ptr::with_exposed_provenance(self.word(at))
    }

    #[inline(always)]
    pub unsafe fn cell(&self, at: usize) -> Cell {
        self.words().cell(at)
    }

    #[inline(always)]
    pub fn words(&self) -> Words<'_> {
        Words(&self.0)
    }
}

/// A stack's words. Holding this across several writes saves fetching the stack's address for each.
#[derive(Clone, Copy)]
pub struct Words<'a>(&'a [Word]);

/// The 65,536 words below some height, whose address is worked out once for several accesses.
/// Only those that are in the stack may be used.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    start: *const Word,
    words: &'a [Word],
}

impl Window<'_> {
    #[inline(always)]
    unsafe fn word(&self, at: u16) -> &Word {
        let word = self.start.wrapping_add(at.into());
        debug_assert!(self.words.as_ptr_range().contains(&word));
        // SAFETY: code uses only the slots of its own frame (rule 2).
        unsafe { &*word }
    }

    #[inline(always)]
    pub unsafe fn get(self, at: u16) -> Cell {
        // SAFETY: only words that were written are read.
        Cell::from_bits(unsafe { self.word(at).get().assume_init() })
    }

    #[inline(always)]
    pub unsafe fn set(self, at: u16, cell: Cell) {
        self.word(at).set(MaybeUninit::new(cell.bits()));
    }
}

impl<'a> Words<'a> {
    #[inline(always)]
    pub fn window_below(self, end: usize) -> Window<'a> {
        let start = self.0.as_ptr().wrapping_add(end).wrapping_sub(1 << u16::BITS);
        let start = std::ptr::with_exposed_provenance(opaque(start.expose_provenance()));
        Window { start, words: self.0 }
    }

    #[inline(always)]
    pub unsafe fn cell(self, at: usize) -> Cell {
        debug_assert!(at < self.0.len());
        // SAFETY: only words that were written are read, and they were written within the capacity.
        Cell::from_bits(unsafe { self.0.get_unchecked(at).get().assume_init() })
    }

    /// A word, read alone: a wider read would have to wait for the writes just before it.
    #[inline(always)]
    pub unsafe fn cell_alone(self, at: usize) -> Cell {
        debug_assert!(at < self.0.len());
        // SAFETY: as above.
        Cell::from_bits(unsafe { self.0.get_unchecked(at).as_ptr().read_volatile().assume_init() })
    }

    #[inline(always)]
    pub unsafe fn set_cell(self, at: usize, cell: Cell) {
        debug_assert!(at < self.0.len());
        // SAFETY: pushing a frame or a choice point checks the capacity first.
        unsafe { self.0.get_unchecked(at).set(MaybeUninit::new(cell.bits())) };
    }

    #[inline(always)]
    pub unsafe fn set_word(self, at: usize, word: usize) {
        self.set_cell(at, Cell::from_bits(word as u64));
    }

    #[inline(always)]
    pub unsafe fn set_address(self, at: usize, address: Address) {
        self.set_word(at, address.expose_provenance());
    }
}
