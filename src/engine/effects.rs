//! Keeps account of the effects that built-ins have, and refuses them during a dry run.
//!
//! A *dry run* runs a goal only to watch it, as `why/1` does, so it must leave no trace. Every
//! effect of every library comes down to a built-in, and each built-in passes here with the
//! [`Effect`] that its row declares.

use super::{Builtin, Effect, Machine};
use crate::term::{Atom, Cell, ErrorKind, Result};

#[derive(Default)]
pub struct Effects {
    /// How many built-ins have done more than write.
    count: u64,
    /// The first that changed something for good, since this was last taken.
    pub first_change: Option<&'static str>,
    /// Whether the query is to stop before it changes the world or waits for it.
    pub is_stopping: bool,
    /// In a dry run, the global variable whose value is the oldest term that it may change.
    dry_run: Option<Atom>,
}

impl Machine {
    /// A count that goes up whenever the same goal could have come to give other answers.
    pub fn effects_so_far(&self) -> u64 {
        self.effects.count + self.evaluator.chances_taken
    }

    pub fn is_dry_run(&self) -> bool {
        self.effects.dry_run.is_some()
    }

    /// From now on, nothing that is there already can be changed.
    pub fn begin_dry_run(&mut self) {
        let name = self.heap.atoms.intern("$dry_run");
        let cell = self.global_cell(name);
        let oldest = self.heap.pair(Cell::NIL, Cell::NIL);
        self.assign(cell, oldest);
        self.effects.dry_run = Some(name);
        self.evaluator.refuses_chance = true;
        self.streams.refuse_changes(true);
    }

    pub fn end_dry_run(&mut self) {
        self.effects.dry_run = None;
        self.evaluator.refuses_chance = false;
        self.streams.refuse_changes(false);
    }

    /// Ends a dry run whose start an exception has undone. A limit can run out just before its
    /// cleanup handler is in place, or inside that.
    pub(super) fn end_abandoned_dry_run(&mut self) {
        if self.effects.dry_run.is_some_and(|name| self.global(name).is_none()) {
            self.end_dry_run();
        }
    }

    /// Comes before each built-in that is written in Rust.
    #[inline(always)]
    pub(super) fn admit(&mut self, row: &'static Builtin, args: &[Cell]) -> Result<()> {
        if row.effect > Effect::Output { self.note_effect(row, args) } else { Ok(()) }
    }

    #[inline(never)]
    fn note_effect(&mut self, row: &'static Builtin, args: &[Cell]) -> Result<()> {
        self.effects.count += 1;
        if let Some(name) = self.effects.dry_run {
            let oldest = self.global(name).filter(|oldest| oldest.is_compound());
            let is_older = args.iter().take(2).any(|term| {
                term.is_compound() && oldest.is_none_or(|oldest| term.index() < oldest.index())
            });
            if row.effect > Effect::InPlace || (row.effect == Effect::InPlace && is_older) {
                return Err(ErrorKind::Refused(row.name).into());
            }
        } else if row.effect == Effect::World && self.effects.is_stopping {
            return (self.polling.hook)(self, Err(ErrorKind::Interrupt.into()));
        } else if row.effect > Effect::InPlace {
            self.effects.first_change.get_or_insert(row.name);
        }
        Ok(())
    }
}
