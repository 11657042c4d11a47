//! Choice points, guards and backtracking.
//!
//! ```text
//! saved registers... | kind, count | alternative | continuation | frame | frames' top | heap | trail |
//!                                                                                                    ^ level
//! ```

use super::builtin::MAX_CONTROL_ARGS;
use super::hot::{Hot, for_each_up_to};
use super::stubs::{self, address_to_cell, cell_to_address};
use super::{Address, ControlFn, Machine, Next};
use crate::term::{Cell, Result, Tag};

const TRAIL: usize = 1;
const HEAP: usize = 2;
const FRAMES_TOP: usize = 3;
const FRAME: usize = 4;
const CONTINUATION: usize = 5;
const ALTERNATIVE: usize = 6;
const KIND_AND_COUNT: usize = 7;
const FIXED_WORDS: usize = 7;

/// The level with no choice points. An empty record lies under it, so none is a special case.
pub const BOTTOM: usize = FIXED_WORDS;

/// What a choice point is for, besides backtracking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// It is going through the clauses of a predicate that may change.
    Cursor,
    Catch,
    Cleanup,
}

impl Machine {
    pub(super) fn reset_choices(&mut self) {
        self.choices.resize(1024);
        (0..BOTTOM).for_each(|at| self.choices.words().set_word(at, 0));
        self.level = BOTTOM;
    }

    /// Pushes a choice point for the state when the heap and the trail had these heights.
    /// `saved` gives each of its `count` saved registers.
    #[inline(always)]
    fn write_choice(
        &mut self,
        kind: Kind,
        alternative: Address,
        (heap, trail): (usize, usize),
        count: usize,
        saved: impl Fn(usize) -> Cell,
    ) {
        let (start, frames_top) = (self.level, self.frames_top());
        let level = start + count + FIXED_WORDS;
        if level > self.choices.capacity() {
            self.grow_choices(level);
        }
        let (words, frame, continuation) = (self.choices.words(), self.frame, self.continuation);
        for_each_up_to(count, |at| words.set_cell(start + at, saved(at)));
        words.set_word(level - KIND_AND_COUNT, count | (kind as usize) << 16);
        words.set_address(level - ALTERNATIVE, alternative);
        words.set_address(level - CONTINUATION, continuation);
        words.set_word(level - FRAME, frame);
        words.set_word(level - FRAMES_TOP, frames_top);
        words.set_word(level - HEAP, heap);
        words.set_word(level - TRAIL, trail);
        self.level = level;
    }

    /// The heights of the heap and the trail, for a choice point that is about to be pushed.
    #[inline(always)]
    fn start_trailing(&mut self) -> (usize, usize) {
        self.trail_below = self.heap.top();
        (self.trail_below, self.trail.len())
    }

    /// Pushes a choice point that puts `saved` in the first registers and goes to `alternative`.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, kind: Kind, saved: &[Cell], alternative: Address) {
        let heights = self.start_trailing();
        self.write_choice(kind, alternative, heights, saved.len(), |at| saved[at]);
    }

    /// Notes an alternative without the cost of a choice point. No register may need saving.
    #[inline(always)]
    pub(super) fn start_guard(&mut self, alternative: Address) {
        self.guard_alternative = alternative;
        self.guard_trail = self.trail.len();
        self.trail_below = self.heap.top();
    }

    /// Pushes the choice point that the guard stood in for, which saves the first registers.
    #[inline(always)]
    pub(super) fn realise_guard(&mut self, kind: Kind, count: usize) {
        let (hot, alternative) =
            (self.hot(), std::mem::replace(&mut self.guard_alternative, std::ptr::null()));
        self.write_choice(kind, alternative, (self.trail_below, self.guard_trail), count, |at| {
            hot.register(at as u16)
        });
    }

    /// Undoes everything since the latest guard or choice point, and gives its alternative.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Address {
        if self.attention {
            self.drop_attention();
        }
        let (hot, alternative) = (self.hot(), self.guard_alternative);
        if alternative.is_null() {
            return self.pop_choice();
        }
        self.guard_alternative = std::ptr::null();
        let top = self.trail_below;
        self.undo_trail(hot, self.guard_trail);
        self.cut_heap(top);
        alternative
    }

    /// Goes back to the state in the newest choice point, and removes it.
    #[inline(always)]
    pub(super) fn pop_choice(&mut self) -> Address {
        let (hot, level) = (self.hot(), self.level);
        let (alternative, (heap, trail)) =
            (self.choice_alternative(level), self.choice_heights(level));
        let (saved, top) = (self.saved_registers(level), heap.max(self.heap_floor));
        (self.frame, self.continuation) = self.choice_return(level);
        (self.level, self.trail_below) = (saved.start, top);
        let words = self.choices.words();
        for_each_up_to(saved.end - saved.start, |at| {
            hot.set_register(at as u16, words.cell(saved.start + at))
        });
        self.undo_trail(hot, trail);
        self.cut_heap(top);
        alternative
    }

    /// A trail entry is a variable to unbind, or an old value followed by its cell's index.
    #[inline(always)]
    pub(super) fn undo_trail(&mut self, hot: Hot, length: usize) {
        let mut entries = &self.trail[length..];
        while let [earlier @ .., entry] = entries {
            let mut value = *entry;
            entries = earlier;
            if let (Tag::Header, [before @ .., old]) = (entry.tag(), earlier) {
                std::hint::cold_path();
                (value, entries) = (*old, before);
            }
            hot.set_cell(entry.index(), value);
        }
        self.trail.truncate(length);
    }

    /// Makes a choice point fail when it is reached, and leaves the newer ones.
    pub(super) fn disarm(&mut self, level: usize) {
        if level == self.level {
            self.level = self.level_below(level);
        } else {
            self.choices.words().set_address(level - ALTERNATIVE, stubs::fail());
        }
    }

    /// The indexes of a choice point's saved registers.
    #[inline(always)]
    pub(super) fn saved_registers(&self, level: usize) -> std::ops::Range<usize> {
        let end = level - FIXED_WORDS;
        end - (self.choices.word(level - KIND_AND_COUNT) & 0xffff)..end
    }

    pub(super) fn saved_register(&self, level: usize, at: usize) -> Cell {
        self.choices.cell(self.saved_registers(level).start + at)
    }

    pub(super) fn level_below(&self, level: usize) -> usize {
        self.saved_registers(level).start
    }

    /// The level of each choice point, newest first.
    pub(super) fn levels(&self) -> impl Iterator<Item = usize> {
        let above_bottom = |level| (level > BOTTOM).then_some(level);
        std::iter::successors(above_bottom(self.level), move |&level| {
            above_bottom(self.level_below(level))
        })
    }

    pub(super) fn is_kind(&self, level: usize, kind: Kind) -> bool {
        self.choices.word(level - KIND_AND_COUNT) >> 16 == kind as usize
    }

    /// Whether a cursor that ended at `level`, with `last` in its last register, may still be there.
    pub(super) fn is_open_cursor(&self, level: usize, last: Cell) -> bool {
        level <= self.level
            && self.is_kind(level, Kind::Cursor)
            && self.choices.cell(level - FIXED_WORDS - 1) == last
    }

    #[inline(always)]
    pub(super) fn choice_frames_top(&self, level: usize) -> usize {
        self.choices.word(level - FRAMES_TOP)
    }

    #[inline(always)]
    pub(super) fn choice_return(&self, level: usize) -> (usize, Address) {
        (self.choices.word(level - FRAME), self.choices.address(level - CONTINUATION))
    }

    #[inline(always)]
    pub(super) fn choice_alternative(&self, level: usize) -> Address {
        self.choices.address(level - ALTERNATIVE)
    }

    /// The heap's top and the trail's length when the choice point was made.
    #[inline(always)]
    pub(super) fn choice_heights(&self, level: usize) -> (usize, usize) {
        (self.choices.word(level - HEAP), self.choices.word(level - TRAIL))
    }

    pub(super) fn set_choice_heights(&mut self, level: usize, heap: usize, trail: usize) {
        self.choices.words().set_word(level - HEAP, heap);
        self.choices.words().set_word(level - TRAIL, trail);
    }

    /// Leaves a choice point that calls `next` with `state`, resolved, as its arguments.
    ///
    /// Only a [`ControlFn`] may do this, and it must do so before it binds anything.
    #[inline]
    pub fn push_retry(&mut self, next: ControlFn, state: &[Cell]) {
        self.push_retry_of_kind(Kind::Plain, next, state);
    }

    #[inline]
    pub(super) fn push_retry_of_kind(&mut self, kind: Kind, next: ControlFn, state: &[Cell]) {
        assert!(state.len() <= MAX_CONTROL_ARGS);
        let heights = self.start_trailing();
        self.write_choice(kind, stubs::retry(), heights, state.len() + 2, |at| match at {
            0 => address_to_cell(next as *const ()),
            1 => Cell::size(state.len()),
            _ => state[at - 2],
        });
    }

    /// Calls the function that [`Machine::push_retry`] left in the registers.
    #[inline]
    pub(super) fn retry(&mut self) -> Result<Next> {
        // SAFETY: `push_retry_of_kind` made this cell from a `ControlFn`.
        let next = unsafe {
            std::mem::transmute::<*const (), ControlFn>(cell_to_address(self.register(0)))
        };
        self.run_control(next, 2, self.register(1).index())
    }

    /// Calls a function with the values of `count` registers.
    #[inline]
    pub(super) fn run_control(
        &mut self,
        run: ControlFn,
        first: usize,
        count: usize,
    ) -> Result<Next> {
        let (hot, mut args) = (self.hot(), [Cell::default(); MAX_CONTROL_ARGS]);
        for_each_up_to(count, |at| args[at] = hot.value((first + at) as u16));
        run(self, &args[..count])
    }

    /// Unifies `term` with each of `values` in turn, and leaves no choice point after the last
    /// that matches. Only a [`ControlFn`] may do this.
    pub fn unify_each(&mut self, term: Cell, values: &[Cell]) -> Result<Next> {
        fn next_value(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
            let Some((value, rest)) = machine.heap.as_pair(args[1]) else { return Ok(Next::Fail) };
            if rest != Cell::NIL {
                machine.push_retry(next_value, &[args[0], rest]);
            }
            Ok(machine.unify(args[0], value).into())
        }
        let matching: Vec<Cell> =
            values.iter().copied().filter(|&value| self.can_unify(term, value)).collect();
        let list = self.heap.list(&matching);
        next_value(self, &[term, list])
    }
}
