//! The garbage collector: it keeps the heap cells that the registers, frames and choice points reach.
//!
//! What survives a collection is *old*, and most collections take old cells to be in use without
//! looking at them. Old cells lie under the heap's floor, so the trail tells which have changed.
//!
//! The same walk finds the code that is still running, and the atoms that are still in use.

use rustc_hash::FxHashSet;

use super::frames::slot_index;
use super::lines::{cell_to_address, instruction, site_of};
use super::marks::{Marks, Renumbering, each_bit, is_young};
use super::poll::{RESUME_AT, SLOT_COUNT};
use super::{Address, Machine};
use crate::compile::{Instr, LiveSlots};
use crate::term::{Cell, Tag};

/// The parts of the heap that backtracking leaves alone.
#[derive(Default)]
pub struct Ages {
    /// The end of what `nb_setval/2` and its like have stored.
    pub kept_top: usize,
    /// The end of the cells that have survived a collection.
    pub old_top: usize,
    /// The old cells that have been given a younger value with no entry on the trail.
    pub changed_for_good: rustc_hash::FxHashSet<usize>,
}

impl Machine {
    /// Makes all cells young again, so that backtracking or the next collection can free them.
    pub(super) fn forget_ages(&mut self) {
        (self.ages.old_top, self.stacks.heap_floor) = (0, self.ages.kept_top);
        self.ages.changed_for_good.clear();
    }

    /// Collects the young cells and dead code. The first `live` registers are in use.
    pub(super) unsafe fn collect(&mut self, live: usize, with_atoms: bool) {
        let old = self.ages.old_top;
        let mut levels: Vec<usize> = self.levels().collect();
        levels.reverse();
        let slots = self.find_live_slots_and_code(&levels);
        let changed = self.take_old_cells_with_young_values();
        self.drop_needless_trail_entries(&levels);

        let mut marks = Marks::with_old(self.heap.top(), old);
        let mut pending = Vec::new();
        let cells = std::mem::take(self.heap.row());
        changed.iter().for_each(|&at| marks.mark_term(&cells, old, cells[at], &mut pending));
        self.update_roots(live, &levels, &slots, |root| {
            marks.mark_term(&cells, old, root, &mut pending);
            root
        });
        *self.heap.row() = cells;

        let moved = Renumbering::new(marks);
        self.retain_trail(&levels, |_, _, at| moved.marks.contains(at).then(|| moved.index(at)));
        self.update_roots(live, &levels, &slots, |root| moved.cell(root));
        changed.iter().for_each(|&at| self.heap.set(at, moved.cell(self.heap.cells()[at])));
        for &level in &levels {
            let (heap, trail) = self.choice_heights(level);
            self.set_choice_heights(level, moved.index(heap), trail);
        }
        self.ages.kept_top = moved.index(self.ages.kept_top);
        moved.slide(self.heap.row(), old);
        let top = self.heap.top();
        (self.ages.old_top, self.stacks.heap_floor, self.stacks.trail_below) = (top, top, top);

        if with_atoms {
            self.collect_atoms(live, &levels, &slots);
        }
    }

    fn take_old_cells_with_young_values(&mut self) -> Vec<usize> {
        let (old, cells) = (self.ages.old_top, self.heap.cells());
        let mut changed: Vec<usize> = self.ages.changed_for_good.drain().collect();
        let mut entries = self.stacks.trail.iter().rev();
        while let Some(entry) = entries.next() {
            if entry.tag() == Tag::Header {
                entries.next();
            }
            if entry.index() < old {
                changed.push(entry.index());
            }
        }
        changed.retain(|&at| is_young(cells[at], old));
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    /// Replaces each cell from which the machine can reach the heap.
    unsafe fn update_roots(
        &mut self,
        live: usize,
        levels: &[usize],
        slots: &Marks,
        mut update: impl FnMut(Cell) -> Cell,
    ) {
        self.registers[..live].iter_mut().for_each(|cell| *cell = update(*cell));
        slots.for_each_from(0, |at| {
            self.stacks.frames.words().set_cell(at, update(self.stacks.frames.cell(at)))
        });
        for &level in levels {
            for at in self.saved_registers(level) {
                self.stacks.choices.words().set_cell(at, update(self.stacks.choices.cell(at)));
            }
        }
        for at in 1..self.stacks.trail.len() {
            if self.stacks.trail[at].tag() == Tag::Header {
                self.stacks.trail[at - 1] = update(self.stacks.trail[at - 1]);
            }
        }
        self.globals.cells.values_mut().for_each(|at| *at = update(Cell::reference(*at)).index());
    }

    /// Follows every chain of frames. Frees the retired code that none of them leads to.
    unsafe fn find_live_slots_and_code(&mut self, levels: &[usize]) -> Marks {
        let mut slots = Marks::new(self.frames_top());
        let mut visited = Marks::new(self.frames_top());
        let mut running = self.database.find_running_code();
        running.note(self.errors.last_call);
        running.note(self.errors.library_call.call);
        levels.iter().for_each(|&level| running.note(self.choice_alternative(level)));
        let returns = levels.iter().map(|&level| self.choice_return(level));
        for (mut frame, mut continuation) in
            returns.chain([(self.stacks.frame, self.stacks.continuation)])
        {
            while frame > 0 {
                running.note(continuation);
                // Chains share frames, but each may need different slots of the first that it shares.
                let resume_at = self.each_live_slot(frame, continuation, |slot| {
                    _ = slots.insert(slot_index(frame, slot))
                });
                resume_at.into_iter().for_each(|address| running.note(address));
                if !visited.insert(frame) {
                    break;
                }
                (frame, continuation) = self.caller_of(frame);
            }
        }
        self.database.free_code_except(running);
        slots
    }

    /// Shows `visit` the slots that code going on at `continuation` needs. If the frame holds a
    /// clause set aside, gives the address in that clause.
    unsafe fn each_live_slot(
        &self,
        frame: usize,
        continuation: Address,
        mut visit: impl FnMut(usize),
    ) -> Option<Address> {
        let before = continuation.wrapping_sub(1);
        let live = match *instruction(before) {
            Instr::Call { live, .. } | Instr::Either { live, .. } | Instr::Returned { live } => {
                live
            }
            _ => LiveSlots::LISTED,
        };
        match live {
            LiveSlots::COUNTED => {
                let slot = |slot| self.stacks.frames.cell(slot_index(frame, slot));
                (0..slot(SLOT_COUNT).index()).for_each(visit);
                return Some(cell_to_address(slot(RESUME_AT)));
            }
            LiveSlots::LISTED => {
                let (code, site) = site_of(before);
                code.live_slots(site).iter().for_each(|&slot| visit(slot.into()));
            }
            LiveSlots(bits) => each_bit(bits.into(), visit),
        }
        None
    }

    /// Drops the entries for cells that backtracking discards anyway, or restores twice.
    unsafe fn drop_needless_trail_entries(&mut self, levels: &[usize]) {
        let mut assigned = FxHashSet::default();
        let floor = self.ages.kept_top;
        self.retain_trail(levels, |(level, heap), is_assignment, at| {
            (at < heap.max(floor) && (!is_assignment || assigned.insert((level, at)))).then_some(at)
        });
    }

    /// Keeps the trail entries for which `keep` gives an index. It sees the level and heap top of
    /// the choice point before the entry, whether the entry has an old value, and its cell's index.
    unsafe fn retain_trail(
        &mut self,
        levels: &[usize],
        mut keep: impl FnMut((usize, usize), bool, usize) -> Option<usize>,
    ) {
        let (mut read, mut written) = (0, 0);
        let mut owner = (0, 0);
        for next in levels.iter().copied().map(Some).chain([None]) {
            let (heap, end) =
                next.map_or((0, self.stacks.trail.len()), |level| self.choice_heights(level));
            while read < end {
                // Most entries are for variables that are newer than their choice point.
                let is_needless = |pair: &[Cell]| {
                    pair[0].index() >= owner.1.max(self.ages.kept_top)
                        && pair[0].is_var()
                        && pair[1].is_var()
                };
                read += self.stacks.trail[read..end]
                    .windows(2)
                    .take_while(|pair| is_needless(pair))
                    .count();
                let is_assignment =
                    self.stacks.trail.get(read + 1).is_some_and(|entry| entry.tag() == Tag::Header);
                let length = 1 + usize::from(is_assignment);
                let entry = self.stacks.trail[read + length - 1];
                if let Some(at) = keep(owner, is_assignment, entry.index()) {
                    self.stacks.trail[written] = self.stacks.trail[read];
                    self.stacks.trail[written + length - 1] = Cell::pointer(entry.tag(), at);
                    written += length;
                }
                read += length;
            }
            if let Some(level) = next {
                self.set_choice_heights(level, heap, written);
                owner = (level, heap);
            }
        }
        self.stacks.trail.truncate(written);
    }

    unsafe fn collect_atoms(&mut self, live: usize, levels: &[usize], slots: &Marks) {
        let mut marks = self.heap.atoms.start_marking();
        self.update_roots(live, levels, slots, |root| {
            marks.mark_cells(&[root]);
            root
        });
        marks.mark_cells(self.heap.cells());
        self.globals.bags.iter().for_each(|(_, bag)| marks.mark_cells(bag.cells()));
        self.linking.shapes.code.keys().for_each(|shape| marks.mark_cells(shape));
        self.database.mark_atoms(&mut marks);
        let named = self.errors.goals.iter().flat_map(|active| [active.goal, active.head]);
        named.for_each(|functor| marks.mark(functor.name));
        self.streams.mark_atoms(&mut marks);
        self.parts.all().for_each(|part| part.mark_atoms(&mut marks));
        self.parts.all().for_each(|part| part.forget_unmarked(&marks));
        self.heap.atoms.sweep(&marks);
    }
}
