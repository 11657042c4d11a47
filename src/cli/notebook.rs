//! Runs a notebook from top to bottom.

use std::path::Path;

use super::arguments::Arguments;
use super::exit::{FAILED, RAISED, report_interrupt, say, status_after};
use super::render::printable;
use super::terminal::Terminal;
use crate::diagnostic::Diagnostic;
use crate::host::Console;
use crate::notebook::{Kind, NotebookCell, loading, parse};
use crate::session::{AnswerStyle, Appetite, Error, Session, show_answers};
use crate::source::text_of;

/// How many answers a query shows, unless `--limit` says otherwise.
const ANSWERS_SHOWN: usize = 20;

/// Gives the exit status, which tells whether any cell had an error.
pub fn run(path: &Path, terminal: &Terminal, arguments: &Arguments) -> i32 {
    let file = path.display().to_string();
    let text = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"));
    let cells = match text.and_then(|bytes| {
        let html = text_of(&bytes, arguments.settings.encoding)
            .map_err(|kind| format!("is not a SWISH notebook: it is {kind}"))?;
        Diagnostic::of_encoding(&file, &html)
            .into_iter()
            .for_each(|it| terminal.clone().report(it));
        parse(&html.text).map_err(|reason| format!("is not a SWISH notebook: {reason}"))
    }) {
        Ok(cells) => cells,
        Err(problem) => {
            return say(&mut std::io::stderr(), &format!("hornbook: {file} {problem}"), FAILED);
        }
    };
    let mut status = 0;
    for index in (0..cells.len()).filter(|&index| !cells[index].text.trim().is_empty()) {
        let mut session = arguments.new_session(terminal);
        let outcome = run_cell(&mut session, arguments, &file, &cells, index);
        if let Err(error) = session.flush() {
            return status_after(&mut session, error);
        }
        match outcome {
            // `halt` ends only its own cell.
            Ok(()) | Err(Error::Halted(_)) => {}
            Err(Error::Interrupted) => report_interrupt(&mut session),
            Err(error) => status = status_after(&mut session, error),
        }
        if session.has_had_errors() {
            status = RAISED;
        }
    }
    status
}

fn run_cell(
    session: &mut Session,
    arguments: &Arguments,
    file: &str,
    cells: &[NotebookCell],
    index: usize,
) -> Result<(), Error> {
    let cell = &cells[index];
    if cell.kind == Kind::Prose {
        return session.write(&printable(&format!("{}\n\n", cell.text.trim())));
    }
    loading(session, file, cells, index).succeeds()?;
    let Kind::Query { is_tabled } = cell.kind else { return Ok(()) };
    session.write(&printable(&format!("?- {}\n", cell.query().replace('\n', "\n   "))))?;
    let own = if is_tabled { AnswerStyle::Table } else { AnswerStyle::Prolog };
    let appetite = Appetite::AtMost(arguments.limit.unwrap_or(ANSWERS_SHOWN));
    let answers = session.query_named(&cell.name_in(file), cell.query());
    let shown = show_answers(answers, arguments.settings.style.unwrap_or(own), appetite);
    session.write("\n").and(shown.map(drop))
}
