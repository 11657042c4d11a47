//! Prints a query's answers, and asks the user whether to go on.

use console::Style;

use super::rows::{Row, render};
use super::terminal::{Route, Terminal};
use crate::builtins::AnswerStyle;
use crate::engine::Machine;
use crate::session::{Answer, Answers, Error};
use crate::term;

/// How many rows of a table are shown before asking for more.
const PAGE: usize = 20;

/// How many more answers are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Appetite {
    Ask,
    All,
    AtMost(usize),
}

impl Appetite {
    /// Counts an answer, and tells whether another is wanted.
    fn wants_more(&mut self, machine: &mut Machine) -> term::Result<bool> {
        match self {
            Appetite::All => Ok(true),
            Appetite::AtMost(left) => {
                *left -= 1;
                Ok(*left > 0)
            }
            Appetite::Ask => self.ask(machine),
        }
    }

    fn ask(&mut self, machine: &mut Machine) -> term::Result<bool> {
        loop {
            match machine.streams.console().read_key() {
                Ok(Some(';' | ' ' | '\t' | 'n' | 'r')) => return Ok(true),
                Ok(Some('a') | None) => {
                    *self = Appetite::All;
                    return Ok(true);
                }
                Ok(Some('\r' | '\n' | '.' | 'c' | '\u{4}' | '\u{1b}')) | Err(_) => {
                    return Ok(false);
                }
                Ok(Some(_)) => machine.streams.write_user_output(
                    "\n% Press ; for more, a for all the rest, or Enter to stop. ",
                )?,
            }
        }
    }
}

/// Runs a query and prints its answers. Tells whether there was any.
pub fn show_answers(
    mut answers: Answers,
    terminal: &Terminal,
    style: AnswerStyle,
    appetite: Appetite,
) -> Result<bool, Error> {
    let bold = Style::new().bold().force_styling(terminal.has_colour());
    let had_answers = match style {
        AnswerStyle::Prolog => show_bindings(&mut answers, &bold, appetite)?,
        _ => show_rows(&mut answers, terminal, style, appetite)?,
    };
    if !had_answers && style == AnswerStyle::Table {
        write(&mut answers, &format!("{}\n", bold.red().apply_to("false.")))?;
    }
    Ok(had_answers)
}

/// Writes from the start of a line, wherever the program's own output has left off.
fn write(answers: &mut Answers, text: &str) -> Result<(), Error> {
    answers.with_machine(|machine| {
        let line_end = if machine.streams.user_output_column() > 0 { "\n" } else { "" };
        machine
            .streams
            .write_user_output(line_end)
            .and_then(|()| machine.streams.write_user_output(text))
    })
}

/// Ends what is on the line with ` ;` or ` .`, and tells which.
fn go_on(answers: &mut Answers, appetite: &mut Appetite) -> Result<bool, Error> {
    answers.with_machine(|machine| {
        machine.streams.write_user_output(" ")?;
        let wants_more = appetite.wants_more(machine)?;
        machine
            .streams
            .write_user_output(if wants_more { ";\n" } else { ".\n" })
            .map(|()| wants_more)
    })
}

fn show_bindings(
    answers: &mut Answers,
    bold: &Style,
    mut appetite: Appetite,
) -> Result<bool, Error> {
    let mut had_answers = false;
    while let Some(answer) = answers.advance(Answer::cropped).transpose()? {
        had_answers = true;
        let text = answer.to_string();
        let text = if text == "true" { bold.apply_to(text).to_string() } else { text };
        // A full stop must not run into an atom such as `@@`.
        let stop = if text.ends_with(crate::syntax::is_symbol_char) { " .\n" } else { ".\n" };
        write(answers, &if answer.is_last() { text + stop } else { text })?;
        if answer.is_last() || !go_on(answers, &mut appetite)? {
            return Ok(true);
        }
    }
    write(answers, &format!("{}\n", bold.clone().red().apply_to("false."))).map(|()| had_answers)
}

fn show_rows(
    answers: &mut Answers,
    terminal: &Terminal,
    style: AnswerStyle,
    mut appetite: Appetite,
) -> Result<bool, Error> {
    // A script that reads the rows must not find the program's own output among them.
    let route = if style == AnswerStyle::Table { Route::Usual } else { Route::ToErrors };
    let show = |answers: &mut Answers, rows| {
        let text = render(style, answers.names(), rows);
        terminal.routed(route, || write(answers, "")).and_then(|()| write(answers, &text))
    };
    let (mut rows, mut had_answers) = (Vec::new(), false);
    loop {
        let found = terminal
            .routed(route, || answers.advance(|machine, names| Row::of(machine, names, style)));
        let (mut is_over, error) = match found.transpose() {
            Ok(row) => {
                had_answers |= row.is_some();
                let is_over = row.as_ref().is_none_or(|row| row.is_last);
                rows.extend(row);
                (is_over, None)
            }
            Err(error) => (true, Some(error)),
        };
        let must_ask = appetite == Appetite::Ask && rows.len() == PAGE;
        let is_cut_short = !is_over
            && appetite != Appetite::Ask
            && !answers.with_machine(|machine| appetite.wants_more(machine))?;
        is_over |= is_cut_short;
        // A table or a CSV file needs all its rows to know its columns.
        if (is_over && !(rows.is_empty() && had_answers))
            || must_ask
            || (style == AnswerStyle::Json && appetite != Appetite::Ask)
        {
            show(answers, std::mem::take(&mut rows))?;
        }
        if is_cut_short && style == AnswerStyle::Table {
            write(answers, "% There may be more.\n")?;
        }
        if must_ask && !is_over {
            write(answers, "% More?")?;
            is_over = !go_on(answers, &mut appetite)?;
        }
        if is_over {
            return error.map_or(Ok(had_answers), Err);
        }
    }
}
