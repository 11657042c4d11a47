//! `format/2`: text with directives, each of which writes an argument or lays out a column.

mod columns;
mod numerals;

use std::str::Chars;

use super::writing::{Request, canonical_options, has_portray, print_options, whole_text};
use crate::builtins::arguments::slow_numbers::stoppably;
use crate::builtins::arguments::streams::Destination;
use crate::builtins::arguments::text::{as_code, atomic_text, text};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Error, Heap, Number, Result};
use columns::Columns;

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Output,
        "format(+Format)",
        format,
        "Writes Format, in which ~n starts a new line.",
    ),
    Builtin::control(
        Output,
        "format(+Format, :Arguments)",
        format,
        "Writes Format with Arguments in place of directives such as ~w, ~a, ~d and ~2f.",
    ),
    Builtin::control(
        Output,
        "format(+Output, +Format, :Arguments)",
        format,
        "Like format/2, to a stream or to a term such as atom(A).",
    ),
    Builtin::det(
        Output,
        "$format(+Output, +Format, +Arguments)",
        format_captured,
        "Like format/3, where ~p and ~@ take the text that their goals wrote.",
    ),
];

/// What follows a `~`, as in `~w`, `~2f`, `~*c` or ``~`-t``.
struct Directive {
    number: Option<usize>,
    /// The number is the next argument.
    is_starred: bool,
    letter: char,
}

impl Directive {
    fn parse(rest: &mut Chars) -> Directive {
        let last = rest.as_str().chars().next_back().unwrap_or('\0');
        let is_starred = rest.as_str().starts_with('*');
        let number = if is_starred {
            rest.next().and(None)
        } else if rest.as_str().starts_with('`') {
            rest.nth(1).map(|c| c as usize)
        } else {
            let all = rest.as_str();
            let after = all.trim_start_matches(|c: char| c.is_ascii_digit());
            *rest = after.chars();
            let digits = &all[..all.len() - after.len()];
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        // A colon asks for the locale's way to write numbers, which is the plain one.
        Directive { number, is_starred, letter: rest.find(|&c| c != ':').unwrap_or(last) }
    }

    fn argument_count(&self) -> usize {
        let own = match self.letter {
            'W' => 2,
            '~' | 'n' | 'N' | 't' | '|' | '+' => 0,
            _ => 1,
        };
        own + usize::from(self.is_starred)
    }
}

fn complaint(message: &str) -> Error {
    Error::formal("format", vec![message.into()])
}

fn template_text(heap: &Heap, term: Cell) -> Result<String> {
    text(heap, term).map(String::from).ok_or_else(|| heap.expected("text", term))
}

/// A term that is no list stands for the list of itself.
fn argument_list(heap: &Heap, arguments: Cell) -> Vec<Cell> {
    heap.expect_list(arguments).unwrap_or_else(|_| vec![arguments])
}

fn format(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let current = machine.streams.current_output().into();
    let (output, template, arguments) = match *args {
        [output, template, arguments] => (output, template, arguments),
        [template, arguments] => (current, template, arguments),
        _ => (current, args[0], Cell::NIL),
    };
    let (module, arguments) = machine.heap.strip_module(Atom::USER, arguments);
    let mut arguments = argument_list(&machine.heap, arguments);
    let text = template_text(&machine.heap, template)?;
    let calls = calling_positions(&text);
    if calls.is_empty() || calls.iter().all(|&(letter, _)| letter == 'p') && !has_portray(machine) {
        return write_formatted(machine, output, &text, arguments, false).map(Next::from);
    }
    // A built-in cannot run a goal, so the goals go first and leave their output as strings.
    let heap = &mut machine.heap;
    let mut goals = Vec::new();
    for (letter, position) in calls {
        let Some(argument) = arguments.get_mut(position) else { break };
        let goal = match letter {
            'p' => heap.term("print", &[*argument]),
            _ => heap.qualified(module, *argument),
        };
        *argument = heap.new_var();
        let sink = heap.term("string", &[*argument]);
        goals.push(heap.term("with_output_to", &[sink, goal]));
    }
    let arguments = heap.list(&arguments);
    let last = heap.term("$format", &[output, template, arguments]);
    Ok(Next::Call(
        goals.iter().rfold(last, |rest, &goal| heap.compound(Atom::COMMA, &[goal, rest])),
    ))
}

/// The directives that may call a goal, and the positions of their arguments.
fn calling_positions(template: &str) -> Vec<(char, usize)> {
    let (mut rest, mut taken, mut calls) = (template.chars(), 0, Vec::new());
    while rest.any(|c| c == '~') {
        let directive = Directive::parse(&mut rest);
        taken += directive.argument_count();
        if matches!(directive.letter, 'p' | '@') {
            calls.push((directive.letter, taken - 1));
        }
    }
    calls
}

fn format_captured(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let template = template_text(&machine.heap, args[1])?;
    let arguments = argument_list(&machine.heap, args[2]);
    write_formatted(machine, args[0], &template, arguments, true)
        .map_err(|error| error.blaming("format", 2))
}

fn write_formatted(
    machine: &mut Machine,
    output: Cell,
    template: &str,
    arguments: Vec<Cell>,
    is_captured: bool,
) -> Result<bool> {
    let destination = Destination::expect(machine, output)?;
    let columns = Columns::new(destination.column(machine));
    let mut formatter =
        Formatter { machine, arguments: arguments.into_iter(), columns, is_captured };
    let outcome = formatter.run(template);
    let text = formatter.columns.into_text();
    // A stream gets what came before an error, which shows how far the format got.
    let is_wanted = outcome.is_ok() || matches!(destination, Destination::Stream(_));
    let received = is_wanted && destination.receive(machine, &text)?;
    outcome.map(|()| received)
}

struct Formatter<'m> {
    machine: &'m mut Machine,
    arguments: std::vec::IntoIter<Cell>,
    columns: Columns,
    /// The arguments of `~p` and `~@` are the text to write.
    is_captured: bool,
}

impl Formatter<'_> {
    fn run(&mut self, mut template: &str) -> Result<()> {
        while let Some((plain, rest)) = template.split_once('~') {
            self.columns.write_literal(plain);
            let mut rest = rest.chars();
            self.obey(Directive::parse(&mut rest))?;
            template = rest.as_str();
            if self.columns.bytes() > self.machine.memory.program_limit() {
                return Err(Error::resource("memory").because("the text would be too long"));
            }
            self.machine.check_interrupt()?;
        }
        self.columns.write(template);
        if self.arguments.len() > 0 { Err(complaint("too many arguments")) } else { Ok(()) }
    }

    fn argument(&mut self) -> Result<Cell> {
        self.arguments.next().ok_or_else(|| complaint("not enough arguments"))
    }

    fn obey(&mut self, Directive { mut number, is_starred, letter }: Directive) -> Result<()> {
        if is_starred {
            let given = self.argument()?.as_int().and_then(|n| usize::try_from(n).ok());
            number =
                Some(given.ok_or_else(|| complaint("no or negative integer for `*' argument"))?);
        }
        self.machine.check_room(number.unwrap_or(0) / 2)?;
        match letter {
            '~' => self.columns.write("~"),
            'n' => self.columns.write(&"\n".repeat(number.unwrap_or(1))),
            'N' => self.columns.start_line(),
            't' => {
                let fill = number.and_then(|code| as_code(Cell::size(code)));
                self.columns.mark_fill(fill.unwrap_or(' '));
            }
            '|' => self.columns.stop_at(number),
            '+' => self.columns.stop_after(number.unwrap_or(8)),
            'i' => _ = self.argument()?,
            'a' | 'c' | 's' | 'w' | 'q' | 'p' | 'k' | 'W' | '@' => {
                let text = self.term(letter, number)?;
                self.columns.write(&text);
            }
            'd' | 'D' | 'I' | 'r' | 'R' | 'e' | 'f' | 'g' => {
                let text = self.numeral(letter, number)?;
                self.columns.write(&text);
            }
            _ => return Err(Error::existence("format_character", &*letter.to_string())),
        }
        Ok(())
    }

    fn term(&mut self, letter: char, number: Option<usize>) -> Result<String> {
        let term = self.argument()?;
        let list = if letter == 'W' { self.argument()? } else { Cell::NIL };
        let (machine, heap) = (&*self.machine, &self.machine.heap);
        let written = |options| whole_text(machine, term, &options).map(Some);
        match letter {
            'a' if heap.as_number(term).is_none() => atomic_text(heap, term).map(String::from),
            's' => text(heap, term).map(String::from),
            'c' if term.as_int().is_some_and(|code| code > char::MAX as i64) => {
                return Err(Error::representation("code_point"));
            }
            'c' => as_code(term).map(|c| c.to_string().repeat(number.unwrap_or(1))),
            'q' => written(WriteOptions::writeq())?,
            'k' => written(canonical_options(heap, term))?,
            'p' if !self.is_captured => written(print_options())?,
            'W' => Some(Request::parse(heap, list, false)?.text(machine, term)?),
            _ => written(WriteOptions::write())?,
        }
        .ok_or_else(|| wrong_argument(letter, term))
    }

    fn numeral(&mut self, letter: char, number: Option<usize>) -> Result<String> {
        let term = self.argument()?;
        let value = self.machine.evaluator.evaluate(&self.machine.heap, term)?;
        let is_real = matches!(letter, 'e' | 'f' | 'g');
        let radix = number.unwrap_or(8);
        if matches!(letter, 'r' | 'R') && !(2..=36).contains(&radix) {
            return Err(Error::domain("radix", Number::Int(radix as i64)));
        }
        let bits = value.bits().max(number.unwrap_or(0).saturating_mul(4));
        if is_real {
            let digits = number.unwrap_or(6);
            return stoppably(self.machine, bits, move || numerals::real(&value, letter, digits));
        }
        let integer = value.to_big().ok_or_else(|| wrong_argument(letter, term))?;
        stoppably(self.machine, bits, move || match letter {
            'd' => numerals::decimal(&integer, number.unwrap_or(0), None),
            'D' => numerals::decimal(&integer, number.unwrap_or(0), Some((3, ','))),
            'I' => numerals::decimal(&integer, 0, Some((number.unwrap_or(3).max(1), '_'))),
            'r' => integer.in_radix(radix as _).to_string(),
            _ => integer.in_radix(radix as _).to_string().to_uppercase(),
        })
    }
}

fn wrong_argument(letter: char, term: Cell) -> Error {
    Error::formal("format_argument_type", vec![letter.to_string().as_str().into(), term.into()])
}
