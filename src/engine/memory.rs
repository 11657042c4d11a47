//! When to grow the stacks, when to collect garbage, and when to give up.
//!
//! Growing never fails. It only asks for a poll, where the machine is in a state from which it
//! can collect garbage or raise the resource error.

use super::Machine;
use crate::compile::HEAP_MARGIN;
use crate::term::{Cell, Error, Result};

const WORD: usize = size_of::<Cell>();

const DEFAULT_LIMIT: usize = crate::term::RUNAWAY_BYTES;

/// The least growth of the heap between two collections, in cells. It fits a processor's cache.
const NURSERY: usize = 1 << 18;

/// The least growth of the atoms, or of code that may be dead, between two collections.
const SIDE_BYTES: usize = 2 << 20;
/// Roughly what a predicate takes before it has any clause.
const PREDICATE_BYTES: usize = 500;

pub struct Memory {
    /// The most bytes that the heap, the stacks, the trail and `findall/3` may hold together.
    limit: usize,
    pub collections: u64,
    /// The heap's top at which to collect.
    collect_at: usize,
    /// The heap's top from which a collection looks at old cells too.
    collect_all_at: usize,
    trail_collect_at: usize,
    atoms_collect_at: usize,
    /// What [`Machine::name_bytes`] came to when atoms were last collected.
    names_kept: usize,
    code_collect_at: usize,
    wants_poll: bool,
    /// The cells that all bags hold.
    pub(super) bag_cells: usize,
}

impl Default for Memory {
    fn default() -> Memory {
        Memory {
            limit: DEFAULT_LIMIT,
            collections: 0,
            collect_at: 0,
            collect_all_at: 0,
            trail_collect_at: 0,
            atoms_collect_at: SIDE_BYTES,
            names_kept: 0,
            code_collect_at: SIDE_BYTES,
            wants_poll: false,
            bag_cells: 0,
        }
    }
}

impl Memory {
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The most bytes for each of these: the clauses, the atoms, and the text of one term.
    pub fn program_limit(&self) -> usize {
        self.limit.max(DEFAULT_LIMIT)
    }

    pub(super) fn poll_at(&self) -> usize {
        if self.wants_poll { 0 } else { self.collect_at }
    }

    pub(super) fn overflow(&self) -> Error {
        let megabytes = self.limit as f64 / f64::from(1 << 20);
        Error::resource("stack").because(format!("the limit is {megabytes:.0} MB"))
    }

    /// The next capacity of a stack that needs `words`.
    fn grown(&self, words: usize) -> usize {
        (2 * words).min(self.limit / WORD).max(words + 4096)
    }
}

impl Machine {
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.memory.limit = bytes;
        // Working out a number takes several times its own size.
        self.evaluator.max_bytes = bytes / 8;
        self.ask_for_poll();
    }

    /// The bytes in use on the heap, on the stacks of frames and choice points, and on the trail.
    pub fn memory_used(&self) -> [usize; 3] {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            [self.heap.top(), self.frames_top() + self.stacks.level, self.stacks.trail.len()]
                .map(|words| words * WORD)
        }
    }

    /// The resource error if the heap could never hold this many more cells. A built-in asks
    /// before it makes a term whose size is given by a number.
    pub fn check_room(&self, cells: usize) -> Result<()> {
        if cells > self.memory.limit / WORD { Err(Error::oversized()) } else { Ok(()) }
    }

    /// The same for something that has grown to this many cells over many calls.
    pub fn check_growth(&self, cells: usize) -> Result<()> {
        if cells > self.memory.limit / WORD { Err(self.memory.overflow()) } else { Ok(()) }
    }

    /// The resource error if the clauses and the open streams have outgrown their limit.
    pub fn check_program_room(&self) -> Result<()> {
        if self.database.clause_bytes() + self.streams.bytes() > self.memory.program_limit() {
            return Err(
                Error::resource("memory").because("the program's clauses and open streams fill it")
            );
        }
        Ok(())
    }

    /// The atoms, and the predicates that they name.
    fn name_bytes(&self) -> usize {
        self.heap.atoms.bytes() + self.database.all().size_hint().0 * PREDICATE_BYTES
    }

    /// Call this after making an atom that may be long. It takes no heap, so no call would notice.
    #[inline]
    pub fn note_new_atom(&mut self) {
        if self.name_bytes() >= self.memory.atoms_collect_at {
            self.ask_for_poll();
        }
    }

    /// Plans the next collection of atoms, after one. An error if they are too many, and growing.
    fn review_atoms(&mut self, slack: usize) -> Result<()> {
        let (kept, limit) = (self.name_bytes(), self.memory.program_limit());
        let before = std::mem::replace(&mut self.memory.names_kept, kept);
        if kept > limit - limit / 8 && kept > before + SIDE_BYTES / 2 {
            // Once the error is caught, most of them may be garbage.
            self.memory.atoms_collect_at = 0;
            return Err(Error::resource("memory").because("the program's atoms fill it"));
        }
        let wanted = 2 * kept + self.database.clause_bytes() / 4 + slack;
        self.memory.atoms_collect_at = wanted.min(limit).max(kept + SIDE_BYTES);
        Ok(())
    }

    /// Has the garbage, atoms included, collected at the next call.
    pub fn collect_soon(&mut self) {
        self.memory.atoms_collect_at = 0;
        self.ask_for_poll();
    }

    fn ask_for_poll(&mut self) {
        (self.memory.wants_poll, self.polling.at) = (true, 0);
    }

    /// Restores the heap's margin after something that may have taken any amount of it, or of time.
    #[inline(always)]
    pub(super) fn keep_margin(&mut self) {
        self.heap.row().reserve(HEAP_MARGIN);
        if self.alarm.rings() {
            self.ask_for_poll();
        }
    }

    #[cold]
    pub(super) fn grow_frames(&mut self, words: usize) {
        self.stacks.frames.resize(self.memory.grown(words));
        self.ask_for_poll();
    }

    #[cold]
    pub(super) fn grow_choices(&mut self, words: usize) {
        self.stacks.choices.resize(self.memory.grown(words));
        self.ask_for_poll();
    }

    unsafe fn words_off_heap(&self) -> usize {
        self.frames_top() + self.stacks.level + self.memory.bag_cells
    }

    /// Collects if that is due, and enforces the limit. The first `live` registers are in use.
    pub(super) unsafe fn manage_memory(&mut self, live: usize) -> Result<()> {
        let limit = self.memory.limit / WORD;
        let used = |machine: &Machine| {
            machine.heap.top() + machine.stacks.trail.len() + machine.words_off_heap()
        };
        // Past this, collections would come so often that nothing else got done.
        let nearly_full = limit - limit / 8;
        let has_many_atoms = self.name_bytes() >= self.memory.atoms_collect_at;
        let is_due = self.heap.top() >= self.memory.collect_at
            || self.stacks.trail.len() >= self.memory.trail_collect_at
            || self.database.retired_bytes() >= self.memory.code_collect_at
            || has_many_atoms
            || used(self) > limit;
        let mut overflows = self.words_off_heap() > nearly_full;
        let mut atoms_fit = Ok(());
        if is_due && !overflows {
            let (old, top) = (self.ages.old_top, self.heap.top());
            let takes_all = old == 0
                || has_many_atoms
                || top >= self.memory.collect_all_at
                || used(self) > nearly_full;
            if takes_all {
                self.forget_ages();
            }
            self.collect(live, has_many_atoms);
            self.memory.collections += 1;
            // Each kind of collection waits in proportion to the work that it takes.
            let slack = SIDE_BYTES + used(self) * WORD / 2;
            self.memory.code_collect_at = 2 * self.database.retired_bytes() + slack;
            if has_many_atoms {
                atoms_fit = self.review_atoms(slack);
            }
            if takes_all {
                self.plan_collections();
            } else {
                // While most young cells survive, collecting them alone is wasted work.
                self.plan_next_collection(2 * (self.heap.top() - old) < top - old);
            }
            overflows = used(self) > nearly_full;
        }
        if overflows {
            self.forget_ages();
        }
        self.memory.wants_poll = false;
        self.review_attention();
        self.keep_margin();
        if overflows { Err(self.memory.overflow()) } else { atoms_fit }
    }

    /// Sets the heights of the next collection, and of the next that takes old cells too.
    pub(super) fn plan_collections(&mut self) {
        // SAFETY: the levels are the machine's own (rule 5).
        unsafe {
            let off_heap = self.words_off_heap() + self.stacks.trail.len();
            self.memory.collect_all_at = 3 * self.heap.top() + off_heap + 4 * NURSERY;
            self.plan_next_collection(true);
        }
    }

    /// Also makes room for the heap to get that far.
    unsafe fn plan_next_collection(&mut self, is_soon: bool) {
        let (top, off_heap) = (self.heap.top(), self.words_off_heap() + self.stacks.trail.len());
        let room = (self.memory.limit / WORD).saturating_sub(top + off_heap);
        let growth = if is_soon { top / 8 + off_heap } else { self.memory.collect_all_at - top };
        self.memory.collect_at = top + growth.max(NURSERY).min(room);
        self.memory.trail_collect_at =
            self.stacks.trail.len() + self.memory.collect_at.max(NURSERY);
        // A call that finds the top just under the mark must still have its margin.
        let capacity = self.memory.collect_at + HEAP_MARGIN;
        let row = self.heap.row();
        row.reserve_exact(capacity - top);
        if row.capacity() > 4 * self.memory.collect_all_at {
            row.shrink_to(capacity.max(self.memory.collect_all_at));
        }
        self.review_attention();
    }

    /// Gives back the memory that a deep query took, if most of it is no longer in use.
    pub(super) unsafe fn release_memory(&mut self) {
        let frames_top = self.frames_top();
        let mut was_deep = self.memory.collect_at > 8 * (self.heap.top() + NURSERY);
        for (stack, used) in
            [(&mut self.stacks.frames, frames_top), (&mut self.stacks.choices, self.stacks.level)]
        {
            if stack.capacity() > 4 * (used + NURSERY) {
                stack.resize(2 * (used + NURSERY));
                was_deep = true;
            }
        }
        if was_deep {
            self.stacks.trail.shrink_to(2 * self.stacks.trail.len() + NURSERY);
            self.plan_collections();
        }
    }
}
