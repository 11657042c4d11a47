//! The tracer: shows each port that a goal passes, and asks what to do next.

pub mod settings;

use super::observe::frames::{Frame, frame, place_of};
use super::observe::wording::brief;
use crate::builtins::set_flag;
use crate::diagnostic::{Port, TracedPort};
use crate::engine::Machine;
use crate::host::{Channel, is_blocked};
use crate::term::{Atom, Cell, ErrorKind, Functor, Result, Wait};

pub const ALL_PORTS: u8 = (Port::Exception.bit() << 1) - 1;

/// Where the user has sent the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    GoOn,
    Fail,
    Retry,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Off,
    /// Only a spy point starts the tracer.
    Debug,
    Trace,
}

pub struct Tracer {
    pub mode: Mode,
    /// Whether ports are being shown. A leap stops that, and a spy point starts it.
    pub is_creeping: bool,
    /// Ports deeper than this are passed in silence.
    skip_depth: Option<usize>,
    /// The ports that are shown, and those that wait for a key.
    pub visible: u8,
    pub leashed: u8,
    pub spied: Vec<Functor>,
    /// Backtracking enters box after box, and only the innermost is shown. This is the latest.
    pub redone: Option<usize>,
    /// Where the program's own output had got to at the last port.
    output_column: usize,
    /// The goal as the latest stop showed it, unless that was as it was called.
    shown: Option<String>,
    /// Whether that stop has been shown, and only its key is still to be read.
    is_asking: bool,
}

impl Default for Tracer {
    fn default() -> Tracer {
        Tracer {
            mode: Mode::Off,
            is_creeping: false,
            skip_depth: None,
            visible: ALL_PORTS,
            leashed: ALL_PORTS,
            spied: Vec::new(),
            redone: None,
            output_column: 0,
            shown: None,
            is_asking: false,
        }
    }
}

impl Tracer {
    pub fn begin_query(&mut self) {
        self.set_mode(self.mode);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.is_creeping) = (mode, mode == Mode::Trace);
        (self.skip_depth, self.redone) = (None, None);
    }

    pub fn is_watching(&self) -> bool {
        self.is_creeping || (self.mode != Mode::Off && !self.spied.is_empty())
    }
}

/// The goals whose insides are not traced, though they run the program's code.
const OPAQUE: [&str; 8] =
    ["notrace", "why", "search_tree", "proof", "consult", "[|]", "ensure_loaded", "make"];

const KEYS: &str = "\
    c, space, Enter  creep to the next port     s  skip to the end of this goal
    l  leap to the next spy point               u  go up to the end of the caller
    r  retry this goal from its call            f  fail this goal
    g  list the goals in progress               L  show the clause that this goal is in
    +  spy on this predicate                    -  stop spying on it
    n  go on without the tracer                 a  abort the query
    e  exit Hornbook                            h  this help
";

/// Whether a port's built-in is being run again, after it paused for a key.
pub fn is_resumed(machine: &mut Machine) -> bool {
    let is_resumed = machine.resumed().is_some();
    machine.parts.explainer().tracer.is_asking = is_resumed;
    is_resumed
}

/// Tells the tracer of a port. `goal` has the values to show, if not those of the call.
pub fn pass(machine: &mut Machine, port: Port, at: usize, goal: Option<Cell>) -> Result<Command> {
    let tracer = &mut machine.parts.explainer().tracer;
    let redone = tracer.redone.take();
    if !tracer.is_watching() {
        return Ok(Command::GoOn);
    }
    if let Some(redone) = redone.filter(|_| port != Port::Redo) {
        // A built-in or a fact does not say that it is being redone until it has been.
        let command = stop_at(machine, Port::Redo, redone, None);
        if command.as_ref().is_err_and(|error| matches!(*error.0, ErrorKind::Wait(_))) {
            machine.parts.explainer().tracer.redone = Some(redone);
        }
        let command = command?;
        if command != Command::GoOn && redone == at {
            return Ok(command);
        }
    }
    let (parent, is_negation) = (frame(machine, at).parent, frame(machine, at).is_negation());
    match parent {
        _ if !is_negation => stop_at(machine, port, at, goal),
        // A negation holds by backtracking into its clause.
        Some(parent) if port == Port::Exit && frame(machine, parent).own.is_some() => {
            stop_at(machine, Port::Redo, parent, None)
        }
        _ => Ok(Command::GoOn),
    }
}

/// Whether the tracer shows this port.
fn stops_at(machine: &mut Machine, port: Port, at: usize) -> bool {
    let &mut Frame { depth, functor, own, .. } = frame(machine, at);
    let is_opaque = own.is_none() && OPAQUE.contains(&machine.heap.atoms.text(functor.name));
    let tracer = &mut machine.parts.explainer().tracer;
    if tracer
        .skip_depth
        .is_some_and(|skipped| depth > skipped || (depth == skipped && port == Port::Redo))
    {
        return false;
    }
    tracer.skip_depth = (is_opaque && matches!(port, Port::Call | Port::Redo)).then_some(depth);
    tracer.is_creeping |= tracer.spied.contains(&functor);
    tracer.is_creeping && tracer.visible & port.bit() != 0
}

fn stop_at(machine: &mut Machine, port: Port, at: usize, goal: Option<Cell>) -> Result<Command> {
    if !std::mem::take(&mut machine.parts.explainer().tracer.is_asking) {
        if !stops_at(machine, port, at) {
            return Ok(Command::GoOn);
        }
        let shown = goal.map(|goal| brief(machine, goal, Default::default()));
        let (column, tracer) =
            (machine.streams.user_output_column(), &mut machine.parts.explainer().tracer);
        tracer.shown = shown;
        if std::mem::replace(&mut tracer.output_column, column) != column && column > 0 {
            say(machine, "\n");
        }
        if !show(machine, port, at) {
            return Ok(Command::GoOn);
        }
    }
    loop {
        let key = match machine.streams.outside.read_key() {
            Err(error) if is_blocked(&error) => return Err(machine.suspend(Wait::Input, 0)),
            key => key.unwrap_or(Some('a')).unwrap_or('c'),
        };
        if let Some(command) = follow_key(machine, key, port, at)? {
            return Ok(command);
        }
        show(machine, port, at);
    }
}

/// Tells whether the user is now asked for a key.
fn show(machine: &mut Machine, port: Port, at: usize) -> bool {
    let &mut Frame { depth, functor, site, ref text, .. } = frame(machine, at);
    let (called, place) = (text.clone(), place_of(machine, site));
    let (tracer, console) = (&mut machine.parts.explainer().tracer, machine.streams.console());
    let asks = tracer.leashed & port.bit() != 0 && console.has_keys();
    let (goal, is_spied) =
        (tracer.shown.clone().unwrap_or(called), tracer.spied.contains(&functor));
    // A trace that cannot be written is no reason to stop the program.
    let _ = console.trace(TracedPort { port, depth, goal, place, is_spied, asks });
    asks
}

fn say(machine: &mut Machine, text: &str) {
    let _ = machine.streams.console().write(Channel::Tracer, text);
}

/// `(depth) goal  [file:line]`.
fn goal_line(machine: &mut Machine, at: usize) -> String {
    let own = frame(machine, at);
    let (site, line) = (own.site, format!("({}) {}", own.depth, own.text));
    let place = place_of(machine, site).map(|place| format!("  [{}]", place.file_and_line()));
    line + &place.unwrap_or_default()
}

/// Does what a key asks. Gives nothing if the same port is to be asked about again.
fn follow_key(machine: &mut Machine, key: char, port: Port, at: usize) -> Result<Option<Command>> {
    let &mut Frame { depth, functor, site, .. } = frame(machine, at);
    let tracer = &mut machine.parts.explainer().tracer;
    let go_on = Ok(Some(Command::GoOn));
    let (echo, result): (String, _) = match key {
        'c' | ' ' | '\r' | '\n' => ("creep".into(), go_on),
        's' => {
            tracer.skip_depth = matches!(port, Port::Call | Port::Redo).then_some(depth);
            ("skip".into(), go_on)
        }
        'u' => {
            tracer.skip_depth = Some(depth - 1);
            ("up".into(), go_on)
        }
        'l' => {
            tracer.is_creeping = false;
            ("leap".into(), go_on)
        }
        'n' => {
            set_mode(machine, Mode::Off, false)?;
            ("no debug".into(), go_on)
        }
        'r' => ("retry".into(), Ok(Some(Command::Retry))),
        'f' => ("fail".into(), Ok(Some(Command::Fail))),
        'a' | '\u{4}' => ("abort".into(), Err(ErrorKind::Interrupt.into())),
        'e' => ("exit".into(), Err(ErrorKind::Halt(1).into())),
        '+' | '-' => {
            tracer.spied.retain(|&spied| spied != functor);
            tracer.spied.extend((key == '+').then_some(functor));
            (if key == '+' { "spy this" } else { "no spy" }.into(), Ok(None))
        }
        'g' => (format!("goals{}", goals_in_progress(machine, at)), Ok(None)),
        'L' => {
            let clause = machine.database.observation.origin(site).map(|(origin, _)| &origin.place);
            let text = clause.map_or("", |place| &place.source.text[place.span.range()]);
            (format!("listing\n{text}"), Ok(None))
        }
        'h' | '?' => (format!("help\n    {}", KEYS.trim_end()), Ok(None)),
        _ => ("press h for the keys".into(), Ok(None)),
    };
    say(machine, &(echo + "\n"));
    result
}

fn goals_in_progress(machine: &mut Machine, at: usize) -> String {
    const MOST: usize = 10;
    let frames = &mut machine.parts.explainer().frames;
    let callers = frames.ancestry(Some(at)).map_while(|frame| frame.parent);
    let all: Vec<usize> = [at].into_iter().chain(callers).take(MOST).collect();
    all.into_iter().map(|at| format!("\n    {}", goal_line(machine, at))).collect()
}

/// A key of the tracer must leave the frames alone, and so has no `review`.
fn set_mode(machine: &mut Machine, mode: Mode, review: bool) -> Result<bool> {
    machine.parts.explainer().tracer.set_mode(mode);
    if review {
        super::review_observation(machine);
    }
    let value = if mode == Mode::Off { Atom::FALSE } else { Atom::TRUE };
    let flag = [machine.heap.atom("debug"), value.into()];
    set_flag(machine, &flag)
}
