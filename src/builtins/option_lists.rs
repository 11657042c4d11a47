//! Reading lists of options such as `[quoted(true), max_depth(3)]`.

use std::rc::Rc;

use crate::term::{Atom, Cell, Error, Heap, Result};

/// Each option's name and value. `name=Value` is `name(Value)`, and a bare name is `name(true)`.
pub fn options(heap: &Heap, list: Cell) -> Result<Vec<(Rc<str>, Cell)>> {
    let parts = |option: Cell| {
        let (name, value) = match (heap.matches(option, Atom::EQUALS), heap.as_callable(option)) {
            (Some([name, value]), _) => (heap.expect_atom(name)?, value),
            (_, Some(call)) if call.arity == 0 => (call.name, Atom::TRUE.into()),
            (_, Some(call)) => (call.name, heap.arg(call, 0)),
            _ => return Err(heap.expected("option", option)),
        };
        Ok((heap.atoms.shared_text(name), value))
    };
    heap.expect_list(heap.strip_module(Atom::USER, list).1)?.into_iter().map(parts).collect()
}

pub fn expect_bool(heap: &Heap, term: Cell) -> Result<bool> {
    match heap.atom_text(term) {
        Some("true" | "on") => Ok(true),
        Some("false" | "off") => Ok(false),
        _ => Err(heap.expected("bool", term)),
    }
}

/// What the atom `term` means among `choices`, or an error that names the `domain`.
pub fn expect_choice<T: Copy>(
    heap: &Heap,
    term: Cell,
    domain: &str,
    choices: &[(&str, T)],
) -> Result<T> {
    let name = heap.atoms.text(heap.expect_atom(term)?);
    let choice = choices.iter().find(|(known, _)| *known == name);
    choice.map(|&(_, meaning)| meaning).ok_or_else(|| Error::domain(domain, term))
}

/// The first name that `choices` has for `meaning`.
pub fn choice_name<T: PartialEq>(choices: &[(&'static str, T)], meaning: T) -> &'static str {
    choices.iter().find(|(_, known)| *known == meaning).map_or("", |(name, _)| name)
}
