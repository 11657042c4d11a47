//! Strings: their parts, and conversions to and from other text.

use super::atoms::{change_case, expect_number, join, length, read_number, write_number};
use super::characters::{to_lower, to_upper};
use super::subtext::{concatenate, subtext};
use crate::builtins::arguments::streams::Destination;
use crate::builtins::arguments::text::*;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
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
    Builtin::usually_det(
        Pure,
        "string_code(?Index, +Text, -Code)",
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
    let whole = spelled(machine, args[0])?;
    let text = match expect_any_text(&machine.heap, whole) {
        Ok(text) => text.into_owned(),
        Err(_) if !machine.heap.is_ground(whole) && text(&machine.heap, args[1]).is_some() => {
            return Ok(false);
        }
        Err(error) => return Err(error),
    };
    unify_text(machine, args[1], form, &text)
}

fn atom_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let [atom, string] = [spelled(machine, args[0])?, spelled(machine, args[1])?];
    let heap = &machine.heap;
    let (text, to, form) = match (any_text(heap, atom), any_text(heap, string)) {
        (Some(text), _) => (text.into_owned(), string, Quotes::String),
        (_, Some(text)) => (text.into_owned(), atom, Quotes::Atom),
        _ if atom.is_var() => return Err(heap.expected("string", string)),
        _ => return Err(heap.expected("atom", atom)),
    };
    unify_text(machine, to, form, &text)
}

fn number_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !args[0].is_var() {
        expect_number(&machine.heap, args[0])?;
    }
    match expect_list_text(&machine.heap, args[1]).map(String::from) {
        Ok(text) => {
            Ok(read_number(machine, &text)?.is_some_and(|number| machine.unify(args[0], number)))
        }
        Err(error) if args[0].is_var() || machine.heap.is_ground(args[1]) => Err(error),
        Err(_) => {
            let text = write_number(machine, args[0])?;
            unify_exactly(machine, args[1], Quotes::String, &text)
        }
    }
}

fn text_to_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_text(&machine.heap, args[0])?.into_owned();
    unify_text(machine, args[1], Quotes::String, &text)
}

fn character_at(machine: &Machine, term: Cell, text: &str, position: usize) -> Option<char> {
    text[machine.heap.ruler(term).offset(text, position)..].chars().next()
}

fn string_code(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let index = optional_count(&machine.heap, args[0])?;
    let text = expect_text(&machine.heap, args[1])?;
    let Some(index) = index else {
        let text = text.into_owned();
        let codes = build_text(machine, Quotes::Codes, &text)?;
        let goal = machine.heap.term("nth1", &[args[0], codes, args[2]]);
        let lists = machine.heap.atoms.intern("lists");
        return Ok(Next::Call(machine.heap.qualified(lists, goal)));
    };
    let found = index.checked_sub(1).and_then(|at| character_at(machine, args[1], &text, at));
    Ok(found.is_some_and(|character| machine.unify(args[2], Cell::int(character as i64))).into())
}

fn get_string_code(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_any_text(&machine.heap, args[1])?;
    let length = machine.heap.ruler(args[1]).count(&text);
    if !(1..=length as i64).contains(&machine.heap.expect_integer(args[0])?) {
        let range = Part::Compound("range", vec![Cell::int(1).into(), Cell::size(length).into()]);
        return Err(Error::formal("domain_error", vec![range, args[0].into()]));
    }
    let found = character_at(machine, args[1], &text, args[0].index() - 1);
    Ok(found.is_some_and(|character| machine.unify(args[2], Cell::int(character as i64))))
}

fn split_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_text(&machine.heap, args[0])?.into_owned();
    let characters = |term| -> Result<Vec<char>> {
        let mut set: Vec<char> = expect_text(&machine.heap, term)?.chars().collect();
        set.sort_unstable();
        Ok(set)
    };
    let (separators, padding) = (characters(args[1])?, characters(args[2])?);
    expect_list_start(&machine.heap, args[3])?;
    let is_separator = |c: char| separators.binary_search(&c).is_ok();
    let is_padding = |c: char| padding.binary_search(&c).is_ok();
    let mut rest = Some(text.trim_matches(is_padding));
    let fields = std::iter::from_fn(|| {
        let text = rest?;
        // Padding is skipped first, even past a separator, unless the field is plainly empty.
        let text =
            if text.starts_with(is_separator) { text } else { text.trim_start_matches(is_padding) };
        let (field, after) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
        let mut after = after.chars();
        // A separator that is padding too takes the padding after it along.
        rest = after.next().map(|separator| match is_padding(separator) {
            true => after.as_str().trim_start_matches(is_padding),
            false => after.as_str(),
        });
        Some(field.trim_matches(is_padding))
    });
    let parts = build_texts(machine, Quotes::String, fields)?;
    Ok(machine.unify(args[3], parts))
}

fn normalize_space(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let destination = Destination::expect(machine, args[0])?;
    let text = expect_atomic(&machine.heap, args[1], "atomic")?;
    let words: String = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).collect();
    destination.receive(machine, &words)
}
