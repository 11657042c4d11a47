//! Going through clauses that may change meanwhile: calling a dynamic predicate, `clause/2`
//! and `retract/1`.
//!
//! A search sees the clauses as they were when it began (the *logical update view*). It always
//! looks one match ahead, so that the last match leaves no choice point.

use std::rc::Rc;

use super::builtin::Prepared;
use super::choices::Kind;
use super::database::{BEFORE_ALL, OpenCursor};
use super::{Address, ControlFn, Machine, Next, StoredClause, stubs};
use crate::compile::{self, Entry, PredicateId, Reg};
use crate::term::{Cell, Compound, Result};

/// A position in a search through a predicate's clauses.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub predicate: PredicateId,
    /// The database's generation when the search began.
    generation: u64,
    /// The order number from which to look on.
    from: i64,
}

impl Cursor {
    fn to_cells(self) -> [Cell; 3] {
        [
            Cell::int(self.predicate.0.into()),
            Cell::int(self.generation as i64),
            Cell::int(self.from),
        ]
    }

    /// Reads the cursor that [`Machine::push_cursor`] put at the end of a retry's arguments.
    pub fn from_cells(cells: &[Cell]) -> Cursor {
        let [predicate, generation, from] = *cells.last_chunk().expect("a cursor is three cells");
        Cursor {
            predicate: PredicateId(predicate.index() as u32),
            generation: generation.index() as u64,
            from: from.as_int().unwrap_or(0),
        }
    }
}

impl Machine {
    /// A search from the first clause that there is now.
    pub fn cursor(&self, predicate: PredicateId) -> Cursor {
        Cursor { predicate, generation: self.database.generation(), from: BEFORE_ALL }
    }

    /// The next clause whose head may unify with `head`, and the cursor for the one after.
    #[inline]
    pub fn find_clause(
        &mut self,
        cursor: Cursor,
        head: Cell,
    ) -> Option<(Rc<StoredClause>, Option<Cursor>)> {
        let slots = self.heap.as_compound(head).map_or(0..0, |head| head.slots());
        let store = &mut self.database[cursor.predicate].store;
        let (clause, next) =
            store.find(&self.heap, &self.heap.cells()[slots], cursor.generation, cursor.from)?;
        Some((clause, next.map(|from| Cursor { from, ..cursor })))
    }

    /// Like [`Machine::push_retry`], with a cursor added to the state.
    pub fn push_cursor(&mut self, cursor: Cursor, next: ControlFn, state: &[Cell]) {
        let mut cells = [Cell::NIL; 8];
        cells[..state.len()].copy_from_slice(state);
        cells[state.len()..][..3].copy_from_slice(&cursor.to_cells());
        self.forget_closed_cursors(cursor.predicate);
        self.push_retry_of_kind(Kind::Cursor, next, &cells[..state.len() + 3]);
        self.note_cursor(cursor);
    }

    fn note_cursor(&mut self, Cursor { predicate, generation, from }: Cursor) {
        self.database[predicate].store.cursors.push(OpenCursor {
            level: self.stacks.level,
            generation,
            from,
        });
    }

    /// A cut removes choice points without a word, so a store's list of searches is checked here.
    fn forget_closed_cursors(&mut self, predicate: PredicateId) {
        // SAFETY: a level is read only if it is still on the stack (rule 5).
        unsafe {
            while let Some(last) = self.database[predicate].store.cursors.last()
                && !self.is_open_cursor(last.level, Cell::int(last.from))
            {
                self.database[predicate].store.cursors.pop();
            }
        }
    }

    /// Removes a clause. Searches that began before still see it.
    pub fn erase(&mut self, predicate: PredicateId, clause: &Rc<StoredClause>) {
        self.forget_closed_cursors(predicate);
        self.database.erase(predicate, clause);
    }

    pub(super) unsafe fn first_clause(&mut self, predicate: PredicateId) -> Result<Address> {
        if self.has_settled(predicate) {
            return self.settle(predicate);
        }
        let (cursor, level) = (self.cursor(predicate), self.stacks.level);
        let arity = self.database[predicate].functor.arity as usize;
        let Some((stored, next)) = self.find_for_registers(cursor, arity) else {
            return Ok(stubs::fail());
        };
        if let Some(from) = next {
            let cursor = Cursor { from, ..cursor };
            self.registers[arity..][..3].copy_from_slice(&cursor.to_cells());
            self.forget_closed_cursors(predicate);
            self.start_guard(self.database[predicate].next_clause_stub());
            self.realise_guard(Kind::Cursor, arity + 3);
            self.note_cursor(cursor);
        }
        self.run_clause(&stored, arity, level)
    }

    /// Goes on with the search whose choice point has just been popped, and puts that back.
    pub(super) unsafe fn next_clause(&mut self, predicate: PredicateId) -> Result<Address> {
        let arity = self.database[predicate].functor.arity as usize;
        let cursor = Cursor { predicate, ..Cursor::from_cells(&self.registers[..arity + 3]) };
        let level = self.stacks.level;
        // A loop that fails back into a table of facts may never make a call.
        if self.heap.top() >= self.polling.at {
            self.restore_popped_choice_with(arity + 2, Cell::int(cursor.from));
            return self.poll(0, stubs::fail());
        }
        let Some((stored, next)) = self.find_for_registers(cursor, arity) else {
            return Ok(stubs::fail());
        };
        if let Some(from) = next {
            // While its choice point is off the stack, its old note counts as closed.
            self.forget_closed_cursors(predicate);
            self.restore_popped_choice_with(arity + 2, Cell::int(from));
            self.note_cursor(Cursor { from, ..cursor });
        }
        self.run_clause(&stored, arity, level)
    }

    #[inline(always)]
    fn find_for_registers(
        &mut self,
        Cursor { predicate, generation, from }: Cursor,
        arity: usize,
    ) -> Option<(Rc<StoredClause>, Option<i64>)> {
        self.database[predicate].store.find(&self.heap, &self.registers[..arity], generation, from)
    }

    #[inline(always)]
    unsafe fn run_clause(
        &mut self,
        stored: &StoredClause,
        arity: usize,
        level: usize,
    ) -> Result<Address> {
        if !stored.is_fact {
            return self.enter_rule(stored, arity, level);
        }
        Ok(if self.unify_with_fact(stored) { self.stacks.continuation } else { self.backtrack() })
    }

    /// Runs one rule for a goal. If there is a `retry`, it stands for the later clauses, and the
    /// rule's cuts remove it. Only a [`ControlFn`] may do this.
    pub fn try_rule(
        &mut self,
        stored: &StoredClause,
        goal: Compound,
        retry: Option<(ControlFn, &[Cell])>,
    ) -> Result<Next> {
        let level = self.stacks.level;
        retry.into_iter().for_each(|(next, state)| self.push_retry(next, state));
        // Nothing would keep the code of an erased clause.
        if stored.is_erased() || stored.arg_slots().len() != goal.arity {
            return Ok(Next::Fail);
        }
        self.registers[..goal.arity].copy_from_slice(&self.heap.cells()[goal.slots()]);
        self.enter_rule(stored, goal.arity, level).map(|start| Next::Enter(Prepared(start)))
    }

    fn enter_rule(&mut self, stored: &StoredClause, arity: usize, level: usize) -> Result<Address> {
        self.registers[arity] = Cell::size(level);
        let mut code = stored.code.borrow_mut();
        Ok(match &*code {
            Some(code) => code.start(),
            None => code
                .insert(compile::compile(
                    &mut self.heap,
                    &mut self.database,
                    &stored.clause,
                    Entry::GivenLevel,
                )?)
                .start(),
        })
    }

    /// A fact needs no code: its arguments are unified with the registers as they are stored.
    #[inline(always)]
    unsafe fn unify_with_fact(&mut self, stored: &StoredClause) -> bool {
        let (term, slots) = (&stored.clause.term, stored.arg_slots());
        let mut copy = None;
        for (at, &own) in term.cells()[slots.clone()].iter().enumerate() {
            let hot = self.hot();
            let given = hot.register(at as Reg);
            let unifies = if own.is_immediate() {
                self.unify_constant(hot, given, own)
            } else {
                let start = *copy.get_or_insert_with(|| {
                    let start = self.heap.paste_cells(term.cells());
                    self.keep_margin();
                    start
                });
                self.unify(given, self.heap.cells()[start + slots.start + at])
            };
            if !unifies {
                return false;
            }
        }
        true
    }
}
