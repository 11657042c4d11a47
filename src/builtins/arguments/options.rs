//! Reading lists of options such as `[quoted(true), max_depth(3)]`.

use std::rc::Rc;

use crate::term::{Atom, Cell, Error, Heap, Result};

/// Each option's name and value. `name=Value` is `name(Value)`.
pub fn options(heap: &Heap, list: Cell) -> Result<Vec<(Rc<str>, Cell)>> {
    options_or_switches(heap, list, "")
}

/// The same, where each of the words in `switches` may stand alone for `name(true)`.
pub fn options_or_switches(
    heap: &Heap,
    list: Cell,
    switches: &str,
) -> Result<Vec<(Rc<str>, Cell)>> {
    let is_switch = |name| switches.split_whitespace().any(|word| word == heap.atoms.text(name));
    let parts = |option: Cell| {
        let (name, value) = match (heap.matches(option, Atom::EQUALS), heap.as_callable(option)) {
            (Some([name, value]), _) => {
                (name.as_atom().ok_or_else(|| heap.expected("option", option))?, value)
            }
            (_, Some(call)) if call.arity == 0 && is_switch(call.name) => {
                (call.name, Atom::TRUE.into())
            }
            (_, Some(call)) if call.arity == 1 => (call.name, heap.arg(call, 0)),
            _ => return Err(heap.expected("option", option)),
        };
        Ok((heap.atoms.shared_text(name), value))
    };
    let list = heap.strip_module(Atom::USER, list).1;
    let (length, end) = heap.skip_list(list);
    let all = heap.elements(list).take(length).map(parts).collect::<Result<_>>()?;
    if end == Cell::NIL { Ok(all) } else { Err(heap.expected("list", end)) }
}

pub fn expect_bool(heap: &Heap, term: Cell) -> Result<bool> {
    match heap.atom_text(term) {
        Some("true" | "on") => Ok(true),
        Some("false" | "off") => Ok(false),
        _ if matches!(term.as_int(), Some(0 | 1)) => Ok(term == Cell::int(1)),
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
