//! Prints a query's answers, and asks the user whether to go on.

use super::rows::{Row, render};
use super::{AnswerStyle, Answers, Detail, Error, Session};
use crate::host::Emphasis;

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
    fn wants_more(&mut self, session: &mut Session) -> Result<bool, Error> {
        match self {
            Appetite::All => Ok(true),
            Appetite::AtMost(left) => {
                *left -= 1;
                Ok(*left > 0)
            }
            Appetite::Ask => self.ask(session),
        }
    }

    fn ask(&mut self, session: &mut Session) -> Result<bool, Error> {
        loop {
            match session.console().read_key() {
                Ok(Some(';' | ' ' | '\t' | 'n' | 'r')) => return Ok(true),
                Ok(Some('a') | None) => {
                    *self = Appetite::All;
                    return Ok(true);
                }
                Ok(Some('\r' | '\n' | '.' | 'c' | '\u{4}' | '\u{1b}')) | Err(_) => {
                    return Ok(false);
                }
                Ok(Some(_)) => {
                    session.write("\n% Press ; for more, a for all the rest, or Enter to stop. ")?
                }
            }
        }
    }
}

/// Runs a query and prints its answers. Tells whether there was any.
pub fn show_answers(
    answers: Answers,
    style: AnswerStyle,
    appetite: Appetite,
) -> Result<bool, Error> {
    let mut answers = answers.in_detail(Detail::Readable);
    let had_answers = match style {
        AnswerStyle::Prolog => show_bindings(&mut answers, appetite)?,
        _ => show_rows(&mut answers, style, appetite)?,
    };
    if !had_answers && style == AnswerStyle::Table {
        show_false(answers.session)?;
    }
    Ok(had_answers)
}

fn show_false(session: &mut Session) -> Result<(), Error> {
    let text = session.console().emphasised(Emphasis::False, "false.");
    session.write_on_new_line(&(text + "\n"))
}

/// Ends what is on the line with ` ;` or ` .`, and tells which.
fn go_on(session: &mut Session, appetite: &mut Appetite) -> Result<bool, Error> {
    session.write(" ")?;
    let wants_more = appetite.wants_more(session)?;
    session.write(if wants_more { ";\n" } else { ".\n" }).map(|()| wants_more)
}

fn show_bindings(answers: &mut Answers, mut appetite: Appetite) -> Result<bool, Error> {
    let mut had_answers = false;
    while let Some(answer) = answers.next().transpose()? {
        had_answers = true;
        let (session, text) = (&mut *answers.session, answer.to_string());
        let text =
            if text == "true" { session.console().emphasised(Emphasis::True, &text) } else { text };
        session.write_on_new_line(&if answer.is_last() {
            text + answer.full_stop() + "\n"
        } else {
            text
        })?;
        if answer.is_last() || !go_on(session, &mut appetite)? {
            return Ok(true);
        }
    }
    show_false(answers.session).map(|()| had_answers)
}

/// A script that reads the rows must not find the program's own output among them.
fn with_output_aside<T>(
    answers: &mut Answers,
    style: AnswerStyle,
    run: impl FnOnce(&mut Answers) -> T,
) -> T {
    answers.session.console().set_output_aside(style != AnswerStyle::Table);
    let result = run(answers);
    answers.session.console().set_output_aside(false);
    result
}

fn show_rows(
    answers: &mut Answers,
    style: AnswerStyle,
    mut appetite: Appetite,
) -> Result<bool, Error> {
    let names = answers.names().to_vec();
    let show = |answers: &mut Answers, rows| {
        with_output_aside(answers, style, |answers| answers.session.write_on_new_line(""))?;
        answers.session.write_on_new_line(&render(style, &names, rows))
    };
    let (mut rows, mut had_answers) = (Vec::new(), false);
    loop {
        let found = with_output_aside(answers, style, |answers| {
            answers.advance(|machine, names| Row::of(machine, names, style))
        });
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
        let is_cut_short =
            !is_over && appetite != Appetite::Ask && !appetite.wants_more(answers.session)?;
        is_over |= is_cut_short;
        // A table or a CSV file needs all its rows to know its columns.
        if (is_over && !(rows.is_empty() && had_answers))
            || must_ask
            || (style == AnswerStyle::Json && appetite != Appetite::Ask)
        {
            show(answers, std::mem::take(&mut rows))?;
        }
        if is_cut_short && style == AnswerStyle::Table {
            answers.session.write_on_new_line("% There may be more.\n")?;
        }
        if must_ask && !is_over {
            answers.session.write_on_new_line("% More?")?;
            is_over = !go_on(answers.session, &mut appetite)?;
        }
        if is_over {
            return error.map_or(Ok(had_answers), Err);
        }
    }
}
