//! The tracer: shows each port that a goal passes, and asks what to do next.

use console::Style;

use super::ports::{self, Frames, frame};
use super::wording::brief;
use crate::engine::{Machine, State};
use crate::host::{Channel, process};
use crate::term::{Cell, ErrorKind, Functor, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Call,
    Exit,
    Redo,
    Fail,
    Exception,
}

impl Port {
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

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
        }
    }
}

impl State for Tracer {}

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

/// Tells the tracer of a port. `goal` has the values to show, if not those of the call.
pub fn pass(machine: &mut Machine, port: Port, at: usize, goal: Option<Cell>) -> Result<Command> {
    let tracer = machine.states.get::<Tracer>();
    let redone = tracer.redone.take();
    if !tracer.is_watching() {
        return Ok(Command::GoOn);
    }
    if let Some(redone) = redone.filter(|_| port != Port::Redo) {
        // A built-in or a fact does not say that it is being redone until it has been.
        let command = stop_at(machine, Port::Redo, redone, None)?;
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

fn stop_at(machine: &mut Machine, port: Port, at: usize, goal: Option<Cell>) -> Result<Command> {
    let &mut ports::Frame { depth, functor, own, .. } = frame(machine, at);
    let is_opaque = own.is_none() && OPAQUE.contains(&machine.heap.atoms.text(functor.name));
    let tracer = machine.states.get::<Tracer>();
    if tracer
        .skip_depth
        .is_some_and(|skipped| depth > skipped || (depth == skipped && port == Port::Redo))
    {
        return Ok(Command::GoOn);
    }
    tracer.skip_depth = (is_opaque && matches!(port, Port::Call | Port::Redo)).then_some(depth);
    tracer.is_creeping |= tracer.spied.contains(&functor);
    if !tracer.is_creeping || tracer.visible & port.bit() == 0 {
        return Ok(Command::GoOn);
    }
    let is_leashed = tracer.leashed & port.bit() != 0;
    let text = goal.map(|goal| brief(machine, goal, Default::default()));
    let column = machine.streams.user_output_column();
    if std::mem::replace(&mut machine.states.get::<Tracer>().output_column, column) != column
        && column > 0
    {
        say(machine, "\n");
    }
    loop {
        let line = port_line(machine, port, at, text.as_deref());
        say(machine, &line);
        if !is_leashed || !machine.streams.console().has_keys() {
            say(machine, "\n");
            return Ok(Command::GoOn);
        }
        say(machine, " ? ");
        let key = machine.streams.console().read_key().unwrap_or(Some('a'));
        if let Some(command) = follow_key(machine, key.unwrap_or('c'), port, at)? {
            return Ok(command);
        }
    }
}

fn say(machine: &mut Machine, text: &str) {
    // A trace that cannot be written is no reason to stop the program.
    let _ = machine.streams.console().write(Channel::Error, text);
}

fn styled(style: Style, text: String) -> String {
    style.force_styling(process::has_colours()).apply_to(text).to_string()
}

/// `(depth) goal  [file:line]`.
fn goal_line(machine: &mut Machine, at: usize, text: Option<&str>) -> String {
    let own = frame(machine, at);
    let (site, line) = (own.site, format!("({}) {}", own.depth, text.unwrap_or(&own.text)));
    match ports::place_of(machine, site) {
        Some(place) => line + &styled(Style::new().dim(), format!("  [{}]", place.file_and_line())),
        None => line,
    }
}

fn port_line(machine: &mut Machine, port: Port, at: usize, text: Option<&str>) -> String {
    let functor = frame(machine, at).functor;
    let mark = if machine.states.get::<Tracer>().spied.contains(&functor) { '*' } else { ' ' };
    let style = match port {
        Port::Call | Port::Exit => Style::new().green(),
        Port::Redo => Style::new().yellow(),
        Port::Fail | Port::Exception => Style::new().red(),
    };
    format!(
        " {mark} {} {}",
        styled(style.bold(), format!("{port:?}:")),
        goal_line(machine, at, text)
    )
}

/// Does what a key asks. Gives nothing if the same port is to be asked about again.
fn follow_key(machine: &mut Machine, key: char, port: Port, at: usize) -> Result<Option<Command>> {
    let &mut ports::Frame { depth, functor, site, .. } = frame(machine, at);
    let tracer = machine.states.get::<Tracer>();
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
            super::tracer_settings::set_mode(machine, Mode::Off, false)?;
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
    let frames = machine.states.get::<Frames>();
    let callers = frames.ancestry(Some(at)).map_while(|frame| frame.parent);
    let all: Vec<usize> = [at].into_iter().chain(callers).take(MOST).collect();
    all.into_iter().map(|at| format!("\n    {}", goal_line(machine, at, None))).collect()
}
