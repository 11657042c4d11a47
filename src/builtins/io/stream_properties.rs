//! What is known about an open stream, and moving about in it.

use std::io::SeekFrom;

use super::streams::{ENCODINGS, EOF_ACTIONS, MODES, TYPES};
use crate::builtins::arguments::options::{choice_name, expect_choice};
use crate::builtins::arguments::streams::expect_stream;
use crate::builtins::arguments::text::expect_count;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::host::file_names::name_of;
use crate::stream::Position;
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Reads,
        "stream_property(?Stream, ?Property)",
        stream_property,
        "Stream has Property, such as alias(Name), mode(Mode) or position(P).",
    ),
    Builtin::det(
        World,
        "set_stream_position(+Stream, +Position)",
        set_stream_position,
        "Goes back to a Position that stream_property/2 gave.",
    ),
    Builtin::det(
        World,
        "seek(+Stream, +Offset, +Origin, -NewOffset)",
        seek,
        "Moves to Offset bytes from bof, current or eof.",
    ),
    Builtin::det(
        Reads,
        "line_count(+Stream, -Line)",
        |m, args| count(m, args, |p| p.lines + 1),
        "Stream is at this Line, counting from 1.",
    ),
    Builtin::det(
        Reads,
        "line_position(+Stream, -Column)",
        |m, args| count(m, args, |p| p.column),
        "Stream is at this Column, counting from 0.",
    ),
    Builtin::det(
        Reads,
        "character_count(+Stream, -Count)",
        |m, args| count(m, args, |p| p.chars),
        "Count characters have gone through Stream.",
    ),
    Builtin::det(
        Reads,
        "byte_count(+Stream, -Count)",
        |m, args| count(m, args, |p| p.bytes),
        "Count bytes have gone through Stream.",
    ),
];

pub fn position_term(heap: &mut Heap, Position { chars, lines, column, bytes }: Position) -> Cell {
    heap.term("$stream_position", &[chars, lines + 1, column, bytes].map(Cell::size))
}

fn properties(machine: &mut Machine, handle: Atom) -> Result<Vec<Cell>> {
    let Machine { heap, streams, .. } = machine;
    let aliases: Vec<Atom> = streams.aliases_of(handle).collect();
    let is_console = streams.is_console(handle);
    let mut port = streams.port(handle);
    // Looking ahead on the console would wait for the user.
    let is_at_end = port.stream().is_input() && !is_console && port.peek_char()?.is_none();
    let stream = port.stream();
    let file = stream.file.as_ref().map(|path| name_of(path));
    let end = if stream.is_past_end {
        "past"
    } else if is_at_end {
        "at"
    } else {
        "not"
    };
    let encoding = if stream.is_binary { "octet" } else { choice_name(ENCODINGS, stream.encoding) };
    let named = [
        ("file_name", file.as_deref()),
        ("mode", Some(choice_name(MODES, stream.mode))),
        ("end_of_stream", stream.is_input().then_some(end)),
        ("eof_action", Some(choice_name(EOF_ACTIONS, stream.eof_action))),
        ("reposition", Some(if is_console { "false" } else { "true" })),
        ("type", Some(choice_name(TYPES, stream.is_binary))),
        ("encoding", Some(encoding)),
    ];
    let position = position_term(heap, stream.position);
    let mut found = vec![heap.atom(if stream.is_input() { "input" } else { "output" })];
    found.extend(aliases.into_iter().map(|alias| heap.term("alias", &[alias.into()])));
    found.push(heap.term("position", &[position]));
    for (name, value) in named {
        let value = value.map(|value| heap.atom(value));
        found.extend(value.map(|value| heap.term(name, &[value])));
    }
    Ok(found)
}

fn stream_property(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if !args[0].is_var() {
        let found = properties(machine, expect_stream(machine, args[0])?)?;
        return machine.unify_each(args[1], &found);
    }
    let mut pairs = Vec::new();
    for handle in machine.streams.iter().map(|stream| stream.handle).collect::<Vec<_>>() {
        for property in properties(machine, handle)? {
            pairs.push(machine.heap.pair(handle.into(), property));
        }
    }
    let wanted = machine.heap.pair(args[0], args[1]);
    machine.unify_each(wanted, &pairs)
}

fn set_stream_position(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let handle = expect_stream(machine, args[0])?;
    let name = machine.heap.atoms.intern("$stream_position");
    let Some(counts) = machine.heap.matches::<4>(args[1], name) else {
        return Err(Error::domain("stream_position", args[1]));
    };
    let [chars, line, column, bytes] = counts.map(|count| expect_count(&machine.heap, count));
    let position =
        Position { chars: chars?, lines: line?.max(1) - 1, column: column?, bytes: bytes? };
    let mut port = machine.streams.port(handle);
    port.seek(SeekFrom::Start(position.bytes as u64))?;
    port.stream().position = position;
    Ok(true)
}

fn seek(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (handle, offset) =
        (expect_stream(machine, args[0])?, machine.heap.expect_integer(args[1])?);
    let mut port = machine.streams.port(handle);
    let here = port.stream().position.bytes as u64;
    let origins = [
        ("bof", SeekFrom::Start(offset as u64)),
        ("current", SeekFrom::Start(here.wrapping_add_signed(offset))),
        ("eof", SeekFrom::End(offset)),
    ];
    let reached = port.seek(expect_choice(&machine.heap, args[2], "seek_method", &origins)?)?;
    let reached = machine.heap.integer(reached as i64);
    Ok(machine.unify(args[3], reached))
}

fn count(machine: &mut Machine, args: &[Cell], measure: fn(Position) -> usize) -> Result<bool> {
    let handle = expect_stream(machine, args[0])?;
    let position = machine.streams.port(handle).stream().position;
    Ok(machine.unify(args[1], Cell::size(measure(position))))
}
