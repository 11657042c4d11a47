//! The public face of the library: make a session, load a program, ask it things.

mod answer;
mod memory_console;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

pub use answer::Answer;
pub(crate) use answer::Wording;

use crate::builtins;
use crate::diagnostic::Diagnostic;
use crate::engine::{Machine, Outcome};
use crate::explain;
use crate::host::file_names::name_of;
use crate::host::{Console, StandardConsole, files};
use crate::library::LIBRARIES;
use crate::load::clauses::{Layout, goal_as_clause};
use crate::load::libraries::{Libraries, autoload};
use crate::load::progress::{Given, Loads};
use crate::source::{Decoded, Place, Source, Span};
use crate::syntax::{NamedVariable, ReadTerm, read_whole};
use crate::term::{Atom, Cell, ErrorKind, Functor, Heap, Part};
use memory_console::MemoryConsole;

/// Why a query or a load was cut short. The session is still usable afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The query has a syntax error, or raised an exception that nothing caught.
    Exception(Diagnostic),
    /// The program called `halt/0` or `halt/1`, with this exit status.
    Halted(i32),
    /// The program called `abort/0`, or the user pressed Ctrl-C.
    Interrupted,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Exception(diagnostic) => diagnostic.fmt(f),
            Error::Halted(status) => write!(f, "the program halted with status {status}"),
            Error::Interrupted => f.write_str("the query was interrupted"),
        }
    }
}

impl std::error::Error for Error {}

/// One Prolog, with its own program, operators and flags.
pub struct Session {
    pub(crate) machine: Box<Machine>,
    captured: MemoryConsole,
    /// Whether answers leave out variables such as `_X`, as in SWISH.
    pub(crate) hides_underscored: bool,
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
        Session::with_console(Box::new(StandardConsole))
    }

    /// A session that has no input, and keeps its output and its messages for
    /// [`take_output`](Session::take_output) and [`take_diagnostics`](Session::take_diagnostics).
    pub fn capturing() -> Session {
        let captured = MemoryConsole::default();
        let mut session = Session::with_console(Box::new(captured.clone()));
        session.captured = captured;
        session
    }

    pub(crate) fn with_console(console: Box<dyn Console>) -> Session {
        let tables = [builtins::TABLES, explain::TABLES].concat();
        let mut machine = Box::new(Machine::new(console, &tables, autoload));
        explain::install(&mut machine);
        machine.states.get::<Libraries>().all = LIBRARIES;
        machine.states.get::<builtins::Clocks>();
        Session { machine, captured: MemoryConsole::default(), hides_underscored: false }
    }

    /// What a [capturing](Session::capturing) session has written since this was last called.
    pub fn take_output(&mut self) -> String {
        self.captured.take_output()
    }

    /// What a [capturing](Session::capturing) session has reported since this was last called.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.captured.take_diagnostics()
    }

    /// Loads a file, in place of what it defined before.
    ///
    /// A fault in one clause is reported as a message, and loading goes on with the next. The
    /// result is an error only if the file cannot be read or loading is cut short.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        // `user` alone would be the keyboard.
        let path = if files::is_file(path) { files::absolute(path) } else { path.to_owned() };
        self.call_with_atom("consult", &name_of(&path))
    }

    /// Like [`consult_file`](Session::consult_file), for a program that messages will call `name`.
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.consult_parts(&[(name, text)], 0)
    }

    /// Loads named texts as one. The first `silent` of them show no output and no messages.
    pub(crate) fn consult_parts(
        &mut self,
        parts: &[(&str, &str)],
        silent: usize,
    ) -> Result<(), Error> {
        let name = parts.last().map_or("", |&(name, _)| name);
        let parts = parts.iter().map(|&(name, text)| Source::typed(name, text)).collect();
        self.machine.states.get::<Loads>().given = Some(Given { parts, silent });
        let outcome = self.call_with_atom("$consult_text", &format!("text://{name}"));
        self.machine.streams.is_muted = false;
        outcome
    }

    /// Runs the goals of `at_halt/1`.
    pub(crate) fn run_halt_goals(&mut self) -> Result<(), Error> {
        let heap = &mut self.machine.heap;
        let (loader, goals) = (heap.atoms.intern("$load"), heap.atoms.intern("halt_goal"));
        let found = self.machine.database.find(loader, Functor::new(goals, 1));
        if found.is_some_and(|id| self.machine.database[id].clause_count() > 0) {
            self.call(|heap| heap.atom("$run_halt_goals"))?;
        }
        Ok(())
    }

    /// Whether a query loads a file or adds a clause.
    pub(crate) fn may_define(&mut self, query: &str) -> bool {
        let (top, Machine { heap, syntax, .. }) = (self.machine.heap.top(), &mut *self.machine);
        let may =
            read_whole(heap, syntax, query).is_ok_and(|it| explain::may_define(heap, it.term));
        heap.truncate(top);
        may
    }

    fn call_with_atom(&mut self, name: &str, argument: &str) -> Result<(), Error> {
        self.call(|heap| {
            let argument = heap.atom(argument);
            heap.term(name, &[argument])
        })
        .map(|_| ())
    }

    /// Runs the goal that `build` makes, and tells whether it succeeded.
    pub(crate) fn call(&mut self, build: impl FnOnce(&mut Heap) -> Cell) -> Result<bool, Error> {
        let goal = build(&mut self.machine.heap);
        let start = Start { goal, layout: None };
        Answers { session: self, start: Some(Ok(start)), names: Vec::new(), state: State::New }
            .succeeds()
    }

    /// Puts an error that was raised outside any query into its public form.
    pub(crate) fn describe(&mut self, error: crate::term::Error) -> Error {
        let machine = &mut *self.machine;
        let ball = match *error.0 {
            ErrorKind::Halt(status) => return Error::Halted(status),
            ErrorKind::Interrupt | ErrorKind::Refused(_) => return Error::Interrupted,
            ErrorKind::Ball(ball) => ball,
            ErrorKind::Formal { formal, detail, .. } => machine.error_term(&formal, None, detail),
        };
        machine.error_place = None;
        Error::Exception(builtins::describe(machine, ball))
    }

    /// Asks a query, whose final full stop may be left out. Nothing runs until the first answer
    /// is asked for, and dropping the iterator gives up the rest.
    pub fn query(&mut self, text: &str) -> Answers<'_> {
        self.query_named("query", text)
    }

    pub(crate) fn query_named(&mut self, name: &str, text: &str) -> Answers<'_> {
        let source = Source::saved(name, Decoded { text: text.into(), ..Decoded::default() });
        let mut read = read_whole(&mut self.machine.heap, &self.machine.syntax, &source.text);
        let names = read.as_mut().map_or_else(|_| Vec::new(), |read| self.shown_names(read));
        let start =
            read.map(|read| Start { goal: read.term, layout: Some(Layout::of(read, &source)) });
        Answers {
            session: self,
            start: Some(start.map_err(|error| error.diagnostic(&source))),
            names,
            state: State::New,
        }
    }

    /// The names of the variables that a query's answers show. Those are moved to the front.
    fn shown_names(&mut self, query: &mut ReadTerm) -> Vec<String> {
        let projection = self.machine.heap.atoms.intern("projection");
        let (heap, database) = (&self.machine.heap, &self.machine.database);
        let own = database.find_defined(Atom::USER, Functor::new(projection, 1));
        let is_own = own.is_some_and(|id| !database.module(database[id].module).is_library);
        let first = heap.matches(query.term, Atom::QUERY).map_or(query.term, |[goal]| goal);
        let tails = std::iter::successors(Some(first), |&goal| {
            heap.matches(goal, Atom::COMMA).map(|[_, rest]| rest)
        });
        let mut goals =
            tails.map(|tail| heap.matches(tail, Atom::COMMA).map_or(tail, |[it, _]| it));
        let chosen = goals.find_map(|goal| heap.matches(goal, projection)).filter(|_| !is_own);
        let rank = |named: &NamedVariable| match chosen {
            Some([list]) => heap.elements(list).position(|it| it == heap.resolve(named.variable)),
            None => (!(self.hides_underscored && named.name.starts_with('_'))).then_some(0),
        };
        query.variables.sort_by_cached_key(|named| rank(named).unwrap_or(usize::MAX));
        let shown = query.variables.iter().take_while(|named| rank(named).is_some());
        shown.map(|named| named.name.clone()).collect()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Nobody is left to tell if the last output cannot be written.
        let _ = self.machine.streams.flush_all();
    }
}

/// A query that has been read, and not yet run.
struct Start {
    goal: Cell,
    layout: Option<Layout>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    New,
    /// It has given an answer, and may have more.
    Open,
    Finished,
}

/// The answers of one query, found as they are asked for. An error is the last item.
pub struct Answers<'a> {
    session: &'a mut Session,
    start: Option<Result<Start, Diagnostic>>,
    names: Vec<String>,
    state: State,
}

impl Answers<'_> {
    fn machine(&mut self) -> &mut Machine {
        &mut self.session.machine
    }

    /// The query's variables, in order.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// Uses the machine's streams between two answers.
    pub(crate) fn with_machine<T>(
        &mut self,
        act: impl FnOnce(&mut Machine) -> crate::term::Result<T>,
    ) -> Result<T, Error> {
        act(self.machine()).map_err(|error| self.session.describe(error))
    }

    /// Whether there is a first answer. It is not put into words.
    pub(crate) fn succeeds(mut self) -> Result<bool, Error> {
        // With no variables to show, no pending constraints are collected either.
        self.names.clear();
        self.advance(|_, _| ()).transpose().map(|answer| answer.is_some())
    }

    /// Runs `Goal, '$answer'(Values, Shown, Pending)`, where the values are the query's variables.
    fn begin(&mut self, Start { goal, layout }: Start) -> Outcome {
        let shown_count = self.names.len();
        let machine = self.machine();
        let heap = &mut machine.heap;
        let has_source = layout.is_some();
        let mut layout = layout
            .unwrap_or_else(|| Layout::only(Place::new(&Source::new("", ""), Span::default())));
        let variables: Vec<Cell> =
            layout.variables.iter().take(shown_count).map(|named| named.variable).collect();
        let (values, shown, pending) =
            (heap.compound(Atom::CALL, &variables), heap.new_var(), heap.new_var());
        let kept = heap.term("$answer", &[values, shown, pending]);
        // A query written as `?- Goal.` is taken as the goal.
        let goal = heap.matches(goal, Atom::QUERY).map_or(goal, |[goal]| goal);
        explain::begin_query(machine, goal, has_source.then_some(&layout.variables));
        let goal = crate::load::consult::expanding(machine, goal);
        let heap = &mut machine.heap;
        let body = heap.compound(Atom::COMMA, &[goal, kept]);
        let slot = heap.pair(body, Cell::NIL).index();
        (machine.error_place, machine.error_goals) = (None, Vec::new());
        match goal_as_clause(&mut machine.heap, Atom::USER, kept, slot, &mut layout) {
            Ok(mut clause) => {
                clause.origin = clause.origin.filter(|_| has_source);
                machine.start_query(&clause, kept)
            }
            Err(_) => {
                machine.error_place = Some(layout.place);
                let formal = Part::Compound("type_error", vec!["callable".into(), goal.into()]);
                Outcome::Uncaught(machine.error_term(&formal, None, None))
            }
        }
    }

    fn finish(&mut self, runs_handlers: bool) {
        if std::mem::replace(&mut self.state, State::Finished) != State::Finished {
            self.machine().end_query(runs_handlers);
        }
    }

    /// Looks for the next answer, and lets `read` see it while it is on the heap.
    pub(crate) fn advance<T>(
        &mut self,
        read: impl FnOnce(&mut Machine, &[String]) -> T,
    ) -> Option<Result<T, Error>> {
        let outcome = match self.start.take() {
            Some(Ok(start)) => self.begin(start),
            Some(Err(syntax_error)) => return Some(Err(Error::Exception(syntax_error))),
            None if self.state == State::Open => self.machine().next_answer(),
            None => return None,
        };
        let machine = &mut *self.session.machine;
        let item = match outcome {
            Outcome::Answer => Some(Ok(read(machine, &self.names))),
            Outcome::NoAnswer => None,
            Outcome::Uncaught(ball) => {
                Some(Err(Error::Exception(builtins::describe(machine, ball))))
            }
            Outcome::Interrupted => {
                let verdict = machine.states.get::<explain::Watch>().verdict.take();
                Some(Err(verdict.map_or(Error::Interrupted, Error::Exception)))
            }
            Outcome::Halted(status) => Some(Err(Error::Halted(status))),
        };
        match &item {
            Some(Ok(_)) if machine.has_alternatives() => self.state = State::Open,
            Some(Err(Error::Halted(_))) => {
                machine.states.get::<Loads>().open.clear();
                self.finish(false);
            }
            _ => self.finish(true),
        }
        item
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance(Answer::of)
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        self.finish(true);
    }
}
