//! Unification, and the unchecked heap access that it and the run loop are built on.

use super::Machine;
use crate::term::{Cell, Revisits, Tag};

impl Machine {
    #[inline(always)]
    pub(super) fn cell(&self, index: usize) -> Cell {
        debug_assert!(index < self.heap.top());
        // SAFETY: the index comes from a reachable cell (rule 1).
        unsafe { *self.heap.cells().get_unchecked(index) }
    }

    #[inline(always)]
    pub(super) fn set_cell(&mut self, index: usize, value: Cell) {
        debug_assert!(index < self.heap.top());
        // SAFETY: the index comes from a reachable cell (rule 1).
        unsafe { *self.heap.row().get_unchecked_mut(index) = value };
    }

    /// Adds cells to the heap within the margin, and gives the index of the first.
    #[inline(always)]
    pub(super) fn push_cells<const N: usize>(&mut self, cells: [Cell; N]) -> usize {
        let row = self.heap.row();
        let top = row.len();
        debug_assert!(top + N <= row.capacity());
        // SAFETY: there is room (rule 3), and the new length covers only what is written.
        unsafe {
            row.as_mut_ptr().add(top).cast::<[Cell; N]>().write(cells);
            row.set_len(top + N);
        }
        top
    }

    #[inline(always)]
    pub(super) fn push_var(&mut self) -> Cell {
        let variable = Cell::reference(self.heap.top());
        self.push_cells([variable]);
        variable
    }

    #[inline(always)]
    pub(super) fn cut_heap(&mut self, top: usize) {
        debug_assert!(top <= self.heap.top());
        // SAFETY: `top` was the heap's top earlier, and the heap has only grown since.
        unsafe { self.heap.row().set_len(top) };
    }

    #[inline(always)]
    pub(super) fn resolve(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let value = self.cell(cell.index());
            if value == cell {
                break;
            }
            cell = value;
        }
        cell
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub(super) fn bind(&mut self, variable: Cell, value: Cell) {
        if variable.tag() == Tag::Attributed {
            return self.bind_attributed(variable, value);
        }
        self.set_cell(variable.index(), value);
        if variable.index() < self.trail_below {
            self.trail.push(variable);
        }
    }

    #[cold]
    fn bind_attributed(&mut self, variable: Cell, value: Cell) {
        self.woken.push((self.cell(variable.index() + 1), value));
        (self.attention, self.poll_at) = (true, 0);
        self.assign(variable.index(), value);
    }

    /// Overwrites any heap cell until backtracking restores it. It wakes nothing.
    #[inline]
    pub fn assign(&mut self, index: usize, value: Cell) {
        if index < self.trail_below {
            self.trail.extend([self.heap.cells()[index], Cell::pointer(Tag::Header, index)]);
        }
        self.heap.set(index, value);
    }

    /// Binds whichever of two different resolved terms should be bound. One is a variable.
    #[inline(always)]
    fn bind_either(&mut self, a: Cell, b: Cell) {
        // A plain variable goes before an attributed one, and a younger before an older.
        let eagerness = |variable: Cell| (variable.tag() == Tag::Ref, variable.index());
        if !b.is_var() || (a.is_var() && eagerness(a) > eagerness(b)) {
            self.bind(a, b);
        } else {
            self.bind(b, a);
        }
    }

    #[inline(always)]
    pub(super) fn unify_constant(&mut self, term: Cell, constant: Cell) -> bool {
        let term = self.resolve(term);
        if term.is_var() {
            self.bind(term, constant);
            return true;
        }
        term == constant
    }

    /// Makes two terms equal, if they can be. After a failure some bindings may remain, so
    /// the caller must fail too.
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        self.unify_in_line(a, b)
    }

    #[inline(always)]
    pub(super) fn unify_in_line(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if a == b {
            return true;
        }
        if a.is_var() || b.is_var() {
            self.bind_either(a, b);
            return true;
        }
        !a.is_immediate() && self.unify_parts(a, b)
    }

    /// Unifies two resolved terms, neither of them a variable.
    #[inline(never)]
    fn unify_parts(&mut self, mut a: Cell, mut b: Cell) -> bool {
        let mut revisits = Revisits::within(&self.heap);
        self.unify_later.clear();
        // The arguments that are being unified: where the next two are, and how many are left.
        let (mut left, mut right, mut count) = (0, 0, 0);
        loop {
            let (x, y) = (a.index(), b.index());
            let inner = match a.tag() {
                tag if tag != b.tag() => return false,
                Tag::Pair => (x, y, 2),
                Tag::Struct if self.cell(x) == self.cell(y) => {
                    (x + 1, y + 1, self.cell(x).functor().arity as usize)
                }
                Tag::Boxed if self.heap.box_at(a) == self.heap.box_at(b) => (0, 0, 0),
                _ => return false,
            };
            if !revisits.is_repeat((x, y), inner.2) {
                if count > 0 {
                    self.unify_later.push((left, right, count));
                }
                (left, right, count) = inner;
            }
            loop {
                if count == 0 {
                    let Some(outer) = self.unify_later.pop() else { return true };
                    (left, right, count) = outer;
                }
                (a, b) = (self.resolve(self.cell(left)), self.resolve(self.cell(right)));
                (left, right, count) = (left + 1, right + 1, count - 1);
                if a == b {
                    continue;
                }
                if !a.is_var() && !b.is_var() {
                    break;
                }
                self.bind_either(a, b);
            }
        }
    }

    /// Runs `test`, then undoes its bindings. No goal that they would wake is run.
    pub fn tentatively<T>(&mut self, test: impl FnOnce(&mut Machine) -> T) -> T {
        let (trail, woken) = (self.trail.len(), self.woken.len());
        let trail_below = std::mem::replace(&mut self.trail_below, self.heap.top());
        let result = test(self);
        self.undo_trail(trail);
        self.trail_below = trail_below.max(self.heap_floor);
        self.woken.truncate(woken);
        self.review_attention();
        result
    }

    /// Whether two terms unify, leaving aside what attributed variables would say.
    pub fn can_unify(&mut self, a: Cell, b: Cell) -> bool {
        self.tentatively(|machine| machine.unify(a, b))
    }

    /// The bindings that unifying two terms would make, as variables and values.
    pub fn unifier(&mut self, a: Cell, b: Cell) -> Option<Vec<(Cell, Cell)>> {
        self.tentatively(|machine| {
            let start = machine.trail.len();
            machine.unify(a, b).then(|| {
                // Unification trails only variables: each is its entry, or its entry's old value.
                let variables = machine.trail[start..].iter().filter(|entry| entry.is_var());
                variables.map(|&variable| (variable, machine.cell(variable.index()))).collect()
            })
        })
    }
}
