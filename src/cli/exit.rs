//! The command's exit statuses, and what is said on the way to them.

use std::io::Write;

use crate::diagnostic::{Diagnostic, Severity, printable};
use crate::session::{Error, Session};

pub const FAILED: i32 = 1;
pub const RAISED: i32 = 2;
pub const INTERRUPTED: i32 = 130;

pub fn say(stream: &mut dyn Write, text: &str, status: i32) -> i32 {
    match writeln!(stream, "{}", printable(text.trim_end())) {
        // A closed pipe ends the command quietly.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "hornbook: cannot write the output: {error}");
            RAISED
        }
        _ => status,
    }
}

pub fn report_interrupt(session: &mut Session) {
    session.reset_streams();
    // The terminal has echoed `^C` on the current line.
    let _ = session.write("\n");
    session.console().report(Diagnostic::new(Severity::Note, "interrupted", "Stopped."));
    if let Some(explanation) = session.explain_stop() {
        session.console().report(explanation);
    }
}

/// Shows what cut a step short, and gives the status to leave with.
pub fn status_after(session: &mut Session, error: Error) -> i32 {
    match error {
        Error::Exception(diagnostic) => {
            session.console().report(diagnostic);
            RAISED
        }
        Error::Halted(status) => status,
        Error::Interrupted | Error::OutOfTime | Error::OutOfInferences => INTERRUPTED,
    }
}
