//! Reading terms from streams, and turning text into terms and back.

use super::stream_properties::position_term;
use super::writing::{Request, whole_text};
use crate::advice::unreadable_term;
use crate::builtins::arguments::options::{expect_choice, options_or_switches};
use crate::builtins::arguments::streams::input_and;
use crate::builtins::arguments::text::*;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::source::{Source, Span};
use crate::stream::{Encoding, Position};
use crate::syntax::{self, Quotes, ReadTerm, WriteOptions, is_blank};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        World,
        "read(-Term)",
        read,
        "Reads a term that ends in a full stop, or end_of_file.",
    ),
    Builtin::det(World, "read(+Stream, -Term)", read, "Like read/1, from Stream."),
    Builtin::det(
        World,
        "read_term(-Term, +Options)",
        read_term,
        "Like read/1, with Options such as variable_names(Names).",
    ),
    Builtin::det(
        World,
        "read_term(+Stream, -Term, +Options)",
        read_term,
        "Like read_term/2, from Stream.",
    ),
    Builtin::det(
        Pure,
        "term_to_atom(?Term, ?Atom)",
        |m, args| term_and_text(m, args, Quotes::Atom),
        "Atom is the text of Term.",
    ),
    Builtin::det(
        Pure,
        "term_string(?Term, ?String)",
        |m, args| term_and_text(m, args, Quotes::String),
        "String is the text of Term.",
    ),
    Builtin::det(
        Pure,
        "term_string(?Term, ?String, +Options)",
        term_string,
        "Like term_string/2, with the Options of read_term/2 or write_term/2.",
    ),
    Builtin::det(
        Pure,
        "read_term_from_atom(+Text, -Term, +Options)",
        read_term_from_atom,
        "Reads Term from Text, with the Options of read_term/2.",
    ),
    Builtin::det(
        Pure,
        "atom_to_term(+Text, -Term, -Bindings)",
        atom_to_term,
        "Reads Term from Text. Bindings lists Name = Variable.",
    ),
];

fn options(heap: &Heap, list: Cell) -> Result<Vec<(std::rc::Rc<str>, Cell)>> {
    options_or_switches(
        heap,
        list,
        "backquoted_string character_escapes cycles dotlists var_prefix",
    )
}

fn read(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [term]) = input_and(machine, args)?;
    read_from(machine, stream, term, Cell::NIL)
}

fn read_term(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (stream, [term, list]) = input_and(machine, args)?;
    read_from(machine, stream, term, list)
}

#[derive(Clone, Copy, PartialEq)]
enum OnSyntaxError {
    Raise,
    ReportAndFail,
    ReportAndGoOn,
    Fail,
}

fn read_from(machine: &mut Machine, stream: Atom, term: Cell, list: Cell) -> Result<bool> {
    use OnSyntaxError::*;
    let mut on_error = Raise;
    for (_, value) in options(&machine.heap, list)?.iter().filter(|o| &*o.0 == "syntax_errors") {
        let choices =
            [("error", Raise), ("fail", ReportAndFail), ("dec10", ReportAndGoOn), ("quiet", Fail)];
        on_error = expect_choice(&machine.heap, *value, "syntax_errors", &choices)?;
    }
    loop {
        let mut port = machine.streams.port(stream);
        let start = port.stream().position;
        let text = port.read_clause(None)?;
        let read = with_quotes(machine, list, |heap, syntax| {
            syntax::read_term(heap, syntax, &text, &mut 0)
        })?;
        let error = match read {
            Ok(read) => return answer(machine, read, term, list, (&text, start)),
            Err(error) => error,
        };
        let file = machine.streams.port(stream).stream().file.clone();
        let name = file.map_or_else(|| "input".to_owned(), |path| path.display().to_string());
        // Blank lines stand in for what came before, so that messages count lines rightly.
        let lines = if machine.streams.is_console(stream) { 0 } else { start.lines };
        let (error, source) = (error.shifted(lines), Source::new(name, "\n".repeat(lines) + &text));
        match on_error {
            Raise => return Err(error.into_error(&source)),
            Fail => {}
            ReportAndFail | ReportAndGoOn => {
                machine.streams.report(unreadable_term(&error, &source))
            }
        }
        if on_error != ReportAndGoOn {
            return Ok(false);
        }
    }
}

/// Runs `read` with the meanings that the options in `list` give to quotes.
fn with_quotes<T>(
    machine: &mut Machine,
    list: Cell,
    read: impl FnOnce(&mut Heap, &syntax::Syntax) -> T,
) -> Result<T> {
    let Machine { heap, syntax, .. } = machine;
    let usual = (syntax.double_quotes, syntax.back_quotes);
    let mut wanted = usual;
    for (name, value) in options(heap, list)? {
        let quotes = match &*name {
            "double_quotes" => &mut wanted.0,
            "back_quotes" => &mut wanted.1,
            _ => continue,
        };
        let named = Quotes::named(heap.atoms.text(heap.expect_atom(value)?));
        *quotes = named.ok_or_else(|| Error::domain(&name, value))?;
    }
    (syntax.double_quotes, syntax.back_quotes) = wanted;
    let result = read(heap, syntax);
    (syntax.double_quotes, syntax.back_quotes) = usual;
    Ok(result)
}

/// Unifies `term` with what was read, and fills in the options that ask about it.
/// `origin` is the text, and where it started in its stream.
fn answer(
    machine: &mut Machine,
    read: Option<ReadTerm>,
    term: Cell,
    list: Cell,
    origin: (&str, Position),
) -> Result<bool> {
    let (text, mut position) = origin;
    let (value, span, variables) = match read {
        Some(read) => (read.term, read.span, read.variables),
        None => (Atom::END_OF_FILE.into(), Span::new(text.len(), text.len()), Vec::new()),
    };
    position.advance(&text[..span.start as usize], Encoding::Utf8);
    for (name, wanted) in options(&machine.heap, list)? {
        let heap = &mut machine.heap;
        let found = match &*name {
            "variables" => heap.list(&heap.variables(value)),
            "term_position" => position_term(heap, position),
            "variable_names" | "singletons" => {
                let mut bindings = Vec::new();
                for named in
                    variables.iter().filter(|v| v.occurrences == 1 || &*name != "singletons")
                {
                    let name = heap.atom(&named.name);
                    bindings.push(heap.compound(Atom::EQUALS, &[name, named.variable]));
                }
                heap.list(&bindings)
            }
            _ => continue,
        };
        if !machine.unify(wanted, found) {
            return Ok(false);
        }
    }
    Ok(machine.unify(term, value))
}

/// Reads `term` from the text `from`, with the options in `list`.
fn parse(machine: &mut Machine, from: Cell, term: Cell, list: Cell) -> Result<bool> {
    let text = expect_any_text(&machine.heap, from)?.into_owned();
    let read = with_quotes(machine, list, |heap, syntax| {
        (!is_blank(&text)).then(|| syntax::read_whole(heap, syntax, &text)).transpose()
    })?;
    let read = read.map_err(|error| error.into_error(&Source::new("text", text.as_str())))?;
    answer(machine, read, term, list, (&text, Position::default()))
}

fn term_and_text(machine: &mut Machine, args: &[Cell], form: Quotes) -> Result<bool> {
    if !args[1].is_var() {
        return parse(machine, args[1], args[0], Cell::NIL);
    }
    let text = whole_text(machine, args[0], &WriteOptions { quoted: true, ..Default::default() })?;
    unify_exactly(machine, args[1], form, &text)
}

fn term_string(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !args[1].is_var() {
        expect_text(&machine.heap, args[1])?;
        return parse(machine, args[1], args[0], args[2]);
    }
    let text = Request::parse(&machine.heap, args[2], true)?.text(machine, args[0])?;
    unify_exactly(machine, args[1], Quotes::String, &text)
}

fn read_term_from_atom(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    expect_text(&machine.heap, args[0])?;
    parse(machine, args[0], args[1], args[2])
}

fn atom_to_term(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    expect_list_start(&machine.heap, args[2])?;
    let option = machine.heap.term("variable_names", &[args[2]]);
    let list = machine.heap.list(&[option]);
    parse(machine, args[0], args[1], list)
}
