//! The `?-` prompt: reads queries, and has them answered.

use super::arguments::Arguments;
use super::exit::{FAILED, report_interrupt, status_after};
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::{AnswerStyle, Appetite, Error, Session, show_answers};

const BANNER: &str = concat!(
    "Hornbook ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop. Ctrl-C stops it, and Ctrl-D leaves.\n",
    "After an answer, press ; for the next, a for all the rest, or Enter to stop.\n\n"
);

/// Answers queries until the input ends or the program halts, and gives the exit status.
pub fn converse(session: &mut Session, terminal: &Terminal, arguments: &Arguments) -> i32 {
    let mut greeting =
        if terminal.has_keyboard() && !arguments.settings.is_quiet { BANNER } else { "" };
    loop {
        session.check_new_loads();
        let greeted = session.write(std::mem::take(&mut greeting));
        let text = match greeted.and_then(|()| read_query(session, terminal)) {
            Ok(Some(text)) if text != "end_of_file." => text,
            Ok(_) => return 0,
            Err(Error::Interrupted) => {
                // The editor ends the dropped line by itself.
                greeting = if terminal.is_plain() { "\n" } else { "" };
                continue;
            }
            Err(error) => return status_after(session, error),
        };
        let unlimited = if terminal.has_keyboard() { Appetite::Ask } else { Appetite::All };
        match answer(session, arguments, &text, unlimited) {
            Ok(_) => {}
            Err(Error::Halted(status)) => return status,
            Err(Error::Interrupted | Error::OutOfTime | Error::OutOfInferences) => {
                terminal.drop_pasted_lines();
                report_interrupt(session);
            }
            Err(Error::Exception(diagnostic)) => session.report_uncaught(diagnostic),
        }
        let is_for_scripts = matches!(session.answer_style(), AnswerStyle::Csv | AnswerStyle::Json);
        greeting = if is_for_scripts && !terminal.has_keyboard() { "" } else { "\n" };
    }
}

/// Does `--query`, and gives the exit status.
pub fn answer_once(session: &mut Session, query: &str, arguments: &Arguments) -> i32 {
    match answer(session, arguments, query, Appetite::All) {
        Ok(true) => session.status(),
        Ok(false) => FAILED,
        Err(error) => status_after(session, error),
    }
}

/// Tells whether the query had an answer. If not, it is kept for `why/0`.
fn answer(
    session: &mut Session,
    arguments: &Arguments,
    query: &str,
    unlimited: Appetite,
) -> Result<bool, Error> {
    let (style, appetite) =
        (session.answer_style(), arguments.limit.map_or(unlimited, Appetite::AtMost));
    let had_answers = show_answers(session.query(query), style, appetite);
    let failed = (had_answers == Ok(false)).then_some(query);
    let is_first = session.note_failure(failed);
    if failed.is_some() && arguments.settings.stops_loops {
        session.why().succeeds()?;
    } else if had_answers.is_ok() && arguments.settings.stops_loops {
        session.why_repeated().succeeds()?;
    } else if is_first && unlimited == Appetite::Ask {
        let hint = "To see why a query fails, type `why.` after it.";
        session.console().report(Diagnostic::new(Severity::Note, "hint", hint));
    }
    had_answers
}

fn read_query(session: &mut Session, terminal: &Terminal) -> Result<Option<String>, Error> {
    if !terminal.has_keyboard() {
        return session.read_query("", "");
    }
    let prompt = format!("{}?- ", session.prompt_prefix());
    let mut names: Vec<String> = session.callable().into_iter().map(|(name, ..)| name).collect();
    names.dedup();
    let text = terminal.editing_query(names, || session.read_query(&prompt, "|    "))?;
    Ok(text.inspect(|text| terminal.remember(text)))
}
