//! Goals as short texts, however large their arguments are.

use rustc_hash::FxHashMap;

use crate::builtins::term_text;
use crate::engine::Machine;
use crate::syntax::{Highlight, WriteOptions, highlight};
use crate::term::{Cell, Heap, Tag};

const DEPTH: usize = 10;

/// Roughly how many words of text an argument may have before it is left out.
const MOST_WORDS: usize = 1000;

fn is_short(heap: &Heap, term: Cell) -> bool {
    let (mut pending, mut words) = (vec![(term, DEPTH)], 0);
    while let Some((term, depth)) = pending.pop() {
        let compound = heap.as_compound(term).filter(|_| depth > 0);
        words += match term.tag() {
            Tag::Boxed => heap.box_at(term).len(),
            _ => heap.atom_text(term).map_or(0, str::len) / 8 + compound.map_or(0, |it| it.arity),
        };
        if words > MOST_WORDS {
            return false;
        }
        pending
            .extend(compound.into_iter().flat_map(|it| heap.args(it)).map(|arg| (arg, depth - 1)));
    }
    true
}

/// A term as the tracer writes it, with `...` for what is too deep or too long.
pub fn brief(machine: &Machine, term: Cell, mut names: FxHashMap<Cell, String>) -> String {
    let heap = &machine.heap;
    if !is_short(heap, term) {
        let goal = heap.as_compound(term).filter(|goal| goal.arity <= MOST_WORDS);
        let Some(goal) = goal else { return "...".to_owned() };
        let long = heap.args(goal).filter(|&arg| !is_short(heap, arg));
        names.extend(long.map(|arg| (arg, "...".to_owned())));
    }
    let options = WriteOptions { spaced: true, max_depth: DEPTH, ..WriteOptions::writeq() };
    term_text(machine, term, &WriteOptions { variable_names: names, ..options })
}

/// A goal's text with `_` for each variable.
pub fn without_numbered_variables(text: &str) -> String {
    let (mut plain, mut copied) = (String::new(), 0);
    for (_, span) in highlight(text).filter(|&(kind, _)| kind == Highlight::Variable) {
        plain = plain + &text[copied..span.start as usize] + "_";
        copied = span.end as usize;
    }
    plain + &text[copied..]
}
