//! Strings: their parts, and conversions to and from other text.

use super::atoms::{change_case, join, length, read_number, write_number};
use super::characters::{to_lower, to_upper};
use super::stream_arguments::Destination;
use super::subtext::{concatenate, subtext};
use super::text::*;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::syntax::Quotes;
use crate::term::{Cell, Error, Part, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "string_length(+Text, -Length)", length, "Text has Length characters."),
    Builtin::det(
        Pure,
        "string_chars(?String, ?Chars)",
        |m, args| string_list(m, args, Quotes::Chars),
        "Chars is the list of String's characters.",
    ),
    Builtin::det(
        Pure,
        "string_codes(?String, ?Codes)",
        |m, args| string_list(m, args, Quotes::Codes),
        "Codes is the list of the codes of String's characters.",
    ),
    Builtin::det(
        Pure,
        "atom_string(?Atom, ?String)",
        atom_string,
        "Atom and String have the same text.",
    ),
    Builtin::det(
        Pure,
        "number_string(?Number, ?String)",
        number_string,
        "String is the text of Number. Fails if it is no number.",
    ),
    Builtin::det(
        Pure,
        "text_to_string(+Text, -String)",
        text_to_string,
        "String has the text of an atom, a string or a list.",
    ),
    Builtin::det(
        Pure,
        "string_code(+Index, +Text, -Code)",
        string_code,
        "Code is at Index in Text, counting from 1.",
    ),
    Builtin::det(
        Pure,
        "get_string_code(+Index, +Text, -Code)",
        get_string_code,
        "Like string_code/3, with an error if Index is out of range.",
    ),
    Builtin::control(
        Pure,
        "string_concat(?Start, ?End, ?Whole)",
        |m, args| concatenate(m, args, Quotes::String),
        "Whole is the string Start followed by End.",
    ),
    Builtin::control(
        Pure,
        "sub_string(+Text, ?Before, ?Length, ?After, ?Part)",
        |m, args| subtext(m, args, Quotes::String),
        "Part has Length characters of Text, with Before before it and After after it.",
    ),
    Builtin::det(
        Pure,
        "split_string(+Text, +Separators, +Padding, -Parts)",
        split_string,
        "Cuts Text at each of Separators, and strips Padding from the Parts.",
    ),
    Builtin::det(
        Pure,
        "atomics_to_string(+Parts, -String)",
        |m, args| join(m, args, Quotes::String),
        "String joins the atomic terms in Parts.",
    ),
    Builtin::det(
        Pure,
        "atomics_to_string(+Parts, +Separator, -String)",
        |m, args| join(m, args, Quotes::String),
        "String is Parts with Separator between them.",
    ),
    Builtin::det(
        Pure,
        "string_upper(+Text, -Upper)",
        |m, args| change_case(m, args, Quotes::String, to_upper),
        "Upper is the string of Text in capitals.",
    ),
    Builtin::det(
        Pure,
        "string_lower(+Text, -Lower)",
        |m, args| change_case(m, args, Quotes::String, to_lower),
        "Lower is the string of Text in small letters.",
    ),
    Builtin::det(
        Output,
        "normalize_space(+Output, +Text)",
        normalize_space,
        "Writes Text to Output, such as atom(A), with one space between its words.",
    ),
];

fn string_list(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    if args[0].is_var() {
        let text = expect_list_text(&machine.heap, args[1])?.into_owned();
        return unify_exactly(machine, args[0], Quotes::String, &text);
    }
    let text = expect_any_text(&machine.heap, args[0])?.into_owned();
    unify_text(machine, args[1], form, &text)
}

fn atom_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (from, to, form) = match args[0].is_var() {
        true => (args[1], args[0], Quotes::Atom),
        false => (args[0], args[1], Quotes::String),
    };
    let text = any_text(&machine.heap, from).ok_or_else(|| machine.heap.expected("atom", from))?;
    let text = text.into_owned();
    unify_text(machine, to, form, &text)
}

fn number_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if args[1].is_var() {
        return write_number(machine, args[0], args[1], Quotes::String);
    }
    let text = expect_list_text(&machine.heap, args[1])?.into_owned();
    Ok(read_number(&mut machine.heap, &text).is_some_and(|number| machine.unify(args[0], number)))
}

fn text_to_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_text(&machine.heap, args[0])?.into_owned();
    unify_text(machine, args[1], Quotes::String, &text)
}

fn string_code(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let index = expect_count(&machine.heap, args[0])?;
    let text = expect_any_text(&machine.heap, args[1])?;
    let found = index.checked_sub(1).and_then(|before| text.chars().nth(before));
    Ok(found.is_some_and(|character| machine.unify(args[2], Cell::int(character as i64))))
}

fn get_string_code(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let length = expect_any_text(&machine.heap, args[1])?.chars().count();
    if !(1..=length as i64).contains(&machine.heap.expect_integer(args[0])?) {
        let range = Part::Compound("range", vec![Cell::int(1).into(), Cell::size(length).into()]);
        return Err(Error::formal("domain_error", vec![range, args[0].into()]));
    }
    string_code(machine, args)
}

fn split_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_text(&machine.heap, args[0])?.into_owned();
    let separators: Vec<char> = expect_text(&machine.heap, args[1])?.chars().collect();
    let padding: Vec<char> = expect_text(&machine.heap, args[2])?.chars().collect();
    let mut parts = Vec::new();
    let mut rest = Some(text.trim_end_matches(&padding[..]));
    while let Some(text) = rest {
        // Padding goes first, so a run of separators that are padding too counts as one.
        let mut pieces = text.trim_start_matches(&padding[..]).splitn(2, &separators[..]);
        parts.push(machine.heap.string(pieces.next().unwrap_or("").trim_end_matches(&padding[..])));
        rest = pieces.next();
    }
    let parts = machine.heap.list(&parts);
    Ok(machine.unify(args[3], parts))
}

fn normalize_space(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let destination = Destination::expect(machine, args[0])?;
    let text = expect_atomic(&machine.heap, args[1], "atomic")?;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    destination.receive(machine, &text)
}
