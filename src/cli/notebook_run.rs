//! Runs a notebook from top to bottom. As in SWISH, each query gets a Prolog of its own, with
//! the background programs and the nearest program above it.

use std::path::Path;

use super::answers::{Appetite, show_answers};
use super::arguments::Arguments;
use super::notebook::{Kind, NotebookCell, parse, program_of};
use super::render::printable;
use super::terminal::Terminal;
use super::{FAILED, RAISED, new_session, report_interrupt, say, status_after};
use crate::builtins::AnswerStyle;
use crate::diagnostic::Diagnostic;
use crate::host::Console;
use crate::load::reports::Reports;
use crate::session::{Error, Session};
use crate::source::text_of;

/// How many answers a query shows, unless `--limit` says otherwise.
const ANSWERS_SHOWN: usize = 20;

struct Run<'a> {
    terminal: &'a Terminal,
    arguments: &'a Arguments,
    file: String,
}

/// Gives the exit status, which tells whether any cell had an error.
pub fn run(path: &Path, terminal: &Terminal, arguments: &Arguments) -> i32 {
    let file = path.display().to_string();
    let text = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"));
    let cells = match text.and_then(|bytes| {
        let html = text_of(&bytes, arguments.encoding)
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
    let run = Run { terminal, arguments, file };
    let mut status = 0;
    for (index, cell) in cells.iter().enumerate().filter(|(_, it)| !it.text.trim().is_empty()) {
        let mut session = new_session(terminal, arguments);
        session.hides_underscored = true;
        let outcome = run.cell(&mut session, cell, &program_of(&cells, index));
        if let Err(error) = session.machine.streams.flush_all() {
            let error = session.describe(error);
            return status_after(&mut session, error);
        }
        match outcome {
            Err(error @ Error::Exception(_)) => status = status_after(&mut session, error),
            Err(Error::Interrupted) => report_interrupt(&mut session),
            // `halt` ends only its own cell.
            Ok(()) | Err(Error::Halted(_)) => {}
        }
        if session.machine.states.get::<Reports>().errors > 0 {
            status = RAISED;
        }
    }
    status
}

impl Run<'_> {
    fn cell(
        &self,
        session: &mut Session,
        cell: &NotebookCell,
        programs: &[&NotebookCell],
    ) -> Result<(), Error> {
        let write = |session: &mut Session, text: &str| {
            session
                .machine
                .streams
                .write_user_output(&printable(text))
                .map_err(|error| session.describe(error))
        };
        let name = |cell: &NotebookCell| format!("{}#{}", self.file, cell.name);
        if cell.kind == Kind::Prose {
            return write(session, &format!("{}\n\n", cell.text.trim()));
        }
        // A program has its say once, at its own place, and is loaded silently for each query.
        let names: Vec<String> = programs.iter().map(|program| name(program)).collect();
        let parts: Vec<_> =
            names.iter().zip(programs).map(|(name, it)| (&**name, &*it.text)).collect();
        let is_program = matches!(cell.kind, Kind::Program(_));
        session.consult_parts(&parts, parts.len() - usize::from(is_program))?;
        let Kind::Query { is_tabled } = cell.kind else { return Ok(()) };
        let query = cell.text.trim().trim_start_matches("?-").trim_start();
        write(session, &format!("?- {}\n", query.replace('\n', "\n   ")))?;
        let style = self.arguments.style.unwrap_or(if is_tabled {
            AnswerStyle::Table
        } else {
            AnswerStyle::Prolog
        });
        let appetite = Appetite::AtMost(self.arguments.limit.unwrap_or(ANSWERS_SHOWN));
        let shown =
            show_answers(session.query_named(&name(cell), query), self.terminal, style, appetite);
        write(session, "\n").and(shown.map(|_| ()))
    }
}
