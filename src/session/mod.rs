//! The public face of the library: make a session, load a program, ask it things.
//!
//! Every front end goes through here and through nothing below. What only Hornbook's own front
//! ends need is hidden from the documentation, and may change between releases.

mod answer;
mod conversion;
mod error;
mod expectations;
mod fence;
mod foreign;
mod inspection;
mod query;
mod reach;
mod rendering;
mod rows;
mod showing;
#[cfg(test)]
mod tests;
mod toplevel;
mod trials;
mod value;
mod wording;

use std::path::Path;
use std::time::Duration;

pub use answer::Answer;
pub use error::Error;
pub use fence::{Breach, Clash, Fence, Indicator};
pub use query::{Answers, Detail, Step};
pub use rows::inert;
pub use showing::{Appetite, show_answers};
pub use toplevel::Settings;
pub use trials::{
    Bench, Blame, Diagnosis, Examples, Judgement, LONGEST_REPAIRED, MOST_SUSPECTS, Repair,
};
pub use value::{BigInteger, Term, Terms};

pub use crate::builtins::{AnswerStyle, Help};
pub use crate::check::near_names::nearest_file;
pub use crate::engine::Progress;
pub use crate::load::consults::{Consults, Named, named_files};
pub use crate::load::files::{find as find_program, has_ending, holds_prolog};
pub use crate::load::reports::Consequence;
pub use crate::syntax::{
    ClauseScanner, Highlight, ends_in_text, highlight, indentation, is_alphanumeric, is_blank,
};
pub use crate::xref::{Callable, Index, Mention, Outlined, Predicate, Subject, Usage};

use crate::advice;
use crate::builtins;
use crate::diagnostic::Diagnostic;
use crate::engine::{Builtin, Machine};
use crate::explain;
use crate::host::file_names::name_of;
use crate::host::{Console, Host, NativeHost, Outside, Recorder, Stopper};
use crate::library::LIBRARIES;
use crate::load::libraries::AUTOLOADER;
use crate::load::progress::Given;
use crate::source::Source;
use crate::term::{Cell, ErrorKind, Heap};
use query::{Allowance, Query};

/// One Prolog, with its own program, operators, flags and host.
pub struct Session {
    machine: Box<Machine>,
    captured: Recorder,
    /// The query that has been asked and is not finished. There is one at a time.
    query: Option<Query>,
    /// What each query may use.
    allowance: Allowance,
    /// Whether answers leave out variables such as `_X`, as in SWISH.
    hides_underscored: bool,
    /// The inferences that all the queries with a limit on them have used.
    spent: u64,
    /// The text of the latest query, and how many answers it has given.
    latest: (String, usize),
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Session {
    /// A session that reads standard input, writes to standard output, and shows warnings and
    /// errors in a loaded program on standard error.
    pub fn new() -> Session {
        Session::with_host(NativeHost::new())
    }

    /// A session that has no input, and keeps its output and its messages for
    /// [`take_output`](Session::take_output) and [`take_diagnostics`](Session::take_diagnostics).
    pub fn capturing() -> Session {
        let mut session = Session::new();
        session.captured.end_input();
        session.set_console(session.captured.clone());
        session
    }

    /// A session whose files, input and output are those of `host`.
    pub fn with_host(host: impl Host + 'static) -> Session {
        Session::facing(Outside::new(host))
    }

    fn facing(outside: Outside) -> Session {
        let mut machine = Box::new(Machine::new(outside, &builtin_tables(), AUTOLOADER));
        advice::install(&mut machine);
        explain::install(&mut machine);
        machine.parts.loader().libraries.all = LIBRARIES;
        machine.parts.builtins().clocks.started = machine.alarm.now();
        let (captured, allowance, spent, latest) = Default::default();
        Session {
            machine,
            captured,
            query: None,
            allowance,
            hides_underscored: false,
            spent,
            latest,
        }
    }

    /// Puts a console in place of the host's own.
    #[doc(hidden)]
    pub fn set_console(&mut self, console: impl Console + 'static) {
        self.machine.streams.outside.replace_console(Some(Box::new(console)));
    }

    /// What a [capturing](Session::capturing) session has written since this was last called.
    pub fn take_output(&mut self) -> String {
        self.captured.take_output()
    }

    /// What a [capturing](Session::capturing) session has reported since this was last called.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.captured.take_diagnostics()
    }

    /// Has each later query or load end in [`Error::OutOfTime`] once it has run for so long.
    /// Time between its steps does not count, and the program cannot catch the error.
    pub fn limit_time(&mut self, limit: Option<Duration>) {
        self.allowance.seconds = limit.map(|limit| limit.as_secs_f64());
    }

    /// The same with [`Error::OutOfInferences`], which does not depend on the computer's speed.
    /// An inference is a call of a predicate, or a step of the constraint solver.
    pub fn limit_inferences(&mut self, limit: Option<u64>) {
        self.allowance.inferences = limit;
    }

    /// Sets the flag `stack_limit`. A query that needs more raises a resource error.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.machine.set_memory_limit(bytes);
    }

    /// A handle that stops this session's queries from another thread.
    pub fn stopper(&self) -> Stopper {
        self.machine.alarm.stopper()
    }

    /// Loads a file, in place of what it defined before.
    ///
    /// A fault in one clause is reported as a message, and loading goes on with the next. The
    /// result is an error only if the file cannot be read or loading is cut short.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.loading_file(path.as_ref()).succeeds().map(drop)
    }

    /// Like [`consult_file`](Session::consult_file), for a program that messages will call `name`.
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.loading_parts(&[(name, text)], 0).succeeds().map(drop)
    }

    /// The query that loads a file.
    #[doc(hidden)]
    pub fn loading_file(&mut self, path: &Path) -> Answers<'_> {
        let outside = self.machine.outside();
        // `user` alone would be the keyboard.
        let path = if outside.is_file(path) { outside.real_path(path) } else { path.to_owned() };
        self.calling(|heap| with_atom(heap, "consult", &name_of(&path)))
    }

    /// The query that loads named texts as one. The first `silent` show no output and no messages.
    #[doc(hidden)]
    pub fn loading_parts(&mut self, parts: &[(&str, &str)], silent: usize) -> Answers<'_> {
        let name = format!("text://{}", parts.last().map_or("", |&(name, _)| name));
        let parts = parts.iter().map(|&(name, text)| Source::typed(name, text)).collect();
        self.end_query(true);
        self.machine.parts.loader().loads.given = Some(Given { parts, silent });
        self.calling(|heap| with_atom(heap, "$consult_text", &name))
    }

    /// Puts an error that was raised outside any query into its public form.
    fn describe(&mut self, error: crate::term::Error) -> Error {
        let machine = &mut *self.machine;
        let ball = match *error.0 {
            ErrorKind::Halt(status) => return Error::Halted(status),
            ErrorKind::OutOfTime => return Error::OutOfTime,
            ErrorKind::Interrupt | ErrorKind::Refused(_) | ErrorKind::Wait(_) => {
                return Error::Interrupted;
            }
            ErrorKind::Ball(ball) => ball,
            ErrorKind::Formal { formal, detail, .. } => machine.error_term(&formal, None, detail),
        };
        machine.errors.place = None;
        Error::Exception(advice::describe(machine, ball))
    }

    #[cfg(fuzzing)]
    pub(crate) fn machine(&mut self) -> &mut Machine {
        &mut self.machine
    }
}

fn builtin_tables() -> Vec<&'static [Builtin]> {
    let others = [crate::tabling::TABLE, crate::clpfd::TABLE, foreign::TABLE, expectations::TABLE];
    [builtins::TABLES, explain::TABLES, &others].concat()
}

fn with_atom(heap: &mut Heap, name: &str, argument: &str) -> Cell {
    let argument = heap.atom(argument);
    heap.term(name, &[argument])
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end_query(true);
        // Nobody is left to tell if the last output cannot be written.
        let _ = self.machine.streams.flush_all();
    }
}
