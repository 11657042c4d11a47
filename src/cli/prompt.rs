//! The `?-` prompt: reads queries, and has them answered.

use std::sync::atomic::Ordering;

use super::answers::{Appetite, show_answers};
use super::arguments::Arguments;
use super::terminal::Terminal;
use super::{FAILED, report_interrupt, status_after};
use crate::builtins::AnswerStyle;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Machine;
use crate::explain::{check_new_loads, forget_failed_query, keep_failed_query, prompt_prefix};
use crate::load::libraries;
use crate::load::reports::Reports;
use crate::session::{Error, Session};
use crate::term::{self, Atom};

const BANNER: &str = concat!(
    "Hornbook ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop. Ctrl-C stops it, and Ctrl-D leaves.\n",
    "After an answer, press ; for the next, a for all the rest, or Enter to stop.\n\n"
);

/// Answers queries until the input ends or the program halts, and gives the exit status.
pub fn converse(session: &mut Session, terminal: &Terminal, arguments: &Arguments) -> i32 {
    let mut greeting = if terminal.has_keyboard() && !arguments.is_quiet { BANNER } else { "" };
    loop {
        check_new_loads(&mut session.machine);
        let text = session
            .machine
            .streams
            .write_user_output(std::mem::take(&mut greeting))
            .and_then(|()| read_query(session, terminal));
        let text = match text.map_err(|error| session.describe(error)) {
            Ok(Some(text)) if text != "end_of_file." => text,
            Ok(_) => return 0,
            Err(Error::Interrupted) => {
                // The editor ends the dropped line by itself.
                greeting = if terminal.is_plain() { "\n" } else { "" };
                continue;
            }
            Err(error) => return status_after(session, error),
        };
        session.machine.interrupt.store(false, Ordering::Relaxed);
        let unlimited = if terminal.has_keyboard() { Appetite::Ask } else { Appetite::All };
        match answer(session, terminal, arguments, &text, unlimited) {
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
        let is_for_scripts =
            matches!(session.machine.states.get(), AnswerStyle::Csv | AnswerStyle::Json);
        greeting = if is_for_scripts && !terminal.has_keyboard() { "" } else { "\n" };
    }
}

/// Does `--query`, and gives the exit status.
pub fn answer_once(
    session: &mut Session,
    terminal: &Terminal,
    query: &str,
    arguments: &Arguments,
) -> i32 {
    match answer(session, terminal, arguments, query, Appetite::All) {
        Ok(true) => session.machine.states.get::<Reports>().status(),
        Ok(false) => FAILED,
        Err(error) => status_after(session, error),
    }
}

/// Tells whether the query had an answer. If not, it is kept for `why/0`.
fn answer(
    session: &mut Session,
    terminal: &Terminal,
    arguments: &Arguments,
    query: &str,
    unlimited: Appetite,
) -> Result<bool, Error> {
    let style = *session.machine.states.get::<AnswerStyle>();
    let had_answers = show_answers(
        session.query(query),
        terminal,
        style,
        arguments.limit.map_or(unlimited, Appetite::AtMost),
    );
    if had_answers != Ok(false) {
        forget_failed_query(&mut session.machine);
    } else {
        let is_first = keep_failed_query(&mut session.machine, query);
        if arguments.explains {
            // In `system`, the name never means a predicate of the program's own.
            // An explanation that goes wrong must not turn the failure into an error.
            session.query("catch(system:why, error(_, _), true)").succeeds()?;
        } else if is_first && unlimited == Appetite::Ask {
            session.machine.streams.report(Diagnostic::new(
                Severity::Note,
                "hint",
                "To see why a query fails, type `why.` after it.",
            ));
        }
    }
    had_answers
}

fn read_query(session: &mut Session, terminal: &Terminal) -> term::Result<Option<String>> {
    let machine = &mut *session.machine;
    if !terminal.has_keyboard() {
        return Ok(machine.streams.read_user_clause("", "")?.map(|text| text.trim().to_owned()));
    }
    let prompt = format!("{}?- ", prompt_prefix(machine));
    let text = terminal.editing_query(predicate_names(machine), || {
        machine.streams.read_user_clause(&prompt, "|    ")
    })?;
    Ok(text.map(|text| text.trim().to_owned()).inspect(|text| terminal.remember(text)))
}

/// The names that a query could call.
fn predicate_names(machine: &mut Machine) -> Vec<String> {
    let provided = libraries::provided(machine);
    let database = &machine.database;
    let visible = database
        .all()
        .map(|id| &database[id])
        .filter(|own| own.module == Atom::USER && (own.is_defined() || own.import.is_some()));
    let mut names: Vec<String> = (visible.map(|own| machine.heap.atoms.text(own.functor.name)))
        .chain(provided.into_iter().map(|(name, _)| name))
        .filter(|name| name.starts_with(char::is_alphabetic))
        .map(str::to_owned)
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}
