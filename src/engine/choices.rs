//! Choice points, guards and backtracking.
//!
//! ```text
//! saved registers... | kind, count | alternative | continuation | frame | frames' top | heap | trail |
//!                                                                                                    ^ level
//! ```

use super::builtin::MAX_CONTROL_ARGS;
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
        (0..BOTTOM).for_each(|at| self.choices.set_word(at, 0));
        self.level = BOTTOM;
    }

    /// Pushes a choice point, all but its saved registers, and gives the index for the first.
    #[inline(always)]
    fn open_choice(
        &mut self,
        kind: Kind,
        count: usize,
        alternative: Address,
        heap: usize,
        trail: usize,
    ) -> usize {
        let (start, frames_top) = (self.level, self.frames_top());
        let level = start + count + FIXED_WORDS;
        if level > self.choices.capacity() {
            self.grow_choices(level);
        }
        self.choices.set_word(level - KIND_AND_COUNT, count | (kind as usize) << 16);
        self.choices.set_address(level - ALTERNATIVE, alternative);
        self.choices.set_address(level - CONTINUATION, self.continuation);
        self.choices.set_word(level - FRAME, self.frame);
        self.choices.set_word(level - FRAMES_TOP, frames_top);
        self.choices.set_word(level - HEAP, heap);
        self.choices.set_word(level - TRAIL, trail);
        self.level = level;
        start
    }

    /// Pushes a choice point that puts `saved` in the first registers and goes to `alternative`.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, kind: Kind, saved: &[Cell], alternative: Address) {
        self.trail_below = self.heap.top();
        let start =
            self.open_choice(kind, saved.len(), alternative, self.trail_below, self.trail.len());
        for (at, &cell) in saved.iter().enumerate() {
            self.choices.set_cell(start + at, cell);
        }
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
        let alternative = std::mem::replace(&mut self.guard_alternative, std::ptr::null());
        let start = self.open_choice(kind, count, alternative, self.trail_below, self.guard_trail);
        for_each_register(count, |at| self.choices.set_cell(start + at, self.register(at as u16)));
    }

    /// Undoes everything since the latest guard or choice point, and gives its alternative.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Address {
        if self.attention {
            self.drop_attention();
        }
        if self.guard_alternative.is_null() {
            return self.pop_choice();
        }
        self.undo_trail(self.guard_trail);
        self.cut_heap(self.trail_below);
        std::mem::replace(&mut self.guard_alternative, std::ptr::null())
    }

    /// Goes back to the state in the newest choice point, and removes it.
    #[inline(always)]
    pub(super) fn pop_choice(&mut self) -> Address {
        let level = self.level;
        self.undo_trail(self.choices.word(level - TRAIL));
        self.trail_below = self.choices.word(level - HEAP).max(self.heap_floor);
        self.cut_heap(self.trail_below);
        (self.frame, self.continuation) = self.choice_return(level);
        let saved = self.saved_registers(level);
        for_each_register(saved.len(), |at| {
            self.set_register(at as u16, self.choices.cell(saved.start + at))
        });
        self.level = saved.start;
        self.choices.address(level - ALTERNATIVE)
    }

    /// A trail entry is a variable to unbind, or an old value followed by its cell's index.
    #[inline(always)]
    pub(super) fn undo_trail(&mut self, length: usize) {
        while self.trail.len() > length {
            let Some(entry) = self.trail.pop() else { break };
            let value = if entry.tag() == Tag::Header {
                self.trail.pop().unwrap_or_default()
            } else {
                entry
            };
            self.set_cell(entry.index(), value);
        }
    }

    /// Makes a choice point fail when it is reached, and leaves the newer ones.
    pub(super) fn disarm(&mut self, level: usize) {
        if level == self.level {
            self.level = self.level_below(level);
        } else {
            self.choices.set_address(level - ALTERNATIVE, stubs::fail());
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

    pub(super) fn choice_alternative(&self, level: usize) -> Address {
        self.choices.address(level - ALTERNATIVE)
    }

    /// The heap's top and the trail's length when the choice point was made.
    pub(super) fn choice_heights(&self, level: usize) -> (usize, usize) {
        (self.choices.word(level - HEAP), self.choices.word(level - TRAIL))
    }

    pub(super) fn set_choice_heights(&mut self, level: usize, heap: usize, trail: usize) {
        self.choices.set_word(level - HEAP, heap);
        self.choices.set_word(level - TRAIL, trail);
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
        self.trail_below = self.heap.top();
        let start = self.open_choice(
            kind,
            state.len() + 2,
            stubs::retry(),
            self.trail_below,
            self.trail.len(),
        );
        self.choices.set_cell(start, address_to_cell(next as *const ()));
        self.choices.set_cell(start + 1, Cell::size(state.len()));
        for_each_register(state.len(), |at| self.choices.set_cell(start + 2 + at, state[at]));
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
        let mut args = [Cell::NIL; MAX_CONTROL_ARGS];
        for (arg, &cell) in args[..count].iter_mut().zip(&self.registers[first..]) {
            *arg = self.resolve(cell);
        }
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

/// Counts to `count`. Most predicates have few arguments, and a plain loop would be compiled
/// for long rows.
#[inline(always)]
fn for_each_register(count: usize, mut step: impl FnMut(usize)) {
    for at in 0..6 {
        if at == count {
            return;
        }
        step(at);
    }
    (6..count).for_each(step);
}
