//! Getting text out of arguments and into them, for every built-in that works on text.
//!
//! Text comes as an atom, a string, a number, or a list of codes or characters. Most built-ins
//! take any atomic term, some take lists too, and each gives its result in one form.

use std::borrow::Cow;

use crate::engine::Machine;
use crate::syntax::{Quotes, format_number};
use crate::term::{Cell, Error, Heap, Result, Term};

/// The text of an atom, a string or a number. `[]` has none.
#[inline]
pub fn atomic_text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    match heap.view(term) {
        Term::Atom(_) if heap.resolve(term) == Cell::NIL => None,
        Term::Atom(atom) => Some(heap.atoms.text(atom).into()),
        Term::String => heap.as_string(term).map(Cow::from),
        _ => heap.as_number(term).map(|number| format_number(&number).into()),
    }
}

/// Like [`atomic_text`], with an error that asks for a `kind`.
pub fn expect_atomic<'h>(heap: &'h Heap, term: Cell, kind: &'static str) -> Result<Cow<'h, str>> {
    atomic_text(heap, term).ok_or_else(|| heap.expected(kind, term))
}

pub fn as_code(term: Cell) -> Option<char> {
    char::from_u32(term.as_int()?.try_into().ok()?)
}

#[inline]
pub fn as_char(heap: &Heap, term: Cell) -> Option<char> {
    heap.atoms.as_character(heap.resolve(term).as_atom()?)
}

/// A character in any form: an atom, a code, or a text of length one.
pub fn expect_character(heap: &Heap, term: Cell) -> Result<char> {
    let character = as_code(term).or_else(|| text(heap, term)?.parse().ok());
    character.ok_or_else(|| heap.expected("character", term))
}

/// The text of a string, or of a list that holds only codes or only characters.
pub fn expect_list_text(heap: &Heap, list: Cell) -> Result<Cow<'_, str>> {
    if let Some(text) = heap.as_string(list) {
        return Ok(text.into());
    }
    let (length, end) = heap.skip_list(list);
    if end != Cell::NIL {
        return Err(if end.is_var() {
            Error::instantiation()
        } else {
            heap.expected("list", list)
        });
    }
    let holds_chars = heap.as_pair(list).is_some_and(|(first, _)| as_char(heap, first).is_some());
    let kind = if holds_chars { "character" } else { "character_code" };
    let mut text = String::with_capacity(length);
    for element in heap.elements(list) {
        let character = if holds_chars { as_char(heap, element) } else { as_code(element) };
        text.push(character.ok_or_else(|| heap.expected(kind, element))?);
    }
    Ok(text.into())
}

/// The text of an atom, a string or a list.
pub fn text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    match heap.view(term) {
        Term::Atom(_) if heap.resolve(term) != Cell::NIL => atomic_text(heap, term),
        _ => expect_list_text(heap, term).ok(),
    }
}

pub fn expect_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    text(heap, term).ok_or_else(|| heap.expected("text", term))
}

/// The text of an atomic term or a list.
pub fn any_text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    atomic_text(heap, term).or_else(|| text(heap, term))
}

pub fn expect_any_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    any_text(heap, term).ok_or_else(|| heap.expected("text", term))
}

/// An integer that is not negative.
pub fn expect_count(heap: &Heap, term: Cell) -> Result<usize> {
    let count = heap.expect_integer(term)?;
    count.try_into().map_err(|_| Error::domain("not_less_than_zero", term))
}

/// A count, or `None` for a variable.
pub fn optional_count(heap: &Heap, term: Cell) -> Result<Option<usize>> {
    if term.is_var() { Ok(None) } else { expect_count(heap, term).map(Some) }
}

/// The term of this form for `text`, if there is room for it.
pub fn build_text(machine: &mut Machine, form: Quotes, text: &str) -> Result<Cell> {
    let is_list = matches!(form, Quotes::Codes | Quotes::Chars);
    machine.check_room(if is_list { text.len() * 2 } else { text.len() / 8 })?;
    let built = form.build(&mut machine.heap, text);
    if text.len() > 1000 {
        machine.note_new_atom();
    }
    Ok(built)
}

/// Unifies `term` with `text` in exactly this form.
pub fn unify_exactly(machine: &mut Machine, term: Cell, form: Quotes, text: &str) -> Result<bool> {
    let built = build_text(machine, form, text)?;
    Ok(machine.unify(term, built))
}

/// Unifies `term` with `text` in this form. A term that is some text already need only be equal.
pub fn unify_text(machine: &mut Machine, term: Cell, form: Quotes, text: &str) -> Result<bool> {
    if !term.is_var()
        && let Some(given) = any_text(&machine.heap, term)
    {
        return Ok(given == text);
    }
    unify_exactly(machine, term, form, text)
}

/// Where output to a term goes: `atom(A)`, `string(S)`, `codes(Cs, Tail)` and so on.
pub struct Sink {
    form: Quotes,
    term: Cell,
    tail: Option<Cell>,
}

impl Sink {
    pub fn expect(heap: &Heap, term: Cell) -> Result<Sink> {
        let sink = heap.as_compound(term).and_then(|sink| {
            let form = Quotes::named(heap.atoms.text(sink.name))?;
            let tail = match (sink.arity, form) {
                (1, _) => None,
                (2, Quotes::Codes | Quotes::Chars) => Some(heap.arg(sink, 1)),
                _ => return None,
            };
            Some(Sink { form, term: heap.arg(sink, 0), tail })
        });
        sink.ok_or_else(|| heap.expected("output", term))
    }

    pub fn codes(term: Cell, tail: Cell) -> Sink {
        Sink { form: Quotes::Codes, term, tail: Some(tail) }
    }

    pub fn receive(self, machine: &mut Machine, text: &str) -> Result<bool> {
        let mut built = build_text(machine, self.form, text)?;
        if let Some(tail) = self.tail {
            let elements = machine.heap.expect_list(built)?;
            built = machine.heap.list_with_tail(elements, tail);
        }
        Ok(machine.unify(self.term, built))
    }
}
