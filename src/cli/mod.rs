//! The `hornbook` command: its arguments, its prompt, and how messages look on a terminal.
//!
//! Only this folder knows of terminals and of the process's exit.

mod answers;
mod arguments;
mod check;
mod editor;
#[cfg(fuzzing)]
pub mod fuzz;
mod lint;
mod notebook;
mod notebook_run;
mod plain_input;
mod prompt;
mod render;
mod rows;
mod status;
mod switches;
mod terminal;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::builtins::{describe_interrupt, set_flag};
use crate::diagnostic::{Diagnostic, Severity};
use crate::explain::{Watch, check_new_loads};
use crate::load::no_effect::note_no_effect;
use crate::load::reports::Reports;
use crate::session::{Error, Session};
use crate::term::Atom;
use arguments::Arguments;
use terminal::Terminal;

// Exit statuses.
const FAILED: i32 = 1;
const RAISED: i32 = 2;
const INTERRUPTED: i32 = 130;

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

fn say(stream: &mut dyn Write, text: &str, status: i32) -> i32 {
    match writeln!(stream, "{}", render::printable(text.trim_end())) {
        // A closed pipe ends the command quietly.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "hornbook: cannot write the output: {error}");
            RAISED
        }
        _ => status,
    }
}

fn run_command(arguments: &Arguments) -> i32 {
    if let Some(options) = &arguments.check {
        return check::run(options);
    } else if arguments.has_sandbox {
        crate::host::sandbox::enter(&arguments.files);
    }
    if arguments.lints {
        return lint::run(arguments);
    }
    let terminal = Terminal::new(arguments.manners);
    let is_notebook = |file: &PathBuf| {
        file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(notebook::ENDING))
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
            .map(|file| notebook_run::run(file, &terminal, arguments))
            .max()
            .unwrap_or(0)
    };
    terminal.stop_status_line();
    status
}

fn run_program(terminal: &Terminal, arguments: &Arguments) -> i32 {
    let mut session = new_session(terminal, arguments);
    let (Ok(mut status) | Err(mut status)) = run(&mut session, terminal, arguments);
    if let Err(error) = session.run_halt_goals() {
        status = status_after(&mut session, error);
    }
    if let Err(error) = session.machine.streams.flush_all() {
        let error = session.describe(error);
        status = status.max(status_after(&mut session, error));
    }
    // The operating system frees a large program faster than dropping it would.
    std::mem::forget(session);
    status
}

fn report_interrupt(session: &mut Session) {
    let streams = &mut session.machine.streams;
    streams.reset_current();
    // The terminal has echoed `^C` on the current line.
    let _ = streams.write_user_output("\n");
    streams.report(Diagnostic::new(Severity::Note, "interrupted", "Stopped."));
    if let Some(explanation) = describe_interrupt(&mut session.machine) {
        session.machine.streams.report(explanation);
    }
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
        check_new_loads(&mut session.machine);
    }
    for goal in &arguments.goals {
        run_goal(session, "-g", goal)?;
    }
    let has_main = |session: &mut Session| session.query("'$main_goal'(_)").succeeds();
    if !arguments.skips_main && !arguments.files.is_empty() && exit_status(session, has_main)? {
        run_main(session)?;
        return Ok(session.machine.states.get::<Reports>().status());
    }
    match (&arguments.query, &arguments.toplevel) {
        (Some(query), _) => Ok(prompt::answer_once(session, terminal, query, arguments)),
        (None, Some(goal)) if !has_prompt => run_goal(session, "-t", goal).map(|()| 0),
        _ => Ok(prompt::converse(session, terminal, arguments)),
    }
}

fn new_session(terminal: &Terminal, arguments: &Arguments) -> Session {
    let mut session = Session::with_console(Box::new(terminal.clone()));
    terminal.attach(&mut session.machine);
    configure(&mut session, arguments);
    session
}

/// Gives each option its effect on a new session.
fn configure(session: &mut Session, arguments: &Arguments) {
    let machine = &mut *session.machine;
    (machine.streams.legacy, machine.streams.is_quiet) = (arguments.encoding, arguments.is_quiet);
    *machine.states.get() = arguments.style.unwrap_or_default();
    let watch = machine.states.get::<Watch>();
    (watch.has_reader, watch.stops_loops) = (true, arguments.explains);
    let reports = machine.states.get::<Reports>();
    (reports.on_error, reports.on_warning) = (arguments.on_error, arguments.on_warning);
    arguments.stack_limit.into_iter().for_each(|bytes| machine.set_memory_limit(bytes));
    let words: Vec<_> = arguments.argv.iter().map(|word| machine.heap.atom(word)).collect();
    let flag = [machine.heap.atom("argv"), machine.heap.list(&words)];
    set_flag(machine, &flag).expect("argv takes any list");
    for option in &arguments.idle_options {
        note_no_effect(machine, option.to_string());
    }
    // These goals cannot go wrong.
    if !arguments.search_paths.is_empty() {
        let _ =
            session.query("multifile(file_search_path/2), dynamic(file_search_path/2)").succeeds();
    }
    for (alias, folder) in &arguments.search_paths {
        let _ = session.call(|heap| {
            let parts = [heap.atom(alias), heap.atom(folder)];
            let fact = heap.term("file_search_path", &parts);
            heap.term("assertz", &[fact])
        });
    }
    if let Some(bytes) = arguments.table_space {
        let _ = session.query(&format!("set_prolog_flag(table_space, {bytes})")).succeeds();
    }
}

/// Shows what cut a step short, and gives the status to leave with.
fn status_after(session: &mut Session, error: Error) -> i32 {
    match error {
        Error::Exception(diagnostic) => {
            session.machine.streams.report(diagnostic);
            RAISED
        }
        Error::Halted(status) => status,
        Error::Interrupted => INTERRUPTED,
    }
}

fn exit_status<T>(
    session: &mut Session,
    step: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, i32> {
    step(session).map_err(|error| status_after(session, error))
}

fn require(session: &mut Session, succeeded: bool, what: &str) -> Result<(), i32> {
    if !succeeded {
        session.machine.streams.report(Diagnostic::error("goal_failed", format!("{what} failed")));
    }
    succeeded.then_some(()).ok_or(FAILED)
}

fn run_goal(session: &mut Session, option: &str, goal: &str) -> Result<(), i32> {
    let succeeded = exit_status(session, |session| session.query_named(option, goal).succeeds())?;
    require(session, succeeded, &format!("The goal of `{option} {goal}`"))
}

/// Runs the goal of `:- initialization(Goal, main).`
fn run_main(session: &mut Session) -> Result<(), i32> {
    let succeeded = exit_status(session, |session| {
        session.call(|heap| {
            let goal = heap.new_var();
            let find = heap.term("$main_goal", &[goal]);
            heap.compound(Atom::COMMA, &[find, goal])
        })
    })?;
    require(session, succeeded, "The program's main goal")
}
