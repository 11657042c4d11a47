//! Getting text out of arguments and into them, for every built-in that works on text.
//!
//! Text comes as an atom, a string, a number, or a list of codes or characters. Most built-ins
//! take any atomic term, some take lists too, and each gives its result in one form.

use std::borrow::Cow;

use super::slow_numbers::{SLOW_BITS, stoppably};
use crate::engine::Machine;
use crate::syntax::{Quotes, format_number};
use crate::term::{Cell, Error, Heap, Result, Tag, Term, nearest_size};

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
    let kind = || if kind == "atomic" && heap.resolve(term) == Cell::NIL { "atom" } else { kind };
    atomic_text(heap, term).ok_or_else(|| heap.expected(kind(), term))
}

/// The term itself, or a string in place of a number that takes long to write.
#[inline]
pub fn spelled(machine: &mut Machine, term: Cell) -> Result<Cell> {
    if !matches!(machine.heap.view(term), Term::Big | Term::Rational) {
        return Ok(term);
    }
    let Some(number) = machine.heap.as_number(term).filter(|number| number.bits() >= SLOW_BITS)
    else {
        return Ok(term);
    };
    let text = stoppably(machine, number.bits(), move || format_number(&number))?;
    build_text(machine, Quotes::String, &text)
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

/// Why a term is no list of codes or characters.
enum Flaw {
    Unbound,
    /// What this element should have been.
    Element(&'static str, Cell),
    NoList,
}

impl Flaw {
    fn error(self, expected: &str, whole: Cell) -> Error {
        match self {
            Flaw::Unbound => Error::instantiation(),
            Flaw::Element(kind, element) => Error::type_error(kind, element),
            Flaw::NoList => Error::type_error(expected, whole),
        }
    }
}

fn list_text(heap: &Heap, list: Cell) -> std::result::Result<Cow<'_, str>, Flaw> {
    let Some((first, _)) = heap.as_pair(list) else {
        return match heap.resolve(list) {
            Cell::NIL => Ok("".into()),
            other if other.is_var() => Err(Flaw::Unbound),
            other => heap.as_string(other).map(Cow::from).ok_or(Flaw::NoList),
        };
    };
    let holds_chars = as_char(heap, first).is_some();
    let kind = if holds_chars { "character" } else { "character_code" };
    let (mut text, mut rest) = (String::with_capacity(24), heap.resolve(list));
    // More pairs than cells would be a cycle.
    for _ in 0..heap.top() {
        if rest.tag() != Tag::Pair {
            break;
        }
        let element = heap.at(rest.index());
        let character = match element.as_atom() {
            Some(atom) if holds_chars => heap.atoms.as_character(atom),
            _ => as_code(element).filter(|_| !holds_chars),
        };
        match character {
            Some(character) => text.push(character),
            None if element.is_var() => return Err(Flaw::Unbound),
            None => return Err(Flaw::Element(kind, element)),
        }
        rest = heap.at(rest.index() + 1);
    }
    match rest {
        Cell::NIL => Ok(text.into()),
        _ if rest.is_var() => Err(Flaw::Unbound),
        _ => Err(Flaw::NoList),
    }
}

/// The text of a string, or of a list that holds only codes or only characters.
pub fn expect_list_text(heap: &Heap, list: Cell) -> Result<Cow<'_, str>> {
    list_text(heap, list).map_err(|flaw| flaw.error("list", list))
}

fn not_text(heap: &Heap, term: Cell) -> Error {
    list_text(heap, term).err().unwrap_or(Flaw::NoList).error("text", term)
}

/// The text of an atom, a string or a list.
pub fn text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    match heap.view(term) {
        Term::Atom(_) if heap.resolve(term) != Cell::NIL => atomic_text(heap, term),
        _ => list_text(heap, term).ok(),
    }
}

pub fn expect_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    text(heap, term).ok_or_else(|| not_text(heap, term))
}

/// The text of an atomic term or a list.
pub fn any_text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    atomic_text(heap, term).or_else(|| text(heap, term))
}

pub fn expect_any_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    any_text(heap, term).ok_or_else(|| not_text(heap, term))
}

/// An integer that is not negative.
pub fn expect_count(heap: &Heap, term: Cell) -> Result<usize> {
    let count = heap.expect_integer(term)?;
    if count < 0 { Err(Error::domain("not_less_than_zero", term)) } else { Ok(nearest_size(count)) }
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

/// Unifies `list` with `text`. It may be open, or any list of characters or codes, or a string.
pub fn unify_list_text(
    machine: &mut Machine,
    list: Cell,
    form: Quotes,
    text: &str,
) -> Result<bool> {
    match list_text(&machine.heap, list) {
        Ok(given) => Ok(given == text),
        Err(Flaw::Unbound) => unify_exactly(machine, list, form, text),
        Err(flaw) => Err(flaw.error("list", list)),
    }
}

/// An error unless `term` is a list, or may yet become one.
pub fn expect_list_start(heap: &Heap, term: Cell) -> Result<()> {
    let is_fit = term.is_var() || term == Cell::NIL || heap.as_pair(term).is_some();
    if is_fit { Ok(()) } else { Err(Error::type_error("list", term)) }
}

/// Makes a list of texts whose number only the input knows, as long as there is room for it.
pub fn build_texts<'t>(
    machine: &mut Machine,
    form: Quotes,
    texts: impl Iterator<Item = &'t str>,
) -> Result<Cell> {
    let (mut parts, start) = (Vec::new(), machine.heap.top());
    for text in texts {
        parts.push(build_text(machine, form, text)?);
        if parts.len() % 1024 == 0 {
            machine.check_room(machine.heap.top() - start + 2 * parts.len())?;
            machine.check_interrupt()?;
        }
    }
    machine.note_new_atom();
    Ok(machine.heap.list(&parts))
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
            machine.check_room(text.len() * 4)?;
            let elements = machine.heap.expect_list(built)?;
            built = machine.heap.list_with_tail(elements, tail);
        }
        Ok(machine.unify(self.term, built))
    }
}
