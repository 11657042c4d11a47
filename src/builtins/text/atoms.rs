//! Taking atoms apart, putting them together, and turning them into numbers.

use super::characters::{to_lower, to_upper};
use super::subtext::{concatenate, subtext};
use crate::builtins::arguments::slow_numbers::stoppably;
use crate::builtins::arguments::text::*;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::syntax::{Quotes, format_number, parse_number};
use crate::term::{Cell, Error, Heap, Number, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "atom_length(+Atom, -Length)", length, "Atom has Length characters."),
    Builtin::det(
        Pure,
        "atom_chars(?Atom, ?Chars)",
        |m, args| atom_list(m, args, Quotes::Chars),
        "Chars is the list of Atom's characters.",
    ),
    Builtin::det(
        Pure,
        "atom_codes(?Atom, ?Codes)",
        |m, args| atom_list(m, args, Quotes::Codes),
        "Codes is the list of the codes of Atom's characters.",
    ),
    Builtin::det(
        Pure,
        "char_code(?Char, ?Code)",
        char_code,
        "Code is the number of the character Char.",
    ),
    Builtin::det(
        Pure,
        "number_chars(?Number, ?Chars)",
        |m, args| number_list(m, args, Quotes::Chars),
        "Chars is the list of the characters that write Number.",
    ),
    Builtin::det(
        Pure,
        "number_codes(?Number, ?Codes)",
        |m, args| number_list(m, args, Quotes::Codes),
        "Codes is the list of the codes that write Number.",
    ),
    Builtin::det(
        Pure,
        "atom_number(?Atom, ?Number)",
        atom_number,
        "Atom is the text of Number. Fails if it is no number.",
    ),
    Builtin::det(
        Pure,
        "name(?Atomic, ?Codes)",
        name,
        "Codes writes Atomic, which is a number if it can be.",
    ),
    Builtin::control(
        Pure,
        "atom_concat(?Start, ?End, ?Whole)",
        |m, args| concatenate(m, args, Quotes::Atom),
        "Whole is the atom Start followed by End.",
    ),
    Builtin::control(
        Pure,
        "sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)",
        |m, args| subtext(m, args, Quotes::Atom),
        "Part has Length characters of Atom, with Before before it and After after it.",
    ),
    Builtin::det(
        Pure,
        "sub_atom_icasechk(+Atom, ?Before, +Part)",
        find_in_any_case,
        "Part is in Atom after Before characters, in either case.",
    ),
    Builtin::det(
        Pure,
        "atomic_concat(+Start, +End, -Whole)",
        atomic_concat,
        "Whole is the atom that joins two atomic terms.",
    ),
    Builtin::det(
        Pure,
        "atomic_list_concat(+Parts, -Atom)",
        |m, args| join(m, args, Quotes::Atom),
        "Atom joins the atomic terms in Parts.",
    ),
    Builtin::det(
        Pure,
        "atomic_list_concat(?Parts, +Separator, ?Atom)",
        |m, args| join(m, args, Quotes::Atom),
        "Atom is Parts with Separator between them. Also splits Atom.",
    ),
    Builtin::det(
        Pure,
        "upcase_atom(+Text, -Upper)",
        |m, args| change_case(m, args, Quotes::Atom, to_upper),
        "Upper is the atom of Text in capitals.",
    ),
    Builtin::det(
        Pure,
        "downcase_atom(+Text, -Lower)",
        |m, args| change_case(m, args, Quotes::Atom, to_lower),
        "Lower is the atom of Text in small letters.",
    ),
    Builtin::control(Pure, "atom_prefix(+Atom, ?Prefix)", atom_prefix, "Atom starts with Prefix."),
];

pub fn length(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let whole = spelled(machine, args[0])?;
    let heap = &machine.heap;
    let text = expect_any_text(heap, whole)?;
    let length = heap.ruler(whole).count(&text);
    if !args[1].is_var() {
        heap.expect_integer(args[1])?;
    }
    Ok(machine.unify(args[1], Cell::size(length)))
}

fn atom_list(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    if args[0].is_var() {
        let text = expect_list_text(&machine.heap, args[1])?.into_owned();
        return unify_exactly(machine, args[0], Quotes::Atom, &text);
    }
    let whole = spelled(machine, args[0])?;
    let text = match whole.as_atom().filter(|_| args[0] != Cell::NIL) {
        Some(atom) => machine.heap.atoms.shared_text(atom),
        None => expect_atomic(&machine.heap, whole, "atom")?.into(),
    };
    unify_list_text(machine, args[1], form, &text)
}

fn char_code(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &mut machine.heap;
    if !args[1].is_var() {
        heap.expect_integer(args[1])?;
        as_code(args[1]).ok_or_else(|| heap.expected("character_code", args[1]))?;
    }
    if args[0].is_var() {
        let character = as_code(args[1]).ok_or_else(|| heap.expected("character_code", args[1]))?;
        let character = heap.character(character);
        return Ok(machine.unify(args[0], character));
    }
    let character = as_char(heap, args[0]).ok_or_else(|| heap.expected("character", args[0]))?;
    Ok(machine.unify(args[1], Cell::int(character as i64)))
}

pub fn expect_number(heap: &Heap, term: Cell) -> Result<Number> {
    heap.as_number(term).ok_or_else(|| heap.expected("number", term))
}

/// The text of the number `term`.
pub fn write_number(machine: &Machine, term: Cell) -> Result<String> {
    let number = expect_number(&machine.heap, term)?;
    stoppably(machine, number.bits(), move || format_number(&number))
}

/// The number that `text` writes, if it writes one.
pub fn read_number(machine: &mut Machine, text: &str) -> Result<Option<Cell>> {
    let (bits, text) = (text.len().saturating_mul(3), text.to_owned());
    let number = stoppably(machine, bits, move || parse_number(&text))?;
    Ok(number.map(|number| machine.heap.number(&number)))
}

fn number_list(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    if !args[0].is_var() {
        expect_number(&machine.heap, args[0])?;
    }
    let text = match expect_list_text(&machine.heap, args[1]) {
        Ok(text) => text.into_owned(),
        Err(error) if args[0].is_var() => return Err(error),
        Err(_) => {
            let text = write_number(machine, args[0])?;
            return unify_list_text(machine, args[1], form, &text);
        }
    };
    let number = read_number(machine, text.trim_start())?;
    let is_too_large = || {
        text.trim_start().parse().is_ok_and(f64::is_infinite)
            && text.ends_with(|c: char| c.is_ascii_digit())
    };
    let cause = || if is_too_large() { "float_overflow" } else { "illegal_number" };
    let number = number.ok_or_else(|| Error::syntax(cause()))?;
    Ok(machine.unify(args[0], number))
}

fn atom_number(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let text = heap.atom_text(args[0]).filter(|_| args[0] != Cell::NIL);
    if let Some(text) = text.or_else(|| heap.as_string(args[0])).map(String::from) {
        return Ok(
            read_number(machine, &text)?.is_some_and(|number| machine.unify(args[1], number))
        );
    }
    if !args[0].is_var() && args[1].is_var() {
        return Err(Error::type_error("atom", args[0]));
    }
    let text = write_number(machine, args[1])?;
    unify_exactly(machine, args[0], Quotes::Atom, &text)
}

fn name(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !args[0].is_var() {
        let whole = spelled(machine, args[0])?;
        let text = atomic_text(&machine.heap, whole).map(String::from);
        let text = text.ok_or_else(|| Error::type_error("atomic", whole))?;
        return unify_list_text(machine, args[1], Quotes::Codes, &text);
    }
    let text = expect_list_text(&machine.heap, args[1])?.into_owned();
    let atomic = read_number(machine, &text)?.unwrap_or_else(|| machine.heap.atom(&text));
    Ok(machine.unify(args[0], atomic))
}

/// A small letter of the part matches either case, and a capital only itself.
fn find_in_any_case(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let chars =
        |term| expect_any_text(&machine.heap, term).map(|text| Vec::from_iter(text.chars()));
    let (whole, part) = (chars(args[0])?, chars(args[2])?);
    let given = optional_count(&machine.heap, args[1])?;
    for before in given.map_or(0..=whole.len(), |before| before..=before) {
        let Some(rest) = whole.get(before..).filter(|rest| rest.len() >= part.len()) else { break };
        if part.iter().zip(rest).all(|(&wanted, &c)| wanted == c || wanted == to_lower(c)) {
            return Ok(machine.unify(args[1], Cell::size(before)));
        }
        machine.check_interrupt()?;
    }
    Ok(false)
}

fn atomic_concat(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    for &part in &args[..2] {
        let part = spelled(machine, part)?;
        expect_atomic(&machine.heap, part, "atomic")?;
    }
    concatenate(machine, args, Quotes::Atom).map(|next| matches!(next, Next::Succeed))
}

/// `atomic_list_concat`, with or without a separator as the middle argument.
pub fn join(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    let (heap, list, whole) = (&machine.heap, args[0], args[args.len() - 1]);
    let separator =
        if args.len() == 3 { Some(expect_atomic(heap, args[1], "text")?) } else { None };
    let end = heap.skip_list(list).1;
    let is_open = end.is_var() || end == Cell::NIL && heap.elements(list).any(Cell::is_var);
    if let Some(separator) = separator.as_deref().filter(|_| is_open && !whole.is_var()) {
        if separator.is_empty() {
            return Err(Error::domain("non_empty_atom", args[1]));
        }
        let separator = separator.to_owned();
        let whole = spelled(machine, whole)?;
        let text = expect_atomic(&machine.heap, whole, "atomic")?.into_owned();
        let parts = build_texts(machine, Quotes::Atom, text.split(&separator))?;
        return Ok(machine.unify(list, parts));
    }
    if !end.is_var() && end != Cell::NIL && !end.is_compound() {
        return Err(Error::type_error("list", end));
    }
    let (mut joined, separator) = (String::with_capacity(64), separator.map(String::from));
    for (position, part) in heap.expect_list(list)?.into_iter().enumerate() {
        let part = spelled(machine, part)?;
        joined.extend(separator.as_deref().filter(|_| position > 0));
        match part.as_int() {
            Some(integer) => joined.push_str(itoa::Buffer::new().format(integer)),
            None => joined.push_str(&expect_atomic(&machine.heap, part, "text")?),
        }
        machine.check_room(joined.len() / 8)?;
    }
    unify_exactly(machine, whole, form, &joined)
}

pub fn change_case(
    machine: &mut Machine,
    args: &[Cell],
    form: Quotes,
    change: fn(char) -> char,
) -> Result<bool> {
    let whole = spelled(machine, args[0])?;
    let text: String = expect_atomic(&machine.heap, whole, "atomic")?.chars().map(change).collect();
    if !args[1].is_var() {
        let kind = if form == Quotes::Atom { "atom" } else { "string" };
        return Ok(expect_atomic(&machine.heap, args[1], kind)? == text);
    }
    unify_exactly(machine, args[1], form, &text)
}

fn atom_prefix(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let [length, after] = [(); 2].map(|()| machine.heap.new_var());
    subtext(machine, &[args[0], Cell::size(0), length, after, args[1]], Quotes::Atom)
}
