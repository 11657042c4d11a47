//! Choice points, guards and backtracking.
//!
//! ```text
//! saved registers... | kind, count | alternative | continuation | frame | frames' top | heap | trail |
//!                                                                                                    ^ level
//! ```

use super::builtin::MAX_CONTROL_ARGS;
use super::hot::{Hot, afresh, for_at_least, for_each_up_to};
use super::lines::{address_to_cell, cell_to_address};
use super::stack::Words;
use super::stubs;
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
    /// It stands under a goal that must have one answer.
    Check,
}

/// An alternative that is only noted, and costs no choice point.
#[derive(Default)]
pub struct Guard {
    /// Where to go if it fails. Null outside a guard.
    pub alternative: Address,
    /// The trail's length when it started. The heap's top is in `trail_below`.
    pub trail: usize,
    /// If it had to become a real choice point, the level before that.
    pub level: Option<usize>,
}

impl Machine {
    pub(super) fn reset_choices(&mut self) {
        // SAFETY: the words are written within the room that is made first.
        unsafe {
            self.stacks.choices.resize(1024);
            (0..BOTTOM).for_each(|at| self.stacks.choices.words().set_word(at, 0));
            self.stacks.level = BOTTOM;
        }
    }

    #[inline(always)]
    pub(super) fn has_room_for_choice(&self, count: usize) -> bool {
        self.stacks.level + count + FIXED_WORDS <= self.stacks.choices.capacity()
    }

    #[inline(always)]
    pub(super) fn make_room_for_choice(&mut self, count: usize) {
        if !self.has_room_for_choice(count) {
            self.grow_choices(self.stacks.level + count + FIXED_WORDS);
        }
    }

    /// Pushes a choice point, for which there is room, for the heap up to `trail_below`. `save` writes
    /// its `count` registers from an index on. `rest` gives the alternative and the trail's height
    /// after that, so that neither is held in a register of the processor meanwhile.
    #[inline(always)]
    unsafe fn write_choice(
        &mut self,
        (kind, count): (Kind, usize),
        save: impl FnOnce(Words, usize),
        rest: impl FnOnce(&Machine) -> (Address, usize),
    ) {
        let (words, start) = (self.stacks.choices.words(), self.stacks.level);
        let level = start + count + FIXED_WORDS;
        save(words, start);
        words.set_word(level - KIND_AND_COUNT, count | (kind as usize) << 16);
        let (alternative, trail) = rest(self);
        words.set_address(level - ALTERNATIVE, alternative);
        words.set_word(level - TRAIL, trail);
        words.set_word(level - HEAP, afresh(&self.stacks.trail_below));
        words.set_address(level - CONTINUATION, self.stacks.continuation);
        let (frame, frames_before) =
            (self.stacks.frame, words.cell(start - FRAMES_TOP).bits() as usize);
        words.set_word(level - FRAME, frame);
        words.set_word(level - FRAMES_TOP, frame.max(frames_before));
        self.stacks.level = level;
    }

    /// Pushes a choice point for the present state. `saved` gives each of its `count` registers.
    #[inline(always)]
    unsafe fn push_choice_with(
        &mut self,
        kind: Kind,
        alternative: Address,
        count: usize,
        saved: impl Fn(usize) -> Cell,
    ) {
        self.make_room_for_choice(count);
        self.stacks.trail_below = self.heap.top();
        self.write_choice(
            (kind, count),
            |words, start| for_each_up_to(count, |at| words.set_cell(start + at, saved(at))),
            |machine| (alternative, machine.stacks.trail.len()),
        );
    }

    /// Pushes a choice point that puts `saved` in the first registers and goes to `alternative`.
    #[inline(always)]
    pub(super) unsafe fn push_choice(&mut self, kind: Kind, saved: &[Cell], alternative: Address) {
        self.push_choice_with(kind, alternative, saved.len(), |at| saved[at]);
    }

    /// Notes an alternative without the cost of a choice point. No register may need saving.
    #[inline(always)]
    pub(super) fn start_guard(&mut self, alternative: Address) {
        self.guard.alternative = alternative;
        self.guard.trail = self.stacks.trail.len();
        self.stacks.trail_below = self.heap.top();
    }

    /// Pushes the choice point that the guard stood in for, which saves the first registers.
    #[inline]
    pub(super) unsafe fn realise_guard(&mut self, kind: Kind, count: usize) {
        self.make_room_for_choice(count);
        let hot = self.hot();
        self.push_guards_choice(hot, kind, count);
    }

    /// The same, once there is room.
    #[inline(always)]
    pub(super) unsafe fn push_guards_choice(&mut self, hot: Hot, kind: Kind, count: usize) {
        self.write_choice(
            (kind, count),
            // Any surplus lands where the fixed words are about to go.
            |words, start| {
                for_at_least(count, |at| words.set_cell(start + at, hot.register_alone(at as u16)))
            },
            |machine| (afresh(&machine.guard.alternative), afresh(&machine.guard.trail)),
        );
        self.guard.alternative = std::ptr::null();
    }

    /// Pushes a choice point that saves no registers, once there is room.
    #[inline(always)]
    pub(super) unsafe fn push_bare_choice(&mut self, alternative: Address) {
        self.stacks.trail_below = self.heap.top();
        self.write_choice((Kind::Plain, 0), |_, _| {}, |it| (alternative, it.stacks.trail.len()));
    }

    /// Ends a guard whose alternative is no longer wanted.
    #[inline(always)]
    pub(super) unsafe fn commit(&mut self) {
        self.guard.alternative = std::ptr::null();
        self.stacks.trail_below =
            self.choice_heights(self.stacks.level).0.max(self.stacks.heap_floor);
    }

    /// The same, when the guard began by popping this predicate's choice point, which is intact.
    #[inline(always)]
    pub(super) unsafe fn restore_popped_choice(&mut self) {
        self.stacks.level = self.stacks.popped;
        let alternative = std::mem::replace(&mut self.guard.alternative, std::ptr::null());
        self.stacks.choices.words().set_address(self.stacks.level - ALTERNATIVE, alternative);
    }

    /// Puts back the choice point that has just been popped, with one saved register changed.
    #[inline(always)]
    pub(super) unsafe fn restore_popped_choice_with(&mut self, reg: usize, value: Cell) {
        self.stacks.choices.words().set_cell(self.stacks.level + reg, value);
        self.stacks.level = self.stacks.popped;
    }

    /// Undoes everything since the latest guard or choice point, and gives its alternative.
    #[inline(never)]
    pub(super) unsafe fn backtrack(&mut self) -> Address {
        if self.polling.attention {
            self.drop_attention();
        }
        let hot = self.hot();
        if self.guard.alternative.is_null() { self.pop_choice(hot) } else { self.leave_guard(hot) }
    }

    /// Goes back to the state at the start of the guard.
    #[inline(always)]
    pub(super) unsafe fn leave_guard(&mut self, hot: Hot) -> Address {
        self.undo_trail(hot, self.guard.trail);
        self.cut_heap(self.stacks.trail_below);
        std::mem::replace(&mut self.guard.alternative, std::ptr::null())
    }

    /// Goes back to the state in the newest choice point, and removes it.
    #[inline(always)]
    pub(super) unsafe fn pop_choice(&mut self, hot: Hot) -> Address {
        let level = self.stacks.level;
        self.undo_trail(hot, self.choice_heights(level).1);
        let level = afresh(&self.stacks.level);
        self.stacks.trail_below = self.choice_heights(level).0.max(self.stacks.heap_floor);
        self.cut_heap(self.stacks.trail_below);
        (self.stacks.frame, self.stacks.continuation) = self.choice_return(level);
        let saved = self.saved_registers(level);
        (self.stacks.level, self.stacks.popped) = (saved.start, level);
        let (words, alternative) = (self.stacks.choices.words(), self.choice_alternative(level));
        // Any surplus comes from the fixed words, and goes to registers that are not in use.
        for_at_least(saved.end - saved.start, |at| {
            hot.set_register(at as u16, words.cell_alone(saved.start + at))
        });
        alternative
    }

    /// A trail entry is a variable to unbind, or an old value followed by its cell's index.
    #[inline(always)]
    pub(super) unsafe fn undo_trail(&mut self, hot: Hot, length: usize) {
        let mut end = self.stacks.trail.len();
        let pop = |end: &mut usize| {
            *end -= 1;
            debug_assert!(*end >= length);
            // SAFETY: it is above `length`, and no choice point falls within an entry.
            unsafe { *self.stacks.trail.get_unchecked(*end) }
        };
        while end > length {
            let entry = pop(&mut end);
            // A header's tag is even, and a variable's is odd.
            if entry.is_atomic() {
                std::hint::cold_path();
                hot.set_cell(entry.index(), pop(&mut end));
            } else {
                hot.set_variable(entry, entry);
            }
        }
        // SAFETY: it only gets shorter.
        unsafe { self.stacks.trail.set_len(end) };
    }

    /// What backtracking to the newest choice point or guard would put back in a cell that is
    /// changed by [`Machine::assign`]. `None` if the cell is newer than that.
    pub fn value_after_backtracking(&self, index: usize) -> Option<Cell> {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            let (heap, trail) = match self.guard.alternative.is_null() {
                true => self.choice_heights(self.stacks.level),
                false => (self.stacks.trail_below, self.guard.trail),
            };
            let marker = Cell::pointer(Tag::Header, index);
            let entry = self.stacks.trail[trail..].windows(2).find(|entry| entry[1] == marker);
            (index < heap).then(|| entry.map_or(self.heap.cells()[index], |entry| entry[0]))
        }
    }

    /// Makes a choice point fail when it is reached, and leaves the newer ones.
    pub(super) unsafe fn disarm(&mut self, level: usize) {
        if level == self.stacks.level {
            self.stacks.level = self.level_below(level);
        } else {
            self.stacks.choices.words().set_address(level - ALTERNATIVE, stubs::fail());
        }
    }

    /// The indexes of a choice point's saved registers.
    #[inline(always)]
    pub(super) unsafe fn saved_registers(&self, level: usize) -> std::ops::Range<usize> {
        let end = level - FIXED_WORDS;
        end - (self.stacks.choices.word(level - KIND_AND_COUNT) & 0xffff)..end
    }

    pub(super) unsafe fn saved_register(&self, level: usize, at: usize) -> Cell {
        self.stacks.choices.cell(self.saved_registers(level).start + at)
    }

    pub(super) unsafe fn level_below(&self, level: usize) -> usize {
        self.saved_registers(level).start
    }

    /// The level of each choice point, newest first.
    pub(super) unsafe fn levels(&self) -> impl Iterator<Item = usize> {
        let above_bottom = |level| (level > BOTTOM).then_some(level);
        std::iter::successors(above_bottom(self.stacks.level), move |&level| {
            above_bottom(self.level_below(level))
        })
    }

    pub(super) unsafe fn is_kind(&self, level: usize, kind: Kind) -> bool {
        self.stacks.choices.word(level - KIND_AND_COUNT) >> 16 == kind as usize
    }

    /// Whether a cursor that ended at `level`, with `last` in its last register, may still be there.
    pub(super) unsafe fn is_open_cursor(&self, level: usize, last: Cell) -> bool {
        level <= self.stacks.level
            && self.is_kind(level, Kind::Cursor)
            && self.stacks.choices.cell(level - FIXED_WORDS - 1) == last
    }

    #[inline(always)]
    pub(super) unsafe fn choice_frames_top(&self, level: usize) -> usize {
        self.stacks.choices.word(level - FRAMES_TOP)
    }

    #[inline(always)]
    pub(super) unsafe fn choice_return(&self, level: usize) -> (usize, Address) {
        (self.stacks.choices.word(level - FRAME), self.stacks.choices.address(level - CONTINUATION))
    }

    #[inline(always)]
    pub(super) unsafe fn choice_alternative(&self, level: usize) -> Address {
        self.stacks.choices.address(level - ALTERNATIVE)
    }

    /// The heap's top and the trail's length when the choice point was made.
    #[inline(always)]
    pub(super) unsafe fn choice_heights(&self, level: usize) -> (usize, usize) {
        (self.stacks.choices.word(level - HEAP), self.stacks.choices.word(level - TRAIL))
    }

    pub(super) unsafe fn set_choice_heights(&mut self, level: usize, heap: usize, trail: usize) {
        self.stacks.choices.words().set_word(level - HEAP, heap);
        self.stacks.choices.words().set_word(level - TRAIL, trail);
    }

    /// Leaves a choice point that binds an unbound variable to each of some small integers in turn.
    /// Only a [`ControlFn`] may do this.
    pub fn push_integers(&mut self, variable: Cell, first: i64, last: i64) {
        // SAFETY: a stub is code that is never freed (rule 4).
        unsafe {
            let saved = [Cell::int(first), Cell::int(last), variable];
            self.push_choice(Kind::Plain, &saved, stubs::next_integer());
        }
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
        // SAFETY: a stub is code that is never freed (rule 4).
        unsafe {
            assert!(state.len() <= MAX_CONTROL_ARGS);
            self.push_choice_with(kind, stubs::retry(), state.len() + 2, |at| match at {
                0 => address_to_cell(next as *const ()),
                1 => Cell::size(state.len()),
                _ => state[at - 2],
            });
        }
    }

    /// Calls the function that [`Machine::push_retry`] left in the registers.
    #[inline]
    pub(super) unsafe fn retry(&mut self) -> Result<Next> {
        // SAFETY: `push_retry_of_kind` made this cell from a `ControlFn`.
        let next = unsafe {
            std::mem::transmute::<*const (), ControlFn>(cell_to_address(self.register(0)))
        };
        self.run_control(next, 2, self.register(1).index())
    }

    /// Calls a function with the values of `count` registers.
    #[inline]
    pub(super) unsafe fn run_control(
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
