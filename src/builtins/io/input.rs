//! Reading lines, characters and bytes.
//!
//! Most of these come in two arities, and share a function: the longer starts with a stream.

use crate::builtins::arguments::streams::{input, input_and};
use crate::builtins::arguments::text::*;
use crate::builtins::text::characters::character_cell;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::source::composed;
use crate::stream::io_error;
use crate::syntax::Quotes;
use crate::term::{Atom, Cell, ErrorKind, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        World,
        "get_char(-Char)",
        |m, args| next(m, args, Unit::Char, Take),
        "Reads a character, or end_of_file.",
    ),
    Builtin::det(
        World,
        "get_char(+Stream, -Char)",
        |m, args| next(m, args, Unit::Char, Take),
        "Like get_char/1, from Stream.",
    ),
    Builtin::det(
        World,
        "peek_char(-Char)",
        |m, args| next(m, args, Unit::Char, Peek),
        "Char is what get_char/1 will read next.",
    ),
    Builtin::det(
        World,
        "peek_char(+Stream, -Char)",
        |m, args| next(m, args, Unit::Char, Peek),
        "Like peek_char/1, from Stream.",
    ),
    Builtin::det(
        World,
        "get_code(-Code)",
        |m, args| next(m, args, Unit::Code, Take),
        "Reads a character's code, or -1 at the end.",
    ),
    Builtin::det(
        World,
        "get_code(+Stream, -Code)",
        |m, args| next(m, args, Unit::Code, Take),
        "Like get_code/1, from Stream.",
    ),
    Builtin::det(
        World,
        "get0(-Code)",
        |m, args| next(m, args, Unit::Code, Take),
        "The old name of get_code/1.",
    ),
    Builtin::det(
        World,
        "get0(+Stream, -Code)",
        |m, args| next(m, args, Unit::Code, Take),
        "The old name of get_code/2.",
    ),
    Builtin::det(
        World,
        "peek_code(-Code)",
        |m, args| next(m, args, Unit::Code, Peek),
        "Code is what get_code/1 will read next.",
    ),
    Builtin::det(
        World,
        "peek_code(+Stream, -Code)",
        |m, args| next(m, args, Unit::Code, Peek),
        "Like peek_code/1, from Stream.",
    ),
    Builtin::det(
        World,
        "get_byte(-Byte)",
        |m, args| next(m, args, Unit::Byte, Take),
        "Reads a byte, or -1 at the end.",
    ),
    Builtin::det(
        World,
        "get_byte(+Stream, -Byte)",
        |m, args| next(m, args, Unit::Byte, Take),
        "Like get_byte/1, from Stream.",
    ),
    Builtin::det(
        World,
        "peek_byte(-Byte)",
        |m, args| next(m, args, Unit::Byte, Peek),
        "Byte is what get_byte/1 will read next.",
    ),
    Builtin::det(
        World,
        "peek_byte(+Stream, -Byte)",
        |m, args| next(m, args, Unit::Byte, Peek),
        "Like peek_byte/1, from Stream.",
    ),
    Builtin::det(
        World,
        "get(-Code)",
        get,
        "Reads the code of the next character that is not blank.",
    ),
    Builtin::det(World, "get(+Stream, -Code)", get, "Like get/1, from Stream."),
    Builtin::det(World, "skip(+Char)", skip, "Reads up to and with the next Char."),
    Builtin::det(World, "skip(+Stream, +Char)", skip, "Like skip/1, from Stream."),
    Builtin::det(
        World,
        "get_single_char(-Code)",
        get_single_char,
        "Reads one key, without waiting for Enter.",
    ),
    Builtin::det(
        World,
        "read_line_to_string(+Stream, -String)",
        |m, args| read_line(m, args, Quotes::String),
        "Reads a line without its end, or end_of_file.",
    ),
    Builtin::det(
        World,
        "read_line_to_codes(+Stream, -Codes)",
        |m, args| read_line(m, args, Quotes::Codes),
        "Reads the codes of a line without its end, or end_of_file.",
    ),
    Builtin::det(
        World,
        "read_line_to_codes(+Stream, -Codes, ?Tail)",
        read_line_with_tail,
        "Codes is a line with its end, then Tail. Tail is [] after the last line.",
    ),
    Builtin::det(
        World,
        "read_string(+Stream, ?Length, -String)",
        read_string,
        "Reads Length characters, or all that are left.",
    ),
    Builtin::det(
        World,
        "read_string(+Stream, +Separators, +Padding, -Separator, -String)",
        read_field,
        "Reads up to one of Separators, and strips Padding.",
    ),
    Builtin::det(
        World,
        "peek_string(+Stream, +Length, -String)",
        peek_string,
        "String is the next Length characters, which stay unread.",
    ),
    Builtin::det(
        Database,
        "prompt(-Old, +New)",
        prompt,
        "Changes what is shown when a program waits for input.",
    ),
    Builtin::det(Database, "prompt1(+Prompt)", prompt1, "Sets the prompt for the next line only."),
    Builtin::det(
        Pure,
        "$composed(+Text, -Codes)",
        compose,
        "Codes is Text with each accent joined to its letter.",
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Char,
    Code,
    Byte,
}

enum Access {
    Take,
    Peek,
}

use Access::*;

fn next(machine: &mut Machine, args: &[Cell], unit: Unit, access: Access) -> Result<bool> {
    let (stream, [term]) = input_and(machine, args)?;
    let is_end =
        [true, false].map(|atom| character_cell(&mut machine.heap, None, atom)).contains(&term);
    if !term.is_var() && !is_end {
        expect_character(&machine.heap, term)?;
    }
    let mut port = machine.streams.port(stream);
    let found = match (unit, access) {
        (Unit::Byte, Take) => port.read_byte()?.map(char::from),
        (Unit::Byte, Peek) => port.peek_byte()?.map(char::from),
        (_, Take) => port.read_char()?,
        (_, Peek) => port.peek_char()?,
    };
    let found = character_cell(&mut machine.heap, found, unit == Unit::Char);
    Ok(machine.unify(term, found))
}

/// Reads up to and with the first character that `stops`, and gives what came before it too.
fn read_until(
    machine: &mut Machine,
    stream: Atom,
    mut stops: impl FnMut(char) -> bool,
) -> Result<(String, Option<char>)> {
    let (mut text, start) = (String::new(), machine.streams.port(stream).stream().position);
    loop {
        let mut port = machine.streams.port(stream);
        let next = port.read_char();
        if next.as_ref().is_err_and(|error| matches!(*error.0, ErrorKind::Wait(_))) {
            port.put_back(&text, start);
        }
        match next? {
            Some(c) if !stops(c) => text.push(c),
            last => return Ok((text, last)),
        }
        machine.check_room(text.len() / 8)?;
    }
}

fn unify_code(machine: &mut Machine, term: Cell, character: Option<char>) -> bool {
    let code = character_cell(&mut machine.heap, character, false);
    machine.unify(term, code)
}

fn get(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [term]) = input_and(machine, args)?;
    let (_, found) = read_until(machine, stream, |c| !c.is_whitespace())?;
    Ok(unify_code(machine, term, found))
}

fn skip(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [term]) = input_and(machine, args)?;
    let wanted = expect_character(&machine.heap, term)?;
    read_until(machine, stream, |c| c == wanted).map(|_| true)
}

fn get_single_char(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let stream = machine.streams.user_input();
    let key = machine.streams.outside.read_key().map_err(|e| io_error(e, "read", stream))?;
    let key = match key {
        Some(key) => Some(key),
        // Without a keyboard, a line stands for its first visible character.
        None => {
            let line = machine.streams.port(stream).read_line()?;
            line.map(|line| line.trim_start().chars().next().unwrap_or('\n'))
        }
    };
    Ok(unify_code(machine, args[0], key))
}

fn read_line(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    let stream = input(machine, args[0])?;
    match machine.streams.port(stream).read_line()? {
        Some(line) => unify_exactly(machine, args[1], form, line.trim_end_matches(['\n', '\r'])),
        None => Ok(machine.unify(args[1], Atom::END_OF_FILE.into())),
    }
}

fn read_line_with_tail(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let stream = input(machine, args[0])?;
    let line = machine.streams.port(stream).read_line()?.unwrap_or_default();
    Ok((line.ends_with('\n') || machine.unify(args[2], Cell::NIL))
        && Sink::codes(args[1], args[2]).receive(machine, &line)?)
}

fn read_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let stream = input(machine, args[0])?;
    let limit = optional_count(&machine.heap, args[1])?;
    let (mut text, mut count) = (String::new(), 0);
    if limit != Some(0) {
        let last;
        (text, last) = read_until(machine, stream, |_| {
            count += 1;
            Some(count) == limit
        })?;
        text.extend(last);
    }
    Ok((limit.is_some() || machine.unify(args[1], Cell::size(count)))
        && unify_exactly(machine, args[2], Quotes::String, &text)?)
}

fn compose(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = composed(&expect_text(&machine.heap, args[0])?).into_owned();
    unify_exactly(machine, args[1], Quotes::Codes, &text)
}

fn read_field(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let stream = input(machine, args[0])?;
    let separators = expect_text(&machine.heap, args[1])?.into_owned();
    let padding = expect_text(&machine.heap, args[2])?.into_owned();
    let mut has_begun = false;
    let (text, separator) = read_until(machine, stream, |c| {
        has_begun |= !padding.contains(c);
        has_begun && separators.contains(c)
    })?;
    Ok(unify_code(machine, args[3], separator)
        && unify_exactly(
            machine,
            args[4],
            Quotes::String,
            &composed(text.trim_matches(|c| padding.contains(c))),
        )?)
}

fn peek_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, length) = (input(machine, args[0])?, expect_count(&machine.heap, args[1])?);
    let text = machine.streams.port(stream).peek_text(length)?;
    unify_exactly(machine, args[2], Quotes::String, &text)
}

fn prompt(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let old = machine.heap.atom(&machine.streams.prompt);
    if !machine.unify(args[0], old) {
        return Ok(false);
    }
    machine.streams.prompt = expect_atomic(&machine.heap, args[1], "atom")?.into_owned();
    Ok(true)
}

fn prompt1(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.streams.next_prompt = Some(expect_any_text(&machine.heap, args[0])?.into_owned());
    Ok(true)
}
