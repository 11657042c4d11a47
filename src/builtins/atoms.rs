//! Taking atoms apart, putting them together, and turning them into numbers.

use super::characters::{to_lower, to_upper};
use super::subtext::{concatenate, subtext};
use super::text::*;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::syntax::{Quotes, format_number, parse_number};
use crate::term::{Cell, Error, Heap, Result};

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
    Builtin::det(Pure, "atom_prefix(+Atom, +Prefix)", atom_prefix, "Atom starts with Prefix."),
];

pub fn length(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let text = expect_any_text(heap, args[0])?;
    let is_ascii = args[0].as_atom().is_some_and(|atom| heap.atoms.is_ascii(atom));
    let length = if is_ascii { text.len() } else { text.chars().count() };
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
    let text = match args[0].as_atom().filter(|_| args[0] != Cell::NIL) {
        Some(atom) => machine.heap.atoms.shared_text(atom),
        None => expect_atomic(&machine.heap, args[0], "atom")?.into(),
    };
    let end = machine.heap.skip_list(args[1]).1;
    if !end.is_var() && end != Cell::NIL && machine.heap.as_string(args[1]).is_none() {
        return Err(Error::type_error("list", args[1]));
    }
    unify_text(machine, args[1], form, &text)
}

fn char_code(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &mut machine.heap;
    if !args[1].is_var() {
        heap.expect_integer(args[1])?;
    }
    if args[0].is_var() {
        let character = as_code(args[1]).ok_or_else(|| heap.expected("character_code", args[1]))?;
        let character = heap.character(character);
        return Ok(machine.unify(args[0], character));
    }
    let character = as_char(heap, args[0]).ok_or_else(|| heap.expected("character", args[0]))?;
    Ok(machine.unify(args[1], Cell::int(character as i64)))
}

/// Unifies `target` with the text of the number `term`.
pub fn write_number(machine: &mut Machine, term: Cell, target: Cell, form: Quotes) -> Result<bool> {
    let number = machine.heap.as_number(term);
    let number = number.ok_or_else(|| machine.heap.expected("number", term))?;
    unify_text(machine, target, form, &format_number(&number))
}

/// The number that `text` writes, if it writes one.
pub fn read_number(heap: &mut Heap, text: &str) -> Option<Cell> {
    parse_number(text).map(|number| heap.number(&number))
}

fn number_list(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    let text = match expect_list_text(&machine.heap, args[1]) {
        Ok(text) => text.into_owned(),
        Err(error) if args[0].is_var() => return Err(error),
        Err(_) => return write_number(machine, args[0], args[1], form),
    };
    let number = read_number(&mut machine.heap, text.trim_start());
    let number = number.ok_or_else(|| Error::syntax("illegal_number"))?;
    Ok(machine.unify(args[0], number))
}

fn atom_number(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if args[0].is_var() {
        return write_number(machine, args[1], args[0], Quotes::Atom);
    }
    let heap = &machine.heap;
    let text = heap.atom_text(args[0]).or_else(|| heap.as_string(args[0]));
    let number = parse_number(text.ok_or_else(|| Error::type_error("atom", args[0]))?);
    let number = number.map(|number| machine.heap.number(&number));
    Ok(number.is_some_and(|number| machine.unify(args[1], number)))
}

fn name(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !args[0].is_var() {
        let text = expect_atomic(&machine.heap, args[0], "atomic")?.into_owned();
        return unify_text(machine, args[1], Quotes::Codes, &text);
    }
    let text = expect_list_text(&machine.heap, args[1])?.into_owned();
    let atomic = read_number(&mut machine.heap, &text).unwrap_or_else(|| machine.heap.atom(&text));
    Ok(machine.unify(args[0], atomic))
}

fn find_in_any_case(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let folded = |term| -> Result<String> {
        Ok(expect_atomic(&machine.heap, term, "atom")?.chars().map(to_lower).collect())
    };
    let (whole, part) = (folded(args[0])?, folded(args[2])?);
    if let Some(before) = optional_count(&machine.heap, args[1])? {
        return Ok(whole.chars().skip(before).collect::<String>().starts_with(&part));
    }
    let before = whole.find(&part).map(|offset| Cell::size(whole[..offset].chars().count()));
    Ok(before.is_some_and(|before| machine.unify(args[1], before)))
}

fn atomic_concat(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let parts = machine.heap.list(&args[..2]);
    join(machine, &[parts, args[2]], Quotes::Atom)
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
        let (text, separator) =
            (expect_atomic(heap, whole, "text")?.into_owned(), separator.to_owned());
        let parts: Vec<Cell> = text.split(&separator).map(|part| machine.heap.atom(part)).collect();
        let parts = machine.heap.list(&parts);
        return Ok(machine.unify(list, parts));
    }
    let mut joined = String::new();
    for (position, part) in heap.expect_list(list)?.into_iter().enumerate() {
        joined.extend(separator.as_deref().filter(|_| position > 0));
        joined.push_str(&expect_atomic(heap, part, "text")?);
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
    let text: String =
        expect_atomic(&machine.heap, args[0], "atomic")?.chars().map(change).collect();
    unify_text(machine, args[1], form, &text)
}

fn atom_prefix(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = |term| expect_atomic(&machine.heap, term, "atom");
    Ok(text(args[0])?.starts_with(&*text(args[1])?))
}
