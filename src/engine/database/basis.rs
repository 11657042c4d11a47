//! Which parts of the arguments an index makes its keys from.
//!
//! The simplest is the outermost part of one argument. A *pattern* takes any parts: for the facts
//! `noun([Word|Rest], Rest)` it is the head of the first argument, and for `seen(State)` all of it.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::clauses::StoredClause;
use crate::compile::Key;
use crate::term::{Cell, Terms};

/// How deep inside an argument a pattern tells parts apart, and how many of them.
const DEEPEST: usize = 12;
const MOST_MARKS: usize = 128;

/// What a pattern does with one part. They are listed from the outside in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Skip,
    /// It takes so many of the first parts of this one.
    Whole(usize),
    /// It takes the name, and the marks for so many arguments follow. With theirs they number `marks`.
    Enter {
        arity: usize,
        marks: usize,
    },
}

#[derive(PartialEq, Eq)]
pub enum Basis {
    Outer(usize),
    Pattern(Vec<Mark>),
}

impl Basis {
    /// `None` if there is a variable in the way.
    #[inline(always)]
    pub fn key(&self, terms: &Terms, args: &[Cell]) -> Option<Key> {
        match self {
            Basis::Outer(position) => Key::of(terms, terms.resolve(args[*position])),
            Basis::Pattern(marks) => {
                let mut hasher = FxHasher::default();
                hash_marked(terms, args, marks, &mut hasher)?;
                Some(Key::hashed(hasher.finish()))
            }
        }
    }

    pub fn key_of_clause(&self, stored: &StoredClause) -> Option<Key> {
        self.key(&stored.clause.term, &stored.clause.term.cells()[stored.arg_slots()])
    }

    /// The pattern of the parts that have a value in a call, and in nearly all of some clauses.
    pub fn pattern(heap: &Terms, args: &[Cell], sample: &[&StoredClause], reach: usize) -> Basis {
        let mut marks = Vec::new();
        for (position, &arg) in args.iter().enumerate() {
            let part = |stored: &&'_ StoredClause| stored.arg_slots().start + position;
            let others = sample.iter().map(|it| (&*it.clause.term, it.clause.term.at(part(it))));
            mark((heap, heap.resolve(arg)), others.collect(), (DEEPEST, reach), &mut marks);
        }
        Basis::Pattern(marks)
    }
}

/// A resolved term, and the row that it is in.
type Part<'a> = (&'a Terms, Cell);

fn mark(own: Part, others: Vec<Part>, (depth, reach): (usize, usize), marks: &mut Vec<Mark>) {
    let are_few = |is_open: &dyn Fn(&Part) -> bool| {
        !is_open(&own) && others.iter().filter(|it| is_open(it)).count() <= others.len() / 8
    };
    let has_variable =
        |&(terms, term): &Part| hash_whole(terms, term, reach, &mut FxHasher::default()).is_none();
    if are_few(&has_variable) {
        return marks.push(Mark::Whole(reach));
    }
    let (terms, term) = own;
    if !are_few(&|(_, term)| term.is_var()) {
        return marks.push(Mark::Skip);
    }
    let has_room = |arity| depth > 0 && marks.len() + arity <= MOST_MARKS;
    let Some(compound) = terms.as_compound(term).filter(|it| has_room(it.arity)) else {
        return marks.push(Mark::Whole(1));
    };
    let start = marks.len();
    marks.push(Mark::Skip);
    for position in 0..compound.arity {
        let inner = others.iter().filter_map(|&(terms, other)| {
            let other = terms.as_compound(other).filter(|it| it.arity == compound.arity)?;
            Some((terms, terms.arg(other, position)))
        });
        mark((terms, terms.arg(compound, position)), inner.collect(), (depth - 1, reach), marks);
    }
    marks[start] = Mark::Enter { arity: compound.arity, marks: marks.len() - start - 1 };
}

fn hash_marked(
    terms: &Terms,
    row: &[Cell],
    mut rest: &[Mark],
    hasher: &mut FxHasher,
) -> Option<()> {
    for &term in row {
        let (&mark, later) = rest.split_first()?;
        rest = later;
        match mark {
            Mark::Skip => {}
            Mark::Whole(reach) => hash_whole(terms, terms.resolve(term), reach, hasher)?,
            Mark::Enter { arity, marks } => {
                let term = terms.resolve(term);
                hasher.write_u64(Key::of(terms, term)?.0.bits());
                if let Some(compound) = terms.as_compound(term).filter(|it| it.arity == arity) {
                    hash_marked(terms, &terms.cells()[compound.slots()], rest, hasher)?;
                }
                rest = &rest[marks..];
            }
        }
    }
    Some(())
}

/// Hashes a resolved term's first `reach` parts, unless one is a variable.
#[inline]
fn hash_whole(terms: &Terms, term: Cell, reach: usize, hasher: &mut FxHasher) -> Option<()> {
    if term.is_immediate() {
        hasher.write_u64(term.bits());
        return Some(());
    }
    let (mut term, mut slots, mut later) = (term, 0..0, Vec::new());
    for _ in 0..reach {
        hasher.write_u64(Key::of(terms, term)?.0.bits());
        if term.is_compound() {
            let siblings = std::mem::replace(&mut slots, terms.compound_at(term).slots());
            if !siblings.is_empty() {
                later.push(siblings);
            }
        }
        let next = slots.next().or_else(|| {
            slots = later.pop()?;
            slots.next()
        });
        let Some(slot) = next else { break };
        term = terms.at(slot);
    }
    Some(())
}
