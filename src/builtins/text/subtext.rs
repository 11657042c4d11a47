//! The searches that atoms and strings share: `atom_concat/3`, `sub_atom/5` and their twins.
//!
//! A choice point keeps its place in the text in bytes as well as in characters, so that going
//! through a long text does not count it from the start for each answer.

use std::borrow::Cow;

use crate::builtins::arguments::text::*;
use crate::engine::{Machine, Next};
use crate::syntax::Quotes;
use crate::term::{Cell, Error, Heap, Result};

/// A result's form, as a cell that a choice point can keep.
fn form_cell(form: Quotes) -> Cell {
    Cell::size(usize::from(form == Quotes::String))
}

fn form_of(cell: Cell) -> Quotes {
    if cell == form_cell(Quotes::String) { Quotes::String } else { Quotes::Atom }
}

/// The text of a term that is known to be atomic.
fn known_text(heap: &Heap, term: Cell) -> std::borrow::Cow<'_, str> {
    atomic_text(heap, term).unwrap_or_default()
}

/// `atom_concat/3` or `string_concat/3`.
pub fn concatenate(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<Next> {
    let args = [spelled(machine, args[0])?, spelled(machine, args[1])?, spelled(machine, args[2])?];
    let known = |term: Cell| {
        (!term.is_var()).then(|| expect_atomic(&machine.heap, term, "atomic")).transpose()
    };
    let (target, text) = match (known(args[0])?, known(args[1])?, known(args[2])?) {
        (Some(start), Some(end), _) => {
            machine.check_room((start.len() + end.len()) / 8)?;
            (args[2], Some([start, end].concat()))
        }
        (_, _, None) => return Err(Error::instantiation()),
        (Some(start), _, Some(whole)) => (args[1], whole.strip_prefix(&*start).map(String::from)),
        (_, Some(end), Some(whole)) => (args[0], whole.strip_suffix(&*end).map(String::from)),
        (_, _, Some(whole)) if args[0] == args[1] => {
            let halves = whole.split_at_checked(whole.len() / 2).filter(|(a, b)| a == b);
            (args[0], halves.map(|(half, _)| half.to_owned()))
        }
        _ => return split(machine, &[args[0], args[1], args[2], form_cell(form), Cell::size(0)]),
    };
    let Some(text) = text else { return Ok(Next::Fail) };
    unify_text(machine, target, form, &text).map(Next::from)
}

fn split(machine: &mut Machine, state: &[Cell]) -> Result<Next> {
    let &[start, end, whole, form, offset] = state else { unreachable!() };
    let text = known_text(&machine.heap, whole).into_owned();
    let (before, after) = text.split_at(offset.index());
    if let Some(next) = after.chars().next() {
        let offset = Cell::size(before.len() + next.len_utf8());
        machine.push_retry(split, &[start, end, whole, form, offset]);
    }
    let form = form_of(form);
    Ok((unify_exactly(machine, start, form, before)? && unify_exactly(machine, end, form, after)?)
        .into())
}

/// A call of `sub_atom/5` or `sub_string/5`, and the next part of the text to try.
#[derive(Clone, Copy)]
struct Search {
    /// The text, then `Before`, `Length`, `After` and the part.
    args: [Cell; 5],
    form: Quotes,
    /// The characters in the whole text.
    total: usize,
    /// Where the part starts, in characters and in bytes.
    start: usize,
    offset: usize,
    length: usize,
}

/// `sub_atom/5` or `sub_string/5`.
pub fn subtext(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<Next> {
    let args = [spelled(machine, args[0])?, args[1], args[2], args[3], spelled(machine, args[4])?];
    let heap = &machine.heap;
    let kind = if form == Quotes::Atom { "atom" } else { "string" };
    let text = expect_atomic(heap, args[0], kind)?;
    let ruler = heap.ruler(args[0]);
    let total = ruler.count(&text);
    let count = |position: usize| optional_count(heap, args[position]);
    let (before, mut length, after) = (count(1)?, count(2)?, count(3)?);
    if !args[4].is_var() {
        length = Some(expect_atomic(heap, args[4], kind)?.chars().count());
    }
    let known = [before, length, after].into_iter().flatten();
    let Some(spare) = total.checked_sub(known.fold(0, usize::saturating_add)) else {
        return Ok(Next::Fail);
    };
    let start = before.or(length.and(after).map(|_| spare));
    let length = length.or(after.map(|_| spare)).unwrap_or(0);
    let mut search = Search { args, form, total, start: start.unwrap_or(0), offset: 0, length };
    search.offset =
        if total == text.len() { search.start } else { ruler.offset(&text, search.start) };
    if !args[4].is_var() && start.is_none() {
        let Some(first) = search.next_occurrence(heap) else { return Ok(Next::Fail) };
        search = first;
    }
    search.answer(machine)
}

impl Search {
    /// The offset that lies `count` characters after `offset`.
    fn skip(&self, text: &str, offset: usize, count: usize) -> usize {
        if self.total == text.len() {
            return offset + count;
        }
        offset + text[offset..].chars().take(count).map(char::len_utf8).sum::<usize>()
    }

    /// The first place, from this one on, where the given part is.
    fn next_occurrence(self, heap: &Heap) -> Option<Search> {
        let rest = &known_text(heap, self.args[0])[self.offset..];
        let distance = rest.find(&*known_text(heap, self.args[4]))?;
        let start = self.start + rest[..distance].chars().count();
        Some(Search { start, offset: self.offset + distance, ..self })
    }

    /// The part to try after this one, if the arguments leave any freedom.
    fn following(self, heap: &Heap) -> Option<Search> {
        let [_, before, length, after, part] = self.args.map(|arg| !arg.is_var());
        let (length, can_grow) = (length || part, self.start + self.length < self.total);
        if !length && !after && can_grow {
            return Some(Search { length: self.length + 1, ..self });
        }
        let length = match (length, after) {
            _ if before || self.start == self.total => None,
            (true, true) => None,
            (true, false) => can_grow.then_some(self.length),
            (false, true) => self.length.checked_sub(1),
            (false, false) => Some(0),
        }?;
        let offset = self.skip(&known_text(heap, self.args[0]), self.offset, 1);
        let moved = Search { start: self.start + 1, offset, length, ..self };
        if part { moved.next_occurrence(heap) } else { Some(moved) }
    }

    fn answer(self, machine: &mut Machine) -> Result<Next> {
        if let Some(next) = self.following(&machine.heap) {
            let mut state = [form_cell(self.form); 10];
            state[..5].copy_from_slice(&self.args);
            state[6..].copy_from_slice(
                &[next.total, next.start, next.offset, next.length].map(Cell::size),
            );
            machine.push_retry(Search::resume, &state);
        }
        let text = known_text(&machine.heap, self.args[0]);
        let (part, mut buffer) = (&text[self.offset..], [0; 4]);
        let part = match part.chars().next().filter(|_| self.length == 1) {
            Some(only) => Cow::Borrowed(&*only.encode_utf8(&mut buffer)),
            None => Cow::Owned(
                part[..self.skip(&text, self.offset, self.length) - self.offset].to_owned(),
            ),
        };
        let counts = [self.start, self.length, self.total - self.start - self.length];
        let fits = (self.args[1..].iter().zip(counts.map(Cell::size)))
            .all(|(&arg, count)| arg == count || machine.unify(arg, count));
        Ok((fits && unify_text(machine, self.args[4], self.form, &part)?).into())
    }

    fn resume(machine: &mut Machine, state: &[Cell]) -> Result<Next> {
        let args = std::array::from_fn(|position| state[position]);
        let [total, start, offset, length] = std::array::from_fn(|n| state[6 + n].index());
        Search { args, form: form_of(state[5]), total, start, offset, length }.answer(machine)
    }
}
