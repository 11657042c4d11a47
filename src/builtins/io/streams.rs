//! Opening, closing and choosing streams.

use super::files::{expect_path, file_error};
use crate::builtins::arguments::options::{expect_choice, options_or_switches};
use crate::builtins::arguments::streams::*;
use crate::builtins::arguments::text::{expect_count, expect_text};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::stream::{Encoding, EofAction, Mode};
use crate::term::{Atom, Cell, Error, Heap, Part, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        World,
        "$decode_stream(+Stream)",
        decode_stream,
        "Reads a file in whichever encoding and line ends it has.",
    ),
    Builtin::det(
        World,
        "open(+File, +Mode, -Stream)",
        open,
        "Opens File to read, write, append or update.",
    ),
    Builtin::det(
        World,
        "open(+File, +Mode, -Stream, +Options)",
        open,
        "Like open/3, with Options such as alias(Name) or type(binary).",
    ),
    Builtin::det(Database, "open_string(+Text, -Stream)", open_string, "Stream reads Text."),
    Builtin::det(
        Database,
        "open_null_stream(-Stream)",
        open_null_stream,
        "Stream forgets what is written to it.",
    ),
    Builtin::det(World, "close(+Stream)", close, "Closes Stream."),
    Builtin::det(
        World,
        "close(+Stream, +Options)",
        close,
        "Closes Stream. With force(true), errors are ignored.",
    ),
    Builtin::det(
        Pure,
        "current_input(?Stream)",
        |m, args| is_current(m, args[0], m.streams.current_input()),
        "Stream is where read/1 reads from.",
    ),
    Builtin::det(
        Pure,
        "current_output(?Stream)",
        |m, args| is_current(m, args[0], m.streams.current_output()),
        "Stream is where write/1 writes to.",
    ),
    Builtin::det(Database, "set_input(+Stream)", set_input, "Makes Stream the current input."),
    Builtin::det(Database, "set_output(+Stream)", set_output, "Makes Stream the current output."),
    Builtin::det(
        World,
        "see(+File)",
        |m, args| redirect(m, args[0], Mode::Read),
        "Reads from File until seen/0.",
    ),
    Builtin::det(
        World,
        "tell(+File)",
        |m, args| redirect(m, args[0], Mode::Write),
        "Writes to File until told/0.",
    ),
    Builtin::det(
        World,
        "append(+File)",
        |m, args| redirect(m, args[0], Mode::Append),
        "Writes to the end of File until told/0.",
    ),
    Builtin::det(
        Pure,
        "seeing(-Stream)",
        |m, args| redirected(m, args[0], m.streams.current_input()),
        "Stream is the current input, or user.",
    ),
    Builtin::det(
        Pure,
        "telling(-Stream)",
        |m, args| redirected(m, args[0], m.streams.current_output()),
        "Stream is the current output, or user.",
    ),
    Builtin::det(
        World,
        "seen",
        seen,
        "Closes the current input, and goes back to the one before see/1.",
    ),
    Builtin::det(
        World,
        "told",
        told,
        "Closes the current output, and goes back to the one before tell/1.",
    ),
    Builtin::det(
        Output,
        "flush_output",
        flush_output,
        "Sends on whatever output is still held back.",
    ),
    Builtin::det(Output, "flush_output(+Stream)", flush_output, "Like flush_output/0, for Stream."),
    Builtin::det(
        Output,
        "ttyflush",
        |m, _| flush_output(m, &[m.streams.user_output().into()]),
        "Like flush_output/0, for the user's screen.",
    ),
    Builtin::det(
        World,
        "at_end_of_stream",
        at_end_of_stream,
        "The current input has nothing left.",
    ),
    Builtin::det(World, "at_end_of_stream(+Stream)", at_end_of_stream, "Stream has nothing left."),
    Builtin::det(
        Pure,
        "is_stream(@Term)",
        |m, args| Ok(expect_stream(m, args[0]).is_ok()),
        "Term names an open stream.",
    ),
    Builtin::det(
        Database,
        "set_stream(+Stream, +Property)",
        set_stream,
        "Sets the alias, type, encoding, eof_action or line_position of Stream.",
    ),
    Builtin::det(
        Output,
        "$open_capture(+Output, -Stream)",
        open_capture,
        "Stream becomes the current output, and keeps what is written for Output.",
    ),
    Builtin::det(Output, "$close_capture(+Stream, +Old)", close_capture, "Undoes that."),
    Builtin::det(
        Output,
        "$deliver_capture(+Stream, +Output)",
        deliver_capture,
        "Gives Output what Stream has kept.",
    ),
];

pub const MODES: &[(&str, Mode)] = &[
    ("read", Mode::Read),
    ("write", Mode::Write),
    ("append", Mode::Append),
    ("update", Mode::Update),
];
pub const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
pub const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("eof_code", EofAction::EofCode), ("error", EofAction::Error), ("reset", EofAction::Reset)];
pub const ENCODINGS: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("text", Encoding::Utf8),
    ("default", Encoding::Utf8),
    ("iso_latin_1", Encoding::Latin1),
    ("octet", Encoding::Latin1),
    ("ascii", Encoding::Latin1),
];

/// A property that `open/4` and `set_stream/2` can give to a stream.
enum Setting {
    Alias(Atom),
    Binary(bool),
    Encoding(Encoding),
    EofAction(EofAction),
    Column(usize),
}

impl Setting {
    /// `None` for a property that means nothing here, such as the size of a buffer.
    fn parse(heap: &Heap, name: &str, value: Cell) -> Result<Option<Setting>> {
        Ok(Some(match name {
            "alias" => Setting::Alias(heap.expect_atom(value)?),
            "type" => Setting::Binary(expect_choice(heap, value, name, TYPES)?),
            "encoding" => Setting::Encoding(expect_choice(heap, value, name, ENCODINGS)?),
            "eof_action" => Setting::EofAction(expect_choice(heap, value, name, EOF_ACTIONS)?),
            "line_position" => Setting::Column(expect_count(heap, value)?),
            _ => return Ok(None),
        }))
    }

    fn parse_all(heap: &Heap, list: Cell) -> Result<Vec<Setting>> {
        let parse = |(name, value): (std::rc::Rc<str>, Cell)| Setting::parse(heap, &name, value);
        options_or_switches(heap, list, "bom close_on_abort reposition wait")?
            .into_iter()
            .filter_map(|option| parse(option).transpose())
            .collect()
    }

    fn apply(self, machine: &mut Machine, handle: Atom) {
        let mut port = machine.streams.port(handle);
        let stream = port.stream();
        match self {
            Setting::Alias(alias) => machine.streams.set_alias(alias, handle),
            Setting::Binary(is_binary) => {
                stream.is_binary = is_binary;
                if is_binary {
                    stream.encoding = Encoding::Latin1;
                }
            }
            Setting::Encoding(encoding) => stream.encoding = encoding,
            Setting::EofAction(action) => stream.eof_action = action,
            Setting::Column(column) => stream.position.column = column,
        }
    }
}

fn open_file(machine: &mut Machine, file: Cell, mode: Mode) -> Result<Atom> {
    let path = expect_path(&machine.heap, file)?;
    let opened = machine.streams.open_file(&mut machine.heap.atoms, &path, mode);
    opened.map_err(|error| file_error(error, "open", "source_sink", file))
}

fn open(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let mode = expect_choice(&machine.heap, args[1], "io_mode", MODES)?;
    let settings = Setting::parse_all(&machine.heap, args.get(3).copied().unwrap_or(Cell::NIL))?;
    if !args[2].is_var() {
        return Err(Error::uninstantiation(args[2]));
    }
    for setting in &settings {
        if let Setting::Alias(alias) = *setting
            && machine.streams.find(alias).is_some()
        {
            let option = Part::Compound("alias", vec![alias.into()]);
            return Err(Error::permission("open", "source_sink", option));
        }
    }
    let handle = open_file(machine, args[0], mode)?;
    settings.into_iter().for_each(|setting| setting.apply(machine, handle));
    Ok(machine.unify(args[2], handle.into()))
}

fn set_stream(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (handle, list) = (expect_stream(machine, args[0])?, machine.heap.list(&[args[1]]));
    Setting::parse_all(&machine.heap, list)?.into_iter().for_each(|s| s.apply(machine, handle));
    Ok(true)
}

fn decode_stream(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let handle = expect_stream(machine, args[0])?;
    machine.streams.port(handle).decode_rest(Vec::new()).map(|()| true)
}

fn open_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.check_program_room()?;
    let text = expect_text(&machine.heap, args[0])?.into_owned();
    let handle = machine.streams.open_text(&mut machine.heap.atoms, &text);
    Ok(machine.unify(args[1], handle.into()))
}

fn open_null_stream(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.check_program_room()?;
    let handle = machine.streams.open_null(&mut machine.heap.atoms);
    Ok(machine.unify(args[0], handle.into()))
}

fn open_capture(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Destination::expect(machine, args[0]).map_err(|error| error.blaming("with_output_to", 2))?;
    let handle = machine.streams.open_memory(&mut machine.heap.atoms);
    machine.streams.set_output(handle);
    Ok(machine.unify(args[1], handle.into()))
}

/// The captured goal may have closed either stream.
fn close_capture(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if let Ok(capture) = expect_stream(machine, args[0]) {
        machine.streams.close(capture)?;
    }
    if let Ok(old) = output(machine, args[1]) {
        machine.streams.set_output(old);
    }
    Ok(true)
}

fn deliver_capture(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let handle = output(machine, args[0])?;
    let text = machine.streams.port(handle).take_written();
    Destination::expect(machine, args[1])?.receive(machine, &text)
}

fn close(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let options =
        options_or_switches(&machine.heap, args.get(1).copied().unwrap_or(Cell::NIL), "force")?;
    let is_forced = options.contains(&("force".into(), Atom::TRUE.into()));
    match expect_stream(machine, args[0]).and_then(|handle| machine.streams.close(handle)) {
        Err(error) if !is_forced => Err(error),
        _ => Ok(true),
    }
}

fn is_current(machine: &mut Machine, term: Cell, current: Atom) -> Result<bool> {
    if term.is_var() {
        return Ok(machine.unify(term, current.into()));
    }
    Ok(expect_stream(machine, term)? == current)
}

fn set_input(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    input(machine, args[0]).map(|handle| machine.streams.set_input(handle)).map(|()| true)
}

fn set_output(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    output(machine, args[0]).map(|handle| machine.streams.set_output(handle)).map(|()| true)
}

/// `see/1` and `tell/1`, which take up a file where they left it if it is still open.
fn redirect(machine: &mut Machine, target: Cell, mode: Mode) -> Result<bool> {
    let is_input = mode == Mode::Read;
    let handle = if target == Atom::USER.into() || expect_stream(machine, target).is_ok() {
        directed(machine, target, is_input)?
    } else {
        let path = Some(expect_path(&machine.heap, target)?);
        let still_open = machine.streams.iter().find(|stream| {
            stream.is_redirection && stream.is_input() == is_input && stream.file == path
        });
        match still_open.map(|stream| stream.handle) {
            Some(handle) => handle,
            None => {
                let handle = open_file(machine, target, mode)?;
                machine.streams.port(handle).stream().is_redirection = true;
                let streams = &mut machine.streams;
                if is_input {
                    streams.earlier_inputs.push(streams.current_input());
                } else {
                    streams.earlier_outputs.push(streams.current_output());
                }
                handle
            }
        }
    };
    if is_input {
        set_input(machine, &[handle.into()])
    } else {
        set_output(machine, &[handle.into()])
    }
}

fn redirected(machine: &mut Machine, term: Cell, current: Atom) -> Result<bool> {
    let is_users = [machine.streams.user_input(), machine.streams.user_output()].contains(&current);
    Ok(machine.unify(term, if is_users { Atom::USER } else { current }.into()))
}

fn seen(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let streams = &mut machine.streams;
    streams.close(streams.current_input())?;
    let earlier = streams.earlier_inputs.pop();
    streams.set_input(earlier.unwrap_or(streams.user_input()));
    Ok(true)
}

fn told(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let streams = &mut machine.streams;
    streams.close(streams.current_output())?;
    let earlier = streams.earlier_outputs.pop();
    streams.set_output(earlier.unwrap_or(streams.user_output()));
    Ok(true)
}

fn flush_output(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (handle, []) = output_and(machine, args)?;
    machine.streams.port(handle).flush().map(|()| true)
}

fn at_end_of_stream(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (handle, []) = input_and(machine, args)?;
    Ok(machine.streams.port(handle).peek_char()?.is_none())
}
