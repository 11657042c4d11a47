//! Unification, and the trailing that lets backtracking undo it.

use std::hint::cold_path;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Machine;
use super::hot::Followed::{Bound, Unbound};
use super::hot::{Hot, Variable};
use crate::term::{Atom, Cell, Heap, Revisits, Tag};

impl Machine {
    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub(super) unsafe fn bind(&mut self, hot: Hot, variable: Cell, value: Cell) {
        if !self.bind_plainly(hot, Variable::at(variable), value) {
            self.bind_slowly(variable, value);
        }
    }

    /// The same, unless the variable has attributes or the trail would have to grow.
    #[inline(always)]
    pub(super) unsafe fn bind_plainly(
        &mut self,
        hot: Hot,
        variable: Variable,
        value: Cell,
    ) -> bool {
        let Variable { cell: variable, is_plain } = variable;
        if !is_plain {
            cold_path();
            return false;
        }
        if variable.index() < self.stacks.trail_below {
            if self.stacks.trail.len() == self.stacks.trail.capacity() {
                cold_path();
                return false;
            }
            self.stacks.trail.push(variable);
        }
        hot.set_variable(variable, value);
        true
    }

    #[cold]
    fn bind_slowly(&mut self, variable: Cell, value: Cell) {
        if !variable.has_attributes() {
            self.stacks.trail.push(variable);
            return self.heap.set(variable.index(), value);
        }
        self.polling.woken.push((self.heap.cells()[variable.index() + 1], value));
        (self.polling.attention, self.polling.at) = (true, 0);
        self.assign(variable.index(), value);
    }

    /// Overwrites any heap cell until backtracking restores it. It wakes nothing.
    #[inline]
    pub fn assign(&mut self, index: usize, value: Cell) {
        if index < self.stacks.trail_below {
            self.stacks.trail.extend([self.heap.cells()[index], Cell::pointer(Tag::Header, index)]);
        }
        self.heap.set(index, value);
    }

    /// Unifies two terms as far as their outermost parts. Gives them resolved if that is not all.
    #[inline(always)]
    unsafe fn unify_outside(
        &mut self,
        hot: Hot,
        a: Cell,
        b: Cell,
    ) -> ControlFlow<bool, (Cell, Cell)> {
        let (variable, value) = match (hot.follow(a), hot.follow(b)) {
            (Bound(a), Bound(b)) if a == b => return Break(true),
            (Bound(a), Bound(_)) if a.is_immediate() => return Break(false),
            (Bound(a), Bound(b)) => return Continue((a, b)),
            (Unbound(variable), Bound(value)) | (Bound(value), Unbound(variable)) => {
                (variable.cell, value)
            }
            (Unbound(a), Unbound(b)) if a.cell == b.cell => return Break(true),
            // A plain variable is bound before an attributed one, and a younger before an older.
            (Unbound(Variable { cell: a, .. }), Unbound(Variable { cell: b, .. })) => {
                let (older, younger) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
                if younger.has_attributes() && !older.has_attributes() {
                    cold_path();
                    (older, younger)
                } else {
                    (younger, older)
                }
            }
        };
        self.bind(hot, variable, value);
        Break(true)
    }

    #[inline(always)]
    pub(super) unsafe fn unify_constant(&mut self, hot: Hot, term: Cell, constant: Cell) -> bool {
        let term = hot.resolve(term);
        if term.is_var() {
            self.bind(hot, term, constant);
            return true;
        }
        term == constant
    }

    #[inline(always)]
    fn expect_on_heap(&self, terms: [Cell; 2]) {
        let is_on_heap = |term: Cell| term.index() < self.heap.top() || !term.is_pointer();
        assert!(terms.into_iter().all(is_on_heap), "a term has outlived its cells");
    }

    /// Makes two terms equal, if they can be. After a failure some bindings may remain, so
    /// the caller must fail too.
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        self.expect_on_heap([a, b]);
        // SAFETY: both terms are on the heap, and so are their parts (rule 1).
        unsafe {
            if self.database.checks_occurs {
                return self.unify_checking_occurs(a, b);
            }
            let hot = self.hot();
            self.unify_in_line(hot, a, b)
        }
    }

    /// Unifies as the flag `occurs_check` says. Unification cannot raise an error, so for that it
    /// succeeds without the binding, and wakes a goal that raises it.
    #[cold]
    unsafe fn unify_checking_occurs(&mut self, a: Cell, b: Cell) -> bool {
        if !self.flags.cycles_are_errors || self.tentatively(|machine| machine.unify_finitely(a, b))
        {
            return self.unify_finitely(a, b);
        }
        let bindings = self.tentatively(|machine| {
            let (hot, start) = (machine.hot(), machine.stacks.trail.len());
            let unifies = machine.unify_in_line(hot, a, b);
            let variables =
                machine.stacks.trail[start..].iter().filter(|entry| unifies && entry.is_var());
            Vec::from_iter(variables.map(|&it| (it, machine.heap.cells()[it.index()])))
        });
        for (variable, value) in bindings {
            if self.heap.contains(value, |part| part == variable) {
                let module = self.heap.atom("$cycle");
                let hook = self.heap.compound(Atom::ATT, &[module, variable, Cell::NIL]);
                self.polling.woken.push((hook, value));
                self.review_attention();
                return true;
            }
            let hot = self.hot();
            self.bind(hot, variable, value);
        }
        false
    }

    /// Like [`Machine::unify`], but fails if a variable would come to contain itself.
    #[cold]
    pub fn unify_finitely(&mut self, a: Cell, b: Cell) -> bool {
        self.expect_on_heap([a, b]);
        // SAFETY: both terms are on the heap, and so are their parts (rule 1).
        unsafe {
            let (hot, start) = (self.hot(), self.stacks.trail.len());
            // Every binding goes on the trail, to be found there.
            self.stacks.trail_below = self.heap.top();
            let contains_itself = |heap: &Heap, variable: Cell| {
                let value = heap.resolve(variable);
                heap.as_compound(value).is_some_and(|compound| {
                    heap.args(compound).any(|arg| heap.contains(arg, |part| part == value))
                }) && heap.leads_back(variable.index())
            };
            self.unify_in_line(hot, a, b)
                && !self.stacks.trail[start..]
                    .iter()
                    .any(|&entry| entry.is_var() && contains_itself(&self.heap, entry))
        }
    }

    #[inline(always)]
    pub(super) unsafe fn unify_in_line(&mut self, hot: Hot, a: Cell, b: Cell) -> bool {
        match self.unify_outside(hot, a, b) {
            Break(unifies) => unifies,
            Continue((a, b)) => self.unify_parts(a, b),
        }
    }

    /// Unifies two resolved terms, neither of them a variable.
    #[inline(never)]
    pub(super) unsafe fn unify_parts(&mut self, mut a: Cell, mut b: Cell) -> bool {
        let (hot, mut revisits) = (self.hot(), Revisits::within(&self.heap));
        self.unify_later.clear();
        // The arguments that are being unified: where the next two are, and how many are left.
        let (mut left, mut right, mut count) = (0, 0, 0);
        loop {
            let (x, y) = (a.index(), b.index());
            let inner = match a.tag() {
                tag if tag != b.tag() => return false,
                Tag::Pair => (x, y, 2),
                Tag::Struct if hot.cell(x) == hot.cell(y) => {
                    (x + 1, y + 1, hot.cell(x).functor().arity as usize)
                }
                Tag::Boxed if self.heap.box_at(a) == self.heap.box_at(b) => (0, 0, 0),
                _ => return false,
            };
            if !revisits.is_repeat((x, y), inner.2, self.unify_later.len()) {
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
                let outside = self.unify_outside(hot, hot.cell(left), hot.cell(right));
                (left, right, count) = (left + 1, right + 1, count - 1);
                match outside {
                    Break(true) => {}
                    Break(false) => return false,
                    Continue(inner) => break (a, b) = inner,
                }
            }
        }
    }

    /// Runs `test`, then undoes its bindings. No goal that they would wake is run.
    pub fn tentatively<T>(&mut self, test: impl FnOnce(&mut Machine) -> T) -> T {
        let (trail, woken) = (self.stacks.trail.len(), self.polling.woken.len());
        let trail_below = std::mem::replace(&mut self.stacks.trail_below, self.heap.top());
        let result = test(self);
        let hot = self.hot();
        // SAFETY: the trail is undone only to a length that it had, between two entries.
        unsafe { self.undo_trail(hot, trail) };
        self.stacks.trail_below = trail_below.max(self.stacks.heap_floor);
        self.polling.woken.truncate(woken);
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
            let start = machine.stacks.trail.len();
            machine.unify(a, b).then(|| {
                // Unification trails only variables: each is its entry, or its entry's old value.
                let variables = machine.stacks.trail[start..].iter().filter(|entry| entry.is_var());
                variables
                    .map(|&variable| (variable, machine.heap.cells()[variable.index()]))
                    .collect()
            })
        })
    }
}
