//! Writing terms, characters and bytes.
//!
//! Most of these come in two arities, and share a function: the longer starts with a stream.

use rustc_hash::FxHashMap;

use crate::builtins::arguments::options::{expect_bool, expect_choice, options_or_switches};
use crate::builtins::arguments::streams::output_and;
use crate::builtins::arguments::text::{expect_atomic, expect_character, expect_count};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::stream::Encoding;
use crate::syntax::{
    self, Operator, WriteOptions, is_symbol_char, is_variable_name, numbered_variable,
};
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Number, Result, nearest_size};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Output,
        "write(+Term)",
        write,
        "Writes Term for a person to read, without quotes.",
    ),
    Builtin::det(Output, "write(+Stream, +Term)", write, "Like write/1, to Stream."),
    Builtin::det(Output, "writeln(+Term)", writeln, "Writes Term and starts a new line."),
    Builtin::det(Output, "writeln(+Stream, +Term)", writeln, "Like writeln/1, to Stream."),
    Builtin::det(
        Output,
        "writeq(+Term)",
        writeq,
        "Writes Term with the quotes that it needs to be read back.",
    ),
    Builtin::det(Output, "writeq(+Stream, +Term)", writeq, "Like writeq/1, to Stream."),
    Builtin::det(
        Output,
        "write_canonical(+Term)",
        write_canonical,
        "Writes Term with quotes and without operators.",
    ),
    Builtin::det(
        Output,
        "write_canonical(+Stream, +Term)",
        write_canonical,
        "Like write_canonical/1, to Stream.",
    ),
    Builtin::control(
        Output,
        "print(+Term)",
        print,
        "Like writeq/1, but lets portray/1 write the parts that it knows.",
    ),
    Builtin::control(Output, "print(+Stream, +Term)", print, "Like print/1, to Stream."),
    Builtin::control(
        Output,
        "write_term(+Term, +Options)",
        write_term,
        "Writes Term as Options say, such as quoted(true) or max_depth(5).",
    ),
    Builtin::control(
        Output,
        "write_term(+Stream, +Term, +Options)",
        write_term,
        "Like write_term/2, to Stream.",
    ),
    Builtin::det(
        Pure,
        "write_length(+Term, -Length, +Options)",
        write_length,
        "write_term/2 would write Length characters. Fails above max_length(N).",
    ),
    Builtin::det(Output, "nl", nl, "Starts a new line."),
    Builtin::det(Output, "nl(+Stream)", nl, "Starts a new line on Stream."),
    Builtin::det(Output, "tab(+Count)", tab, "Writes Count spaces."),
    Builtin::det(Output, "tab(+Stream, +Count)", tab, "Writes Count spaces to Stream."),
    Builtin::det(Output, "put_char(+Char)", put_char, "Writes a character."),
    Builtin::det(Output, "put_char(+Stream, +Char)", put_char, "Writes a character to Stream."),
    Builtin::det(Output, "put_code(+Code)", put_char, "Writes the character with this code."),
    Builtin::det(
        Output,
        "put_code(+Stream, +Code)",
        put_char,
        "Writes the character with this code to Stream.",
    ),
    Builtin::det(Output, "put(+Char)", put_char, "Writes a character, or the one with this code."),
    Builtin::det(Output, "put(+Stream, +Char)", put_char, "Like put/1, to Stream."),
    Builtin::det(Output, "put_byte(+Byte)", put_byte, "Writes a byte."),
    Builtin::det(Output, "put_byte(+Stream, +Byte)", put_byte, "Writes a byte to a binary Stream."),
];

pub fn term_text(machine: &Machine, term: Cell, options: &WriteOptions) -> String {
    let mut text = String::new();
    syntax::write_term(&mut text, &machine.heap, &machine.syntax, term, options);
    text
}

/// The text of a term for a program, which gets an error and never a cropped text.
pub fn whole_text(machine: &Machine, term: Cell, options: &WriteOptions) -> Result<String> {
    let patience =
        syntax::Patience { bytes: machine.memory.program_limit(), alarm: Some(&machine.alarm) };
    syntax::whole_text(&machine.heap, &machine.syntax, term, options, patience).ok_or_else(|| {
        if machine.alarm.rings() {
            ErrorKind::Interrupt.into()
        } else {
            Error::resource("memory").because("the term's text would be too long")
        }
    })
}

fn emit(machine: &mut Machine, stream: Atom, text: &str) -> Result<bool> {
    machine.streams.port(stream).write(text).map(|()| true)
}

fn write_with(
    machine: &mut Machine,
    args: &[Cell],
    options: &WriteOptions,
    end: &str,
) -> Result<bool> {
    let (stream, [term]) = output_and(machine, args)?;
    emit(machine, stream, &(whole_text(machine, term, options)? + end))
}

fn write(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    write_with(machine, args, &WriteOptions::write(), "")
}

fn writeln(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    write_with(machine, args, &WriteOptions::write(), "\n")
}

fn writeq(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    write_with(machine, args, &WriteOptions::writeq(), "")
}

fn write_canonical(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let options = canonical_options(&machine.heap, args[args.len() - 1]);
    write_with(machine, args, &options, "")
}

/// Names the variables that occur twice `A`, `B` and so on, and the others `_`.
pub fn canonical_options(heap: &Heap, term: Cell) -> WriteOptions {
    let mut is_shared = FxHashMap::default();
    heap.contains(term, |cell| {
        if cell.is_var() {
            is_shared.entry(cell).and_modify(|shared| *shared = true).or_insert(false);
        }
        false
    });
    let mut letters = (0..).map(numbered_variable);
    let named = |variable| {
        let name = if is_shared[&variable] { letters.next() } else { None };
        (variable, name.unwrap_or_else(|| "_".to_owned()))
    };
    let variable_names = heap.variables(term).into_iter().map(named).collect();
    let plain = WriteOptions::default();
    WriteOptions { quoted: true, ignore_ops: true, canonical: true, variable_names, ..plain }
}

/// How `print/1` writes what `portray/1` leaves to it.
pub fn print_options() -> WriteOptions {
    WriteOptions { unicode_escapes: true, ..WriteOptions::writeq() }
}

/// Whether the program, or `library(portray_text)`, has its own way to write some terms.
pub fn has_portray(machine: &mut Machine) -> bool {
    let portray = Functor::new(machine.heap.atoms.intern("portray"), 1);
    [Atom::USER, machine.heap.atoms.intern("portray_text")].into_iter().any(|module| {
        let found = machine.database.find(module, portray);
        found.is_some_and(|id| machine.database[id].clause_count() > 0)
    })
}

fn print(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if !has_portray(machine) {
        return write_with(machine, args, &print_options(), "").map(Next::from);
    }
    let (stream, [term]) = output_and(machine, args)?;
    let heap = &mut machine.heap;
    let options = ["quoted", "numbervars"].map(|name| heap.term(name, &[Atom::TRUE.into()]));
    let options = heap.list(&options);
    Ok(Next::Call(heap.term("$write_portrayed", &[stream.into(), term, options])))
}

/// The options of `write_term/2` that are true or false.
const SWITCHES: &str = "brace_terms character_escapes character_escapes_unicode cycles dotlists \
    fullstop ignore_ops nl no_lists numbervars partial portray portrayed quote_non_ascii quoted";

/// All that the options of `write_term/2` can ask for.
pub struct Request {
    pub options: WriteOptions,
    portray: bool,
    full_stop: bool,
    new_line: bool,
    max_length: usize,
}

impl Request {
    pub fn parse(heap: &Heap, list: Cell, quoted: bool) -> Result<Request> {
        let mut request = Request {
            options: WriteOptions { quoted, unicode_escapes: true, ..WriteOptions::default() },
            portray: false,
            full_stop: false,
            new_line: false,
            max_length: usize::MAX,
        };
        let mut is_portrayed = false;
        let write = &mut request.options;
        for (name, value) in options_or_switches(heap, list, SWITCHES)? {
            let flag = || expect_bool(heap, value);
            match &*name {
                "quoted" => write.quoted = flag()?,
                "ignore_ops" => write.ignore_ops = flag()?,
                "numbervars" => write.numbervars = flag()?,
                "no_lists" => write.no_lists = flag()?,
                "dotlists" => write.dot_lists = flag()?,
                "character_escapes" => write.no_escapes = !flag()?,
                "brace_terms" | "cycles" | "partial" => _ = flag()?,
                "module" => _ = heap.expect_atom(value)?,
                "back_quotes" => {
                    let choices =
                        ["codes", "chars", "string", "symbol_char"].map(|name| (name, ()));
                    expect_choice(heap, value, "back_quotes", &choices)?;
                }
                "attributes" => {
                    let style = heap.atoms.text(heap.expect_atom(value)?);
                    if !matches!(style, "ignore" | "dots" | "write" | "portray") {
                        return Err(Error::domain("write_option", list));
                    }
                }
                "character_escapes_unicode" => write.unicode_escapes = flag()?,
                "max_depth" => write.max_depth = nearest_size(heap.expect_integer(value)?),
                "priority" => write.priority = Some(Operator::expect_priority(heap, value)?),
                "spacing" => {
                    let choices = [("standard", false), ("next_argument", true)];
                    write.spaced = expect_choice(heap, value, "spacing", &choices)?;
                }
                "variable_names" => add_names(heap, value, write, is_variable_name)?,
                "$portrayed" => {
                    is_portrayed = true;
                    add_names(heap, value, write, |_| true)?;
                }
                "portray" | "portrayed" => {
                    request.portray = flag()?;
                    write.numbervars |= request.portray;
                }
                "fullstop" => request.full_stop = flag()?,
                "nl" => request.new_line = flag()?,
                "max_length" => request.max_length = expect_count(heap, value)?,
                _ => {}
            }
        }
        request.portray &= !is_portrayed;
        Ok(request)
    }

    pub fn text(mut self, machine: &Machine, term: Cell) -> Result<String> {
        // An operator that stands alone is no operand, whatever the priority.
        self.options.priority.take_if(|_| term.as_atom().is_some());
        let mut text = whole_text(machine, term, &self.options)?;
        if self.full_stop {
            text.push_str(if text.ends_with(is_symbol_char) { " ." } else { "." });
        }
        text.extend(if self.new_line { Some('\n') } else { self.full_stop.then_some(' ') });
        Ok(text)
    }
}

/// Takes the names of variables from a list of `Name = Variable`. The first name wins.
fn add_names(
    heap: &Heap,
    list: Cell,
    options: &mut WriteOptions,
    is_allowed: fn(&str) -> bool,
) -> Result<()> {
    for binding in heap.expect_list(list)? {
        let pair = heap.matches(binding, Atom::EQUALS);
        let [name, variable] = pair.ok_or_else(|| heap.expected("variable_assignment", binding))?;
        let text = expect_atomic(heap, name, "atom")?;
        if !is_allowed(&text) {
            return Err(Error::domain("variable_name", name));
        }
        if variable.is_var() {
            options.variable_names.entry(variable).or_insert_with(|| text.into_owned());
        }
    }
    Ok(())
}

fn write_term(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (stream, [term, list]) = output_and(machine, args)?;
    let request = Request::parse(&machine.heap, list, false)?;
    if request.portray && has_portray(machine) {
        let list = machine.heap.strip_module(Atom::USER, list).1;
        return Ok(Next::Call(machine.heap.term("$write_portrayed", &[stream.into(), term, list])));
    }
    emit(machine, stream, &request.text(machine, term)?).map(Next::from)
}

fn write_length(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let request = Request::parse(&machine.heap, args[2], false)?;
    let max_length = request.max_length;
    let length = request.text(machine, args[0])?.chars().count();
    Ok(length <= max_length && machine.unify(args[1], Cell::size(length)))
}

fn nl(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, []) = output_and(machine, args)?;
    emit(machine, stream, "\n")
}

fn tab(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [count]) = output_and(machine, args)?;
    let Number::Int(count) = machine.evaluator.evaluate(&machine.heap, count)? else {
        return Err(Error::type_error("integer_expression", count));
    };
    let count = nearest_size(count);
    machine.check_room(count / 8)?;
    emit(machine, stream, &" ".repeat(count))
}

fn put_char(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [character]) = output_and(machine, args)?;
    let character = expect_character(&machine.heap, character)?;
    emit(machine, stream, character.encode_utf8(&mut [0; 4]))
}

fn put_byte(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [term]) = output_and(machine, args)?;
    let byte = term.as_int().and_then(|byte| u8::try_from(byte).ok());
    let byte = byte.ok_or_else(|| machine.heap.expected("byte", term))?;
    let mut port = machine.streams.port(stream);
    if port.stream().encoding != Encoding::Latin1 {
        return Err(Error::permission("output", "text_stream", stream));
    }
    port.write_byte(byte).map(|()| true)
}
