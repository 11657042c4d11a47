//! Values that outlast backtracking: global variables, `nb_setarg/3`, and the bags of `findall/3`.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::term::{Atom, Attributes, Bag, Cell, Error, Result};

#[derive(Default)]
pub struct Globals {
    /// The heap cell that holds each global variable's value.
    pub cells: FxHashMap<Atom, usize>,
    /// The answers of each `findall/3` in progress, and the level at which it began.
    pub bags: Vec<(usize, Bag)>,
    /// Small ones that have been emptied, to use again.
    spare_bags: Vec<Bag>,
}

impl Machine {
    /// Overwrites a heap cell for good, with a copy of `value` that backtracking will not free.
    pub fn assign_for_good(&mut self, index: usize, value: Cell) {
        let value = self.heap.duplicate(value, Attributes::Keep);
        self.link_for_good(index, value);
    }

    /// The same without the copy, so backtracking may still undo bindings inside `value`.
    pub fn link_for_good(&mut self, index: usize, value: Cell) {
        if value.is_pointer() {
            self.freeze_heap();
            if index < self.ages.old_top {
                self.ages.changed_for_good.insert(index);
            }
        }
        self.heap.set(index, value);
    }

    fn freeze_heap(&mut self) {
        let top = self.heap.top();
        (self.ages.kept_top, self.stacks.heap_floor, self.stacks.trail_below) = (top, top, top);
    }

    /// The index of the heap cell that holds a global variable, which is made if it is new.
    pub fn global_cell(&mut self, name: Atom) -> usize {
        if let Some(&index) = self.globals.cells.get(&name) {
            return index;
        }
        let index = self.heap.new_var().index();
        self.heap.set(index, self.no_value());
        self.heap.atoms.pin(name);
        self.freeze_heap();
        self.globals.cells.insert(name, index);
        index
    }

    /// What the cell of a global variable holds while it has no value.
    pub fn no_value(&self) -> Cell {
        self.errors.interrupt_ball.into()
    }

    pub fn global(&self, name: Atom) -> Option<Cell> {
        self.globals
            .cells
            .get(&name)
            .map(|&index| self.heap.at(index))
            .filter(|&value| value != self.no_value())
    }

    pub fn global_names(&self) -> Vec<Atom> {
        self.globals.cells.keys().copied().collect()
    }

    pub fn open_bag(&mut self) {
        self.globals
            .bags
            .push((self.stacks.level, self.globals.spare_bags.pop().unwrap_or_default()));
    }

    pub fn add_to_bag(&mut self, term: Cell) -> Result<()> {
        let (_, bag) = self.globals.bags.last_mut().ok_or_else(|| Error::existence("bag", term))?;
        self.memory.bag_cells -= bag.cells().len();
        bag.push(&mut self.heap, term);
        self.memory.bag_cells += bag.cells().len();
        // The list must fit on the heap while the bag is still there.
        self.check_growth(2 * self.memory.bag_cells)
    }

    /// The newest bag's terms as a list that ends in `tail`.
    pub fn close_bag(&mut self, tail: Cell) -> Cell {
        let Some(mut bag) = self.pop_bag() else { return tail };
        let list = bag.paste(&mut self.heap, tail);
        if bag.cells().len() < 1024 && self.globals.spare_bags.len() < 16 {
            bag.clear();
            self.globals.spare_bags.push(bag);
        }
        list
    }

    fn pop_bag(&mut self) -> Option<Bag> {
        let (_, bag) = self.globals.bags.pop()?;
        self.memory.bag_cells -= bag.cells().len();
        Some(bag)
    }

    /// Drops the bags that were opened after the choice point at `level`.
    pub(super) fn drop_bags_above(&mut self, level: usize) {
        while self.globals.bags.last().is_some_and(|&(opened_at, _)| opened_at >= level) {
            self.pop_bag();
        }
    }
}
