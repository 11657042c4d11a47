//! The `hornbook` command: its arguments, its prompt, and how messages look on a terminal.
//!
//! Only this folder knows of terminals and of the process's exit.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

pub(crate) mod allocator;
mod arguments;
mod check;
mod editor;
mod exit;
mod lint;
mod notebook;
mod plain_input;
mod prompt;
pub(crate) mod render;
mod status;
mod switches;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::diagnostic::Diagnostic;
use crate::session::{Error, Session};
use arguments::Arguments;
use exit::{FAILED, report_interrupt, say, status_after};
use terminal::Terminal;

/// Runs the `hornbook` command with this process's arguments.
pub fn main() -> ExitCode {
    let status = match Arguments::parse(words().into_iter()) {
        Ok(arguments) => run_command(&arguments),
        Err(arguments::Stop::Asked(text)) => say(&mut std::io::stdout(), &text, 0),
        Err(arguments::Stop::Wrong(line)) => {
            say(&mut std::io::stderr(), &format!("hornbook: {line}"), FAILED)
        }
    };
    ExitCode::from(status as u8)
}

/// On Windows the shell leaves `submissions/*.pl` for the command to expand. Brackets alone make no
/// pattern, since `work[1].pl` is a common name there.
fn words() -> Vec<OsString> {
    let has_pattern = std::env::args_os().any(|word| word.to_string_lossy().contains(['*', '?']));
    if has_pattern { wild::args_os().collect() } else { std::env::args_os().collect() }
}

fn run_command(arguments: &Arguments) -> i32 {
    if let Some(options) = &arguments.check {
        return check::run(options);
    } else if arguments.lints {
        return lint::run(arguments);
    } else if arguments.serves {
        return crate::lsp::serve();
    }
    let terminal = Terminal::new(arguments.manners);
    let is_notebook = |file: &PathBuf| {
        file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(crate::notebook::ENDING))
    };
    let has_goals =
        arguments.query.is_some() || arguments.toplevel.is_some() || !arguments.goals.is_empty();
    let status = if !arguments.files.iter().any(is_notebook) {
        run_program(&terminal, arguments)
    } else if has_goals || !arguments.files.iter().all(is_notebook) {
        say(
            &mut std::io::stderr(),
            "hornbook: a notebook runs by itself, with no other program or goal",
            FAILED,
        )
    } else {
        arguments
            .files
            .iter()
            .map(|file| notebook::run(file, &terminal, arguments))
            .max()
            .unwrap_or(0)
    };
    terminal.stop_status_line();
    status
}

fn run_program(terminal: &Terminal, arguments: &Arguments) -> i32 {
    let mut session = arguments.new_session(terminal);
    let (Ok(mut status) | Err(mut status)) = run(&mut session, terminal, arguments);
    if let Err(error) = session.run_halt_goals() {
        status = status_after(&mut session, error);
    }
    if let Err(error) = session.flush() {
        status = status.max(status_after(&mut session, error));
    }
    // The operating system frees a large program faster than dropping it would.
    std::mem::forget(session);
    status
}

/// Gives the exit status, as an error if the command ended before its last step.
fn run(session: &mut Session, terminal: &Terminal, arguments: &Arguments) -> Result<i32, i32> {
    let has_prompt = arguments.query.is_none()
        && arguments.toplevel.as_deref().is_none_or(|goal| goal == "prolog");
    for file in &arguments.files {
        match session.consult_file(file) {
            Err(Error::Interrupted) if has_prompt => report_interrupt(session),
            Err(error @ Error::Exception(_)) => {
                return Err(status_after(session, error).min(FAILED));
            }
            Err(error) => return Err(status_after(session, error)),
            Ok(()) => {}
        }
    }
    // A goal that loads or adds clauses may supply what the files lack.
    if !arguments.goals.iter().chain(&arguments.query).any(|goal| session.may_define(goal)) {
        session.check_new_loads();
    }
    for goal in &arguments.goals {
        run_goal(session, "-g", goal)?;
    }
    if !arguments.skips_main
        && !arguments.files.is_empty()
        && let Some(succeeded) = session.run_main().map_err(|error| status_after(session, error))?
    {
        return require(session, succeeded, "The program's main goal").map(|()| session.status());
    }
    match (&arguments.query, &arguments.toplevel) {
        (Some(query), _) => Ok(prompt::answer_once(session, query, arguments)),
        (None, Some(goal)) if !has_prompt => run_goal(session, "-t", goal).map(|()| 0),
        _ => Ok(prompt::converse(session, terminal, arguments)),
    }
}

fn require(session: &mut Session, succeeded: bool, what: &str) -> Result<(), i32> {
    if !succeeded {
        session.console().report(Diagnostic::error("goal_failed", format!("{what} failed")));
    }
    succeeded.then_some(()).ok_or(FAILED)
}

fn run_goal(session: &mut Session, option: &str, goal: &str) -> Result<(), i32> {
    let outcome = session.query_named(option, goal).succeeds();
    let succeeded = outcome.map_err(|error| status_after(session, error))?;
    require(session, succeeded, &format!("The goal of `{option} {goal}`"))
}
