//! The `?-` prompt: reads queries, and shows their answers one at a time.

use std::sync::atomic::Ordering;

use console::Style;

use super::terminal::Terminal;
use super::{FAILED, status_after};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Machine;
use crate::load::libraries::{Libraries, Visibility};
use crate::load::reports::Reports;
use crate::session::{Error, Session};
use crate::term::{self, Atom};

const BANNER: &str = concat!(
    "Hornbook ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop. Ctrl-C stops it, and Ctrl-D leaves.\n",
    "After an answer, press ; for the next, a for all the rest, or Enter to stop.\n\n"
);

/// How many more answers are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Appetite {
    AskEachTime,
    All,
    AtMost(usize),
}

/// Answers queries until the input ends or the program halts, and gives the exit status.
pub fn converse(session: &mut Session, terminal: &Terminal, is_quiet: bool) -> i32 {
    let mut greeting = if terminal.has_keyboard() && !is_quiet { BANNER } else { "" };
    loop {
        let text = session
            .machine
            .streams
            .write_user_output(std::mem::take(&mut greeting))
            .and_then(|()| read_query(session, terminal));
        let text = match text.map_err(|error| session.describe(error)) {
            Ok(Some(text)) if text != "end_of_file." => text,
            Ok(_) => return 0,
            Err(Error::Interrupted) => continue,
            Err(error) => return status_after(session, error),
        };
        session.machine.interrupt.store(false, Ordering::Relaxed);
        let appetite = if terminal.has_keyboard() { Appetite::AskEachTime } else { Appetite::All };
        match show_answers(session, &text, appetite, terminal.has_colour()) {
            Ok(_) => {}
            Err(Error::Halted(status)) => return status,
            Err(Error::Interrupted) => {
                terminal.drop_pasted_lines();
                report_interrupt(session);
            }
            Err(Error::Exception(diagnostic)) => {
                session.machine.states.get::<Reports>().errors += 1;
                session.machine.streams.report(diagnostic);
            }
        }
        greeting = "\n";
    }
}

/// Does `--query`, and gives the exit status.
pub fn answer_once(session: &mut Session, query: &str, limit: Option<usize>) -> i32 {
    match show_answers(session, query, limit.map_or(Appetite::All, Appetite::AtMost), false) {
        Ok(0) => FAILED,
        Ok(_) => session.machine.states.get::<Reports>().status(),
        Err(error) => status_after(session, error),
    }
}

pub fn report_interrupt(session: &mut Session) {
    let streams = &mut session.machine.streams;
    streams.reset_current();
    // The terminal has echoed `^C` on the current line.
    let _ = streams.write_user_output("\n");
    streams.report(Diagnostic::new(Severity::Note, "interrupted", "Stopped."));
}

fn read_query(session: &mut Session, terminal: &Terminal) -> term::Result<Option<String>> {
    let machine = &mut *session.machine;
    if !terminal.has_keyboard() {
        return Ok(machine.streams.read_user_clause("", "")?.map(|text| text.trim().to_owned()));
    }
    let text = terminal.editing_query(predicate_names(machine), || {
        machine.streams.read_user_clause("?- ", "|    ")
    })?;
    Ok(text.map(|text| text.trim().to_owned()).inspect(|text| terminal.remember(text)))
}

/// The names that a query could call.
fn predicate_names(machine: &mut Machine) -> Vec<String> {
    let database = &machine.database;
    let visible = database
        .all()
        .map(|id| &database[id])
        .filter(|own| own.module == Atom::USER && (own.is_defined() || own.import.is_some()));
    let libraries = machine
        .states
        .get::<Libraries>()
        .all
        .iter()
        .filter(|library| library.visibility != Visibility::Imported);
    let mut names: Vec<String> = (visible.map(|own| machine.heap.atoms.text(own.functor.name)))
        .chain(database.builtins().iter().map(|row| row.name))
        .chain(libraries.flat_map(|library| library.exports).map(|&(name, _)| name))
        .filter(|name| name.starts_with(char::is_alphabetic))
        .map(str::to_owned)
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Runs a query and prints its answers. Gives how many there were.
fn show_answers(
    session: &mut Session,
    query: &str,
    mut appetite: Appetite,
    in_colour: bool,
) -> Result<usize, Error> {
    let bold = Style::new().bold().force_styling(in_colour);
    let mut answers = session.query(query);
    let mut count = 0;
    let shown = loop {
        let Some(answer) = answers.next().transpose()? else {
            break write_on_fresh_line(
                answers.machine(),
                &format!("{}\n", bold.red().apply_to("false.")),
            );
        };
        count += 1;
        let text = answer.to_string();
        let text = if text == "true" { bold.apply_to(text).to_string() } else { text };
        let machine = answers.machine();
        match write_on_fresh_line(machine, &text)
            .and_then(|()| end_answer(machine, answer.is_last(), &mut appetite))
        {
            Ok(true) => {}
            ended => break ended.map(|_| ()),
        }
    };
    drop(answers);
    shown.map(|()| count).map_err(|error| session.describe(error))
}

fn write_on_fresh_line(machine: &mut Machine, text: &str) -> term::Result<()> {
    if machine.streams.user_output_column() > 0 {
        machine.streams.write_user_output("\n")?;
    }
    machine.streams.write_user_output(text)
}

/// Writes what follows an answer, and tells whether to look for another.
fn end_answer(machine: &mut Machine, is_last: bool, appetite: &mut Appetite) -> term::Result<bool> {
    if is_last {
        return machine.streams.write_user_output(".\n").map(|()| false);
    }
    machine.streams.write_user_output(" ")?;
    let wants_more = match appetite {
        Appetite::All => true,
        Appetite::AtMost(left) => {
            *left -= 1;
            *left > 0
        }
        Appetite::AskEachTime => ask(machine, appetite)?,
    };
    machine.streams.write_user_output(if wants_more { ";\n" } else { ".\n" }).map(|()| wants_more)
}

fn ask(machine: &mut Machine, appetite: &mut Appetite) -> term::Result<bool> {
    loop {
        match machine.streams.console().read_key() {
            Ok(Some(';' | ' ' | '\t' | 'n' | 'r')) => return Ok(true),
            Ok(Some('a') | None) => {
                *appetite = Appetite::All;
                return Ok(true);
            }
            Ok(Some('\r' | '\n' | '.' | 'c' | '\u{4}' | '\u{1b}')) | Err(_) => return Ok(false),
            Ok(Some(_)) => machine.streams.write_user_output(
                "\n% Press ; for the next answer, a for all the rest, or Enter to stop. ",
            )?,
        }
    }
}
