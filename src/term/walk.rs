//! Visiting every part of a term, also of one that is very deep or cyclic.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Cell, Error, Result, Terms};

/// The cells that a traversal visits before it remembers a step, and the most between two such steps.
const FIRST_GAP: usize = 128;
const WIDEST_GAP: usize = 2048;

/// Few trees leave this many compounds unfinished at once, but a graph with many cycles soon does.
const DEEP: usize = 4096;

/// Ends a traversal of cyclic or heavily shared terms, at next to no cost to ordinary ones.
///
/// It remembers only some steps. The gap to the next grows with each that is new, and shrinks with
/// each that is not, so the work is in proportion to the distinct steps. A tree has no more cells
/// than the row that it lies in, so after that many every step is remembered. So is each that lies
/// very deep.
pub struct Revisits<Step> {
    allowance: usize,
    row: usize,
    allows_two: bool,
    /// The step that was remembered last. A short cycle soon comes back to it.
    landmark: Step,
    memory: Option<Box<Remembered<Step>>>,
}

struct Remembered<Step> {
    /// Each step, with whether it has been taken for the last time.
    steps: FxHashMap<Step, bool>,
    gap: usize,
}

impl<Step: Hash + Eq + Copy + Default> Revisits<Step> {
    #[inline]
    pub fn within(terms: &Terms) -> Self {
        let (row, landmark) = (terms.cells().len(), Step::default());
        Revisits { allowance: FIRST_GAP, row, allows_two: false, landmark, memory: None }
    }

    /// Lets each step be taken twice, so that a traversal sees what is repeated.
    #[inline]
    pub fn allowing_two(self) -> Self {
        Revisits { allows_two: true, ..self }
    }

    /// Whether to skip `step`, which would visit `cells` cells, because it has been taken before.
    /// `depth` is how many compounds are unfinished.
    #[inline]
    pub fn is_repeat(&mut self, step: Step, cells: usize, depth: usize) -> bool {
        match self.allowance.checked_sub(cells) {
            Some(left) if step != self.landmark => {
                self.allowance = left;
                false
            }
            _ => self.remember(step, depth),
        }
    }

    #[cold]
    fn remember(&mut self, step: Step, depth: usize) -> bool {
        self.landmark = step;
        let Remembered { steps, gap } = &mut **self.memory.get_or_insert_with(|| {
            let steps = FxHashMap::with_capacity_and_hasher(14, FxBuildHasher);
            Box::new(Remembered { steps, gap: FIRST_GAP })
        });
        match steps.entry(step) {
            Entry::Vacant(place) => {
                place.insert(!self.allows_two);
                *gap = if depth < DEEP { (2 * *gap + 4).min(WIDEST_GAP).min(self.row) } else { 0 };
                (self.allowance, self.row) = (*gap, self.row - *gap);
                false
            }
            Entry::Occupied(mut place) => {
                (self.allowance, *gap) = (0, *gap / 4);
                place.insert(true)
            }
        }
    }
}

impl Terms {
    /// Shows `visit` each resolved subterm, depth first and left to right, until it breaks.
    /// The parts of a compound may be left out after its second visit. Tells whether any were.
    #[inline]
    fn walk(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<()>,
    ) -> ControlFlow<(), bool> {
        let (mut revisits, mut has_skipped) = (Revisits::within(self).allowing_two(), false);
        let mut later = Vec::new();
        let mut slots = 0..0;
        let mut cell = self.resolve(term);
        loop {
            visit(cell)?;
            if cell.is_compound() {
                let compound = self.compound_at(cell);
                if revisits.is_repeat(cell, compound.arity, later.len()) {
                    has_skipped = true;
                } else {
                    let siblings = std::mem::replace(&mut slots, compound.slots());
                    if !siblings.is_empty() {
                        later.push(siblings);
                    }
                }
            }
            cell = loop {
                if let Some(slot) = slots.next() {
                    break self.at(slot);
                }
                let Some(siblings) = later.pop() else { return ControlFlow::Continue(has_skipped) };
                slots = siblings;
            };
        }
    }

    /// Whether `test` holds for some resolved subterm.
    pub fn contains(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        let stop_at_match =
            |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.walk(term, stop_at_match).is_break()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.contains(term, Cell::is_var)
    }

    /// The distinct unbound variables, in the order that they first appear.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let (mut variables, mut seen) = (Vec::new(), FxHashSet::default());
        let (mut oldest, mut newest) = (usize::MAX, 0);
        self.contains(term, |cell| {
            if !cell.is_var() {
                return false;
            }
            // Most are older or newer than all before them, and need no looking up.
            let is_known = (oldest..=newest).contains(&cell.index())
                && if variables.len() <= 16 {
                    variables.contains(&cell)
                } else {
                    seen.extend(variables[seen.len()..].iter().copied());
                    seen.contains(&cell)
                };
            if !is_known {
                (oldest, newest) = (oldest.min(cell.index()), newest.max(cell.index()));
                variables.push(cell);
            }
            false
        });
        variables
    }

    /// The same, each with whether it appears more than once.
    pub fn occurrences(&self, term: Cell) -> Vec<(Cell, bool)> {
        let mut repeats = IndexMap::with_hasher(FxBuildHasher);
        self.contains(term, |cell| {
            if cell.is_var() {
                repeats.entry(cell).and_modify(|repeats| *repeats = true).or_insert(false);
            }
            false
        });
        repeats.into_iter().collect()
    }

    /// The same for these terms as they are written, where the compounds that `is_named` accepts
    /// are spelled out only as one of `roots`.
    pub fn written_occurrences(
        &self,
        roots: &[Cell],
        is_named: impl Fn(Cell) -> bool,
    ) -> Vec<(Cell, bool)> {
        let mut repeats = IndexMap::with_hasher(FxBuildHasher);
        let mut visits = FxHashMap::<Cell, u8>::default();
        let mut pending: Vec<_> =
            roots.iter().rev().map(|&root| (self.resolve(root), true)).collect();
        while let Some((cell, is_root)) = pending.pop() {
            if cell.is_var() {
                repeats.entry(cell).and_modify(|repeats| *repeats = true).or_insert(false);
            } else if cell.is_compound() && (is_root || !is_named(cell)) {
                // A third visit could tell nothing new.
                let count = visits.entry(cell).or_default();
                if *count < 2 {
                    *count += 1;
                    pending.extend(self.args(self.compound_at(cell)).rev().map(|arg| (arg, false)));
                }
            }
        }
        repeats.into_iter().collect()
    }

    /// Whether the term is plainly finite, and does not repeat its parts very often.
    pub fn is_plain_tree(&self, term: Cell) -> bool {
        self.walk(term, |_| ControlFlow::Continue(())) == ControlFlow::Continue(false)
    }

    /// How many parts the term has if those that it shares count each time, but for its cycles.
    pub fn unshared_size(&self, term: Cell) -> usize {
        let Some(root) = self.as_compound(term) else { return 1 };
        // A compound that is still open counts as one part.
        let mut sizes = FxHashMap::from_iter([(self.resolve(term), 1)]);
        let mut path = vec![(self.resolve(term), root.slots(), 1_usize)];
        let mut last = 0;
        while let Some((parent, slots, size)) = path.last_mut() {
            *size = size.saturating_add(std::mem::take(&mut last));
            match slots.next().map(|slot| self.at(slot)) {
                None => {
                    last = *size;
                    sizes.insert(*parent, last);
                    path.pop();
                }
                Some(child) if child.is_compound() && !sizes.contains_key(&child) => {
                    sizes.insert(child, 1);
                    path.push((child, self.compound_at(child).slots(), 1));
                }
                Some(child) => last = sizes.get(&child).copied().unwrap_or(1),
            }
        }
        last
    }

    /// For a pass that takes a step for each part of a body, shared or not, in a row that had
    /// `cells` cells at its start. An error if the body turns out to be cyclic, or vast.
    #[inline]
    pub fn check_unfolding(&self, body: Cell, steps: usize, cells: usize) -> Result<()> {
        const MOST_REPEATED_STEPS: usize = 1 << 20;
        if steps == cells && self.is_cyclic(body) {
            Err(Error::representation("acyclic_term"))
        } else if steps > cells + MOST_REPEATED_STEPS {
            Err(Error::resource("memory").because("the term repeats its parts too often"))
        } else {
            Ok(())
        }
    }

    /// Whether a cycle goes through this very cell, and not only through the term that it holds.
    pub fn leads_back(&self, start: usize) -> bool {
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(index) = pending.pop() {
            let cell = self.cells()[index];
            let next = match cell {
                _ if cell.is_compound() => self.compound_at(cell).slots(),
                _ if cell.is_var() && cell.index() != index => cell.index()..cell.index() + 1,
                _ => continue,
            };
            if next.contains(&start) {
                return true;
            }
            pending.extend(next.filter(|&slot| seen.insert(slot)));
        }
        false
    }

    pub fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycle_entries(term, |_| false).is_empty()
    }

    /// The compounds at which the term comes back into itself. Every cycle goes through one.
    /// Paths are not followed into inner compounds that `is_known` accepts.
    pub fn cycle_entries(&self, term: Cell, is_known: impl Fn(Cell) -> bool) -> Vec<Cell> {
        #[derive(PartialEq)]
        enum Visit {
            Open,
            Reentered,
            Closed,
        }

        let mut entries = Vec::new();
        let Some(root) = self.as_compound(term).filter(|_| !self.is_plain_tree(term)) else {
            return entries;
        };
        let mut visits = FxHashMap::from_iter([(self.resolve(term), Visit::Open)]);
        let mut path = vec![(self.resolve(term), root.slots())];
        while let Some((parent, slots)) = path.last_mut() {
            let Some(child) = slots.next().map(|slot| self.at(slot)) else {
                visits.insert(*parent, Visit::Closed);
                path.pop();
                continue;
            };
            match visits.get(&child) {
                _ if !child.is_compound() || is_known(child) => {}
                None => {
                    visits.insert(child, Visit::Open);
                    path.push((child, self.compound_at(child).slots()));
                }
                Some(Visit::Open) => {
                    visits.insert(child, Visit::Reentered);
                    entries.push(child);
                }
                _ => {}
            }
        }
        entries
    }
}
