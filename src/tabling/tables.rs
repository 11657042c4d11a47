//! The tables, and which of them to run next.
//!
//! A call that meets an unfinished table reads the answers that are there, and fails. If that
//! table grows afterwards, the caller's table is run again. Tables that depend on each other
//! form a *group*, whose oldest member runs them until none grows; then all are complete.
//!
//! Running a table again is cheap, because it skips the derivations that use only answers it
//! has seen before: the last read that a derivation can make starts after the old answers,
//! unless an earlier read took a new one. It also skips the rules that made no read the last time.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::{AnswerId, Conditions};
use super::variants::{Copies, Variants};
use crate::engine::StoredClause;
use crate::term::{AtomMarks, Cell};

/// What is known of one call, up to the names of its variables.
#[derive(Clone, Copy, Default)]
pub enum Table {
    #[default]
    Fresh,
    /// Its position among the unfinished tables.
    Unfinished(usize),
    /// Its answers are `count` of [`Tables::complete`], from `first` on.
    Complete { first: usize, count: u32 },
}

/// The answers that an unfinished table has so far.
#[derive(Default)]
pub struct Answers {
    /// The values of the call's variables, without the arguments that have a mode.
    pub distinct: Variants,
    pub best: Option<Box<Best>>,
}

/// The whole answers of a table with modes. A better one is added at the end, so it counts as new.
#[derive(Default)]
pub struct Best {
    pub log: Copies,
    pub is_replaced: Vec<bool>,
    /// For each of the `distinct` answers, the entry of the log that stands.
    pub latest: Vec<usize>,
}

impl Answers {
    pub fn entries(&self) -> &Copies {
        self.best.as_ref().map_or(&self.distinct.copies, |best| &best.log)
    }

    /// The first entry from `from` on that has not been replaced.
    pub fn next_entry(&self, from: usize) -> Option<usize> {
        (from..self.entries().len())
            .find(|&at| self.best.as_ref().is_none_or(|best| !best.is_replaced[at]))
    }
}

/// How far a derivation has come. It is kept where backtracking restores it.
#[derive(Clone, Copy, Default)]
pub struct Path {
    /// How many answers it took from unfinished tables.
    reads: usize,
    has_new_answer: bool,
}

impl From<Path> for Cell {
    fn from(path: Path) -> Cell {
        Cell::size(2 * path.reads + usize::from(path.has_new_answer))
    }
}

impl From<Cell> for Path {
    fn from(cell: Cell) -> Path {
        let bits = cell.as_int().unwrap_or(0) as usize;
        Path { reads: bits / 2, has_new_answer: bits % 2 == 1 }
    }
}

/// What one run of a table's clauses read from unfinished tables.
#[derive(Default)]
struct Run {
    /// For each such table, how many entries every read of it got through.
    seen: FxHashMap<usize, usize>,
    /// The reads that have not reached their end. A cut leaves some for good.
    open_reads: usize,
}

/// A rule that a table runs again.
pub struct Rule {
    pub stored: Rc<StoredClause>,
    /// Such a rule always runs, since it may keep the later clauses from doing so.
    pub has_cut: bool,
    pub is_needed: bool,
}

#[derive(Default)]
pub struct Reruns {
    pub rules: Vec<Rule>,
    pub running: usize,
}

#[derive(Default)]
struct Unfinished {
    table: usize,
    answers: Answers,
    /// The positions to run again if this table grows.
    waiting: FxHashSet<usize>,
    this_run: Run,
    last_run: Run,
    /// The most reads that any of its derivations has made.
    most_reads: usize,
    /// Made for its second run.
    reruns: Option<Box<Reruns>>,
}

#[derive(Default)]
pub struct Tables {
    /// The calls, numbered as `all` is.
    pub calls: Variants,
    pub all: Vec<Table>,
    /// The answers of all complete tables, in one block since most tables have only one.
    pub complete: Copies,
    pub conditions: Conditions,
    /// Roughly what they take.
    pub bytes: usize,
    /// Oldest first. The fields below hold positions in it.
    unfinished: Vec<Unfinished>,
    /// The first of each group.
    leaders: Vec<usize>,
    /// Those whose clauses are running, innermost last.
    running: Vec<usize>,
    /// Those that have answers to catch up with.
    behind: BTreeSet<usize>,
}

impl Tables {
    pub fn is_busy(&self) -> bool {
        !self.unfinished.is_empty()
    }

    pub fn answers(&mut self, position: usize) -> &mut Answers {
        &mut self.unfinished[position].answers
    }

    pub fn reruns(&mut self, position: usize) -> &mut Option<Box<Reruns>> {
        &mut self.unfinished[position].reruns
    }

    /// One answer of a table without modes, finished or not.
    pub fn answer(&self, (table, entry): AnswerId) -> Option<&[Cell]> {
        let (copies, first, count) = match *self.all.get(table)? {
            Table::Fresh => return None,
            Table::Complete { first, count } => (&self.complete, first, count as usize),
            Table::Unfinished(position) => {
                let entries = self.unfinished[position].answers.entries();
                (entries, 0, entries.len())
            }
        };
        (entry < count).then(|| copies.get(first + entry))
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark_cells(self.calls.copies.cells());
        marks.mark_cells(self.complete.cells());
        for Unfinished { answers, .. } in &self.unfinished {
            marks.mark_cells(answers.distinct.copies.cells());
            answers.best.iter().for_each(|best| marks.mark_cells(best.log.cells()));
        }
    }

    /// Starts the first run of a fresh table, as a group of its own.
    pub fn open(&mut self, table: usize) {
        let position = self.unfinished.len();
        self.all[table] = Table::Unfinished(position);
        self.unfinished.push(Unfinished { table, ..Unfinished::default() });
        self.leaders.push(position);
        self.running.push(position);
    }

    /// Ends a run. If `table` leads a group, starts the next run that the group needs and gives
    /// its table, or else completes the group.
    pub fn next_run(&mut self, table: usize) -> Option<usize> {
        let &Table::Unfinished(first) = self.all.get(table)? else { return None };
        let ended = self.running.pop()?;
        let state = &mut self.unfinished[ended];
        state.last_run = std::mem::take(&mut state.this_run);
        if self.leaders.last() != Some(&first) {
            return None;
        }
        // Going round the group lets answers gather between two runs of one table.
        let next = self.behind.range(first..ended.max(first)).next_back();
        if let Some(&position) = next.or_else(|| self.behind.range(first..).next_back()) {
            self.behind.remove(&position);
            self.running.push(position);
            return Some(self.unfinished[position].table);
        }
        self.leaders.pop();
        let refuted = (!self.conditions.is_empty()).then(|| {
            let group = self.unfinished[first..].iter();
            let sizes = Vec::from_iter(group.map(|it| (it.table, it.answers.entries().len())));
            self.conditions.settle(&sizes)
        });
        for Unfinished { table, answers, .. } in &self.unfinished[first..] {
            let (first, mut from) = (self.complete.len(), 0);
            while let Some(entry) = answers.next_entry(from) {
                if refuted.as_ref().is_none_or(|refuted| !refuted.contains(&(*table, entry))) {
                    self.complete.push(answers.entries().get(entry));
                }
                from = entry + 1;
            }
            let count = (self.complete.len() - first) as u32;
            self.all[*table] = Table::Complete { first, count };
        }
        self.unfinished.truncate(first);
        None
    }

    /// Forgets an unfinished table and those that were opened after it.
    pub fn abandon(&mut self, table: usize) {
        let Some(&Table::Unfinished(first)) = self.all.get(table) else {
            return;
        };
        for member in self.unfinished.drain(first..) {
            self.all[member.table] = Table::Fresh;
            self.conditions.forget(member.table, member.answers.entries().len());
        }
        for positions in [&mut self.leaders, &mut self.running] {
            positions.truncate(positions.partition_point(|&position| position < first));
        }
        self.behind.split_off(&first);
    }

    pub fn note_growth(&mut self, position: usize) {
        if !self.unfinished[position].waiting.is_empty() {
            let waiting = std::mem::take(&mut self.unfinished[position].waiting);
            // An abandoned table leaves its position behind.
            self.behind.extend(waiting.into_iter().filter(|&at| at < self.unfinished.len()));
        }
    }

    fn reader(&mut self) -> Option<&mut Unfinished> {
        self.unfinished.get_mut(*self.running.last()?)
    }

    /// The running table starts to read the unfinished one at `position`, from the entry given.
    pub fn start_read(&mut self, position: usize, path: Path) -> usize {
        while self.leaders.pop_if(|leader| *leader > position).is_some() {}
        let table = self.unfinished[position].table;
        let Some(reader) = self.reader() else { return 0 };
        if let Some(Reruns { rules, running }) = reader.reruns.as_deref_mut() {
            rules.get_mut(*running).into_iter().for_each(|rule| rule.is_needed = true);
        }
        reader.this_run.open_reads += 1;
        reader.most_reads = reader.most_reads.max(path.reads + 1);
        let needs_old_answers = path.has_new_answer
            || path.reads + 1 < reader.most_reads
            || reader.last_run.open_reads > 0;
        if needs_old_answers { 0 } else { reader.last_run.seen.get(&table).copied().unwrap_or(0) }
    }

    /// The path after the running table has read this entry.
    pub fn extend(&mut self, path: Path, table: usize, entry: usize) -> Path {
        let seen = self.reader().and_then(|reader| reader.last_run.seen.get(&table).copied());
        let has_new_answer = path.has_new_answer || entry >= seen.unwrap_or(0);
        Path { reads: path.reads + 1, has_new_answer }
    }

    /// The running table has read all that the unfinished one at `position` has now.
    pub fn end_read(&mut self, position: usize) {
        let source = &mut self.unfinished[position];
        source.waiting.extend(self.running.last());
        let (table, count) = (source.table, source.answers.entries().len());
        let Some(reader) = self.reader() else { return };
        reader.this_run.open_reads = reader.this_run.open_reads.saturating_sub(1);
        reader.this_run.seen.entry(table).or_insert(count);
    }
}
