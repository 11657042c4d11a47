//! The kinds of characters, as `char_type/2` and `code_type/2` tell them.

use std::collections::BTreeMap;

use crate::builtins::arguments::text::{as_char, as_code, expect_character};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::syntax::{is_alphanumeric, is_symbol_char, starts_atom, starts_variable};
use crate::term::{Atom, Cell, Error, Heap, Result};
use Class::*;

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Pure,
        "char_type(?Char, ?Type)",
        |m, args| classify(m, args, true),
        "Char is of Type, such as alpha, digit(Weight) or upper(Lower).",
    ),
    Builtin::control(
        Pure,
        "code_type(?Code, ?Type)",
        |m, args| classify(m, args, false),
        "Like char_type/2, with codes for characters.",
    ),
    Builtin::det(
        Database,
        "char_conversion(+From, +To)",
        char_conversion,
        "Notes that From stands for To. The reader does not apply it.",
    ),
    Builtin::control(
        Pure,
        "current_char_conversion(?From, ?To)",
        current_char_conversion,
        "char_conversion/2 has noted that From stands for To.",
    ),
];

/// The other case of a letter, where that is one letter.
fn only(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if letters.len() == 1 { letters.next() } else { None }
}

pub fn to_upper(c: char) -> char {
    only(c.to_uppercase()).unwrap_or(c)
}

pub fn to_lower(c: char) -> char {
    only(c.to_lowercase()).unwrap_or(c)
}

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// Its argument is a digit's weight in this radix.
    Digit(u32),
    /// Its argument is another character: the way there, and the way back.
    Case(fn(char) -> Option<char>, fn(char) -> Option<char>),
}

fn is_graphic(c: char) -> bool {
    !c.is_control() && !c.is_whitespace()
}

fn lower_of_upper(c: char) -> Option<char> {
    c.is_uppercase().then(|| to_lower(c))
}

fn upper_of_lower(c: char) -> Option<char> {
    c.is_lowercase().then(|| to_upper(c))
}

const CLASSES: &[(&str, Class)] = &[
    ("alnum", Plain(char::is_alphanumeric)),
    ("alpha", Plain(char::is_alphabetic)),
    ("csym", Plain(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Plain(|c| c.is_alphabetic() || c == '_')),
    ("prolog_var_start", Plain(starts_variable)),
    ("prolog_atom_start", Plain(starts_atom)),
    ("prolog_identifier_continue", Plain(is_alphanumeric)),
    ("prolog_symbol", Plain(is_symbol_char)),
    ("decimal", Plain(|c| c.is_ascii_digit())),
    ("decimal", Digit(10)),
    ("ascii", Plain(|c| c.is_ascii())),
    ("white", Plain(|c| c == ' ' || c == '\t')),
    ("cntrl", Plain(char::is_control)),
    ("digit", Plain(|c| c.is_ascii_digit())),
    ("space", Plain(|c| c.is_whitespace() && !matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}'))),
    ("print", Plain(|c| !c.is_control())),
    ("graph", Plain(is_graphic)),
    ("lower", Plain(char::is_lowercase)),
    ("upper", Plain(char::is_uppercase)),
    ("punct", Plain(|c| is_graphic(c) && !c.is_alphanumeric())),
    ("end_of_line", Plain(|c| matches!(c, '\n'..='\r'))),
    ("newline", Plain(|c| c == '\n')),
    ("period", Plain(|c| matches!(c, '.' | '!' | '?'))),
    ("quote", Plain(|c| matches!(c, '\'' | '"' | '`'))),
    ("lower", Case(upper_of_lower, lower_of_upper)),
    ("upper", Case(lower_of_upper, upper_of_lower)),
    ("to_lower", Case(|c| Some(to_upper(c)), |c| Some(to_lower(c)))),
    ("to_upper", Case(|c| Some(to_lower(c)), |c| Some(to_upper(c)))),
    ("digit", Digit(10)),
    ("xdigit", Digit(16)),
];

pub fn character_cell(heap: &mut Heap, character: Option<char>, as_atom: bool) -> Cell {
    match (character, as_atom) {
        (Some(character), true) => heap.character(character),
        (Some(character), false) => Cell::int(character as i64),
        (None, true) => Atom::END_OF_FILE.into(),
        (None, false) => Cell::int(-1),
    }
}

impl Class {
    fn holds(self, c: char) -> bool {
        match self {
            Plain(test) => test(c),
            Digit(radix) => c.is_digit(radix),
            Case(there, _) => there(c).is_some(),
        }
    }

    /// The class's argument for `c`, if it has one.
    fn argument(self, heap: &mut Heap, c: char, as_atom: bool) -> Option<Cell> {
        match self {
            Plain(_) => None,
            Digit(radix) => c.to_digit(radix).map(|weight| Cell::int(weight.into())),
            Case(there, _) => there(c).map(|other| character_cell(heap, Some(other), as_atom)),
        }
    }
}

fn classify(machine: &mut Machine, args: &[Cell], as_atom: bool) -> Result<Next> {
    let (heap, subject, kind) = (&mut machine.heap, args[0], args[1]);
    let is_end = subject == Cell::int(-1) || subject == Atom::END_OF_FILE.into();
    if is_end || kind == Atom::END_OF_FILE.into() {
        let end = if is_end { subject } else { character_cell(heap, None, as_atom) };
        return Ok(
            (machine.unify(subject, end) && machine.unify(kind, Atom::END_OF_FILE.into())).into()
        );
    }
    if kind.is_var() {
        let c = expect_character(heap, subject)?;
        let mut kinds = Vec::new();
        for (name, class) in CLASSES.iter().filter(|(_, class)| class.holds(c)) {
            let argument = class.argument(heap, c, as_atom);
            kinds.push(heap.term(name, argument.as_slice()));
        }
        return machine.unify_each(kind, &kinds);
    }
    let row = heap.as_callable(kind).and_then(|kind| {
        let arity = |class: &Class| usize::from(!matches!(class, Plain(_)));
        let name = heap.atoms.text(kind.name);
        CLASSES.iter().position(|(known, class)| *known == name && arity(class) == kind.arity)
    });
    let row = row.ok_or_else(|| Error::type_error("char_type", kind))?;
    let argument = heap.as_compound(kind).and_then(|kind| heap.args(kind).next());
    let given = if subject.is_var() { None } else { Some(expect_character(heap, subject)?) };
    let found = match (CLASSES[row].1, given, argument.filter(|argument| !argument.is_var())) {
        (Case(there, back), Some(c), Some(other)) => {
            let other = expect_character(heap, other)?;
            return Ok((there(c) == Some(other) || back(other) == Some(c)).into());
        }
        (class, Some(c), _) => {
            let both = argument.zip(class.argument(heap, c, as_atom));
            return Ok((class.holds(c) && both.is_none_or(|(a, b)| machine.unify(a, b))).into());
        }
        (Case(_, back), None, Some(other)) => back(expect_character(heap, other)?),
        (Digit(radix), None, Some(weight)) => {
            as_code(weight).and_then(|weight| char::from_digit(weight.into(), radix))
        }
        _ => {
            let [row, as_atom, from] = [row, as_atom.into(), 0].map(Cell::size);
            return enumerate(machine, &[subject, argument.unwrap_or(kind), row, as_atom, from]);
        }
    };
    let found = found.map(|c| character_cell(heap, Some(c), as_atom));
    Ok(found.is_some_and(|found| machine.unify(subject, found)).into())
}

/// Gives the members of a class, from some code on.
fn enumerate(machine: &mut Machine, state: &[Cell]) -> Result<Next> {
    let &[subject, argument, row, as_atom, from] = state else { unreachable!() };
    let class = CLASSES[row.index()].1;
    let mut members = (as_code(from).unwrap_or_default()..=char::MAX).filter(|&c| class.holds(c));
    let Some(c) = members.next() else { return Ok(Next::Fail) };
    if let Some(next) = members.next() {
        machine.push_retry(enumerate, &[subject, argument, row, as_atom, Cell::int(next as i64)]);
    }
    let as_atom = as_atom.index() == 1;
    let member = character_cell(&mut machine.heap, Some(c), as_atom);
    let value = class.argument(&mut machine.heap, c, as_atom);
    Ok((machine.unify(subject, member) && value.is_none_or(|v| machine.unify(argument, v))).into())
}

#[derive(Default)]
pub struct Conversions(BTreeMap<char, char>);

fn char_conversion(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let character = |term| expect_character(&machine.heap, term);
    let (from, to) = (character(args[0])?, character(args[1])?);
    machine.parts.builtins().conversions.0.insert(from, to);
    Ok(true)
}

fn current_char_conversion(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let heap = &mut machine.heap;
    let sources = match as_char(heap, args[0]) {
        Some(c) => c..=c,
        None if args[0].is_var() => '\0'..='\u{ff}',
        None => return Err(Error::type_error("character", args[0])),
    };
    let conversions = &machine.parts.builtins().conversions.0;
    let pair = |from| {
        let both = [from, *conversions.get(&from).unwrap_or(&from)].map(|c| heap.character(c));
        heap.list(&both)
    };
    let pairs: Vec<Cell> = sources.map(pair).collect();
    let wanted = heap.list(args);
    machine.unify_each(wanted, &pairs)
}
