//! Frames: what a clause keeps while it calls something else.
//!
//! ```text
//! ... slot 1 | slot 0 | caller's frame | continuation |
//!                                                     ^ frame
//! ```
//!
//! A new frame goes above the current one, and above every frame that a choice point could
//! come back to. So a finished clause's frame is reused at once, unless it may be needed again.

use super::stack::Window;
use super::{Address, Machine};
use crate::term::Cell;

const CONTINUATION: usize = 1;
const CALLER: usize = 2;

/// The index of a frame's slot in the stack.
#[inline(always)]
pub fn slot_index(frame: usize, slot: usize) -> usize {
    frame - CALLER - 1 - slot
}

impl Machine {
    /// The current frame's slots, each at `!slot`.
    #[inline(always)]
    pub(super) fn slots(&self) -> Window<'_> {
        self.stacks.frames.words().window_below(self.stacks.frame - CALLER)
    }

    /// The end of the frames that are still needed.
    #[inline(always)]
    pub(super) unsafe fn frames_top(&self) -> usize {
        self.stacks.frame.max(self.choice_frames_top(self.stacks.level))
    }

    pub(super) unsafe fn push_frame(&mut self, slots: usize) {
        while !self.push_frame_if_room(slots) {
            self.grow_frames(self.frames_top() + slots + CALLER);
        }
    }

    #[inline(always)]
    pub(super) unsafe fn push_frame_if_room(&mut self, slots: usize) -> bool {
        let frame = self.frames_top() + slots + CALLER;
        if frame > self.stacks.frames.capacity() {
            return false;
        }
        let (words, caller, continuation) =
            (self.stacks.frames.words(), self.stacks.frame, self.stacks.continuation);
        words.set_word(frame - CALLER, caller);
        words.set_address(frame - CONTINUATION, continuation);
        self.stacks.frame = frame;
        true
    }

    #[inline(always)]
    pub(super) unsafe fn pop_frame(&mut self) {
        (self.stacks.frame, self.stacks.continuation) = self.caller_of(self.stacks.frame);
    }

    /// The frame and the code that a frame's clause returns to.
    #[inline(always)]
    pub(super) unsafe fn caller_of(&self, frame: usize) -> (usize, Address) {
        let caller = self.stacks.frames.words().cell_alone(frame - CALLER).bits() as usize;
        (caller, self.stacks.frames.address(frame - CONTINUATION))
    }

    #[inline(always)]
    pub(super) unsafe fn slot(&self, slot: usize) -> Cell {
        self.stacks.frames.cell(slot_index(self.stacks.frame, slot))
    }

    #[inline(always)]
    pub(super) unsafe fn set_slot(&mut self, slot: usize, value: Cell) {
        self.stacks.frames.words().set_cell(slot_index(self.stacks.frame, slot), value);
    }
}
