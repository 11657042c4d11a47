//! The console of the `hornbook` command: a terminal with line editing, or plain pipes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use console::{Key, Style, Term};
use rustyline::error::ReadlineError;

use super::editor::{Editor, history_path, new_editor};
use super::plain_input::PlainInput;
use super::render::render;
use super::status::StatusLine;
use crate::diagnostic::{Diagnostic, Port, TracePart, TracedPort};
use crate::host::{Channel, Console, Emphasis, StandardConsole, Stopper};
use crate::session::Session;

/// Clones are one terminal: the machine has one, and the prompt another.
#[derive(Clone)]
pub struct Terminal(Rc<RefCell<Shared>>);

struct Shared {
    output: BufWriter<Stdout>,
    has_keyboard: bool,
    has_screen: bool,
    /// Stands in for the editor where that cannot draw.
    plain: Option<PlainInput>,
    /// Made when the first line is read.
    editor: Option<Editor>,
    /// The lines of a pasted block that have not been asked for yet.
    pasted: VecDeque<String>,
    status: StatusLine,
    /// What Ctrl-C stops.
    stopper: Arc<Mutex<Option<Stopper>>>,
    /// Whether the program's output goes to standard error.
    is_output_aside: bool,
}

/// What the user has asked the terminal not to do.
#[derive(Clone, Copy, Default)]
pub struct Manners {
    /// No line editing.
    pub is_plain: bool,
    /// Ctrl-C ends the process.
    pub leaves_signals: bool,
}

/// The values of `TERM` that the editor cannot draw on.
const DUMB_TERMINALS: [&str; 3] = ["dumb", "emacs", "cons25"];

fn can_redraw(stream: &impl IsTerminal) -> bool {
    // A Windows console obeys escape sequences only once it is asked to, which this test does.
    let obeys = |term: Term| term.features().colors_supported();
    stream.is_terminal()
        && std::env::var_os("TERM")
            .is_none_or(|kind| !DUMB_TERMINALS.iter().any(|dumb| kind.eq_ignore_ascii_case(dumb)))
        && (!cfg!(windows) || [Term::stdout(), Term::stderr()].into_iter().any(obeys))
}

fn allows_colour(stream: &impl IsTerminal) -> bool {
    can_redraw(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn current(stopper: &Mutex<Option<Stopper>>) -> Option<Stopper> {
    stopper.lock().ok()?.clone()
}

impl Terminal {
    pub fn new(manners: Manners) -> Terminal {
        let shared = Shared {
            output: BufWriter::with_capacity(1 << 15, io::stdout()),
            has_keyboard: io::stdin().is_terminal(),
            has_screen: io::stdout().is_terminal(),
            plain: (manners.is_plain || !can_redraw(&io::stdout())).then(PlainInput::default),
            editor: None,
            pasted: VecDeque::new(),
            status: StatusLine::default(),
            stopper: Arc::default(),
            is_output_aside: false,
        };
        if shared.has_keyboard && !manners.leaves_signals {
            let stopper = shared.stopper.clone();
            // Without the handler, Ctrl-C ends the process, which is all that can then be done.
            let _ = ctrlc::set_handler(move || current(&stopper).iter().for_each(Stopper::stop));
        }
        if shared.has_screen && can_redraw(&io::stderr()) {
            shared.status.start(allows_colour(&io::stderr()));
        }
        Terminal(Rc::new(RefCell::new(shared)))
    }

    /// Becomes the console of a session, which Ctrl-C now stops and the status line follows.
    pub fn attach(&self, session: &mut Session) {
        let shared = self.0.borrow();
        session.set_console(self.clone());
        shared.stopper.lock().into_iter().for_each(|mut slot| *slot = Some(session.stopper()));
        shared.status.follow(&session.progress());
    }

    pub fn stop_status_line(&self) {
        self.0.borrow().status.set_running(false);
    }

    /// Waits for the user, which is not time that the query takes.
    fn waiting<T>(&mut self, wait: impl FnOnce(&mut Shared) -> io::Result<T>) -> io::Result<T> {
        let shared = &mut *self.0.borrow_mut();
        shared.output.flush()?;
        shared.status.set_running(false);
        let result = wait(shared);
        shared.status.set_running(true);
        result
    }

    /// Whether a person is typing, and not a pipe or a file.
    pub fn has_keyboard(&self) -> bool {
        self.0.borrow().has_keyboard
    }

    pub fn is_plain(&self) -> bool {
        self.0.borrow().plain.is_some()
    }

    /// Runs `read` with the editor set up for a query, in which Tab completes `names`.
    pub fn editing_query<T>(&self, names: Vec<String>, read: impl FnOnce() -> T) -> T {
        let set_up = |names, is_query| {
            if let Some(assistant) = self.0.borrow_mut().editor().ok().and_then(Editor::helper_mut)
            {
                (assistant.names, assistant.is_query) = (names, is_query);
            }
        };
        set_up(names, true);
        let result = read();
        set_up(Vec::new(), false);
        result
    }

    /// Adds a query to the history at once, so that a killed session loses none.
    pub fn remember(&self, query: &str) {
        if let Some(editor) = &mut self.0.borrow_mut().editor {
            // A history that cannot be saved is no reason to interrupt a lesson.
            let _ = editor.add_history_entry(query);
            let _ = history_path().map(|path| editor.append_history(&path));
        }
    }

    /// Forgets the rest of a pasted block.
    pub fn drop_pasted_lines(&self) {
        self.0.borrow_mut().pasted.clear();
    }
}

impl Shared {
    fn editor(&mut self) -> rustyline::Result<&mut Editor> {
        let editor =
            self.editor.take().map_or_else(|| new_editor(allows_colour(&io::stdout())), Ok)?;
        Ok(self.editor.insert(editor))
    }

    fn edit_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(line) = self.pasted.pop_front() {
            return Ok(Some(line));
        }
        let mut shown = std::mem::take(&mut self.status.cleared().unfinished_line);
        if let Some(plain) = &mut self.plain {
            self.output.write_all(prompt.as_bytes()).and_then(|()| self.output.flush())?;
            return plain.read_line(|| current(&self.stopper).is_some_and(|it| it.take_stop()));
        }
        // The editor redraws only one row, so longer text stays where it is.
        if self.has_screen
            && console::measure_text_width(&shown) + 1 >= usize::from(Term::stdout().size().1)
        {
            shown.clear();
            writeln!(io::stdout())?;
        }
        match self.editor().and_then(|editor| editor.readline(&(shown + prompt))) {
            Ok(block) => self.pasted.extend(
                block.replace("\r\n", "\n").split(['\n', '\r']).map(|line| format!("{line}\n")),
            ),
            Err(ReadlineError::Eof) => {}
            Err(ReadlineError::Interrupted) => return Err(io::ErrorKind::Interrupted.into()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                writeln!(
                    io::stderr(),
                    "\n% That line was dropped, since the terminal sent a byte that is not UTF-8."
                )?;
                return self.edit_line(prompt);
            }
            Err(ReadlineError::Io(error)) => return Err(error),
            Err(other) => return Err(io::Error::other(other)),
        }
        Ok(self.pasted.pop_front())
    }
}

fn read_key(term: &Term) -> io::Result<char> {
    loop {
        return Ok(match term.read_key_raw()? {
            Key::Char(character) => character,
            Key::Enter => '\r',
            Key::Tab => '\t',
            Key::Escape => '\u{1b}',
            Key::Backspace => '\u{7f}',
            Key::CtrlC => return Err(io::ErrorKind::Interrupted.into()),
            _ => continue,
        });
    }
}

impl Console for Terminal {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        let shared = &mut *self.0.borrow_mut();
        let is_error = channel != Channel::Output || shared.is_output_aside;
        let is_on_screen = shared.has_screen && (!is_error || io::stderr().is_terminal());
        // Held until the text is out.
        let mut screen = is_on_screen.then(|| shared.status.cleared());
        screen.iter_mut().for_each(|screen| screen.note(text));
        if is_error {
            return shared.output.flush().and_then(|()| io::stderr().write_all(text.as_bytes()));
        }
        shared.output.write_all(text.as_bytes())?;
        if is_on_screen { shared.output.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().output.flush()
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.waiting(|shared| {
            if shared.has_keyboard {
                shared.edit_line(prompt)
            } else {
                StandardConsole.read_line(prompt)
            }
        })
    }

    fn has_keys(&self) -> bool {
        self.has_keyboard()
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        let term = [Term::stdout(), Term::stderr()]
            .into_iter()
            .find(|term| self.has_keyboard() && term.is_term());
        self.waiting(|_| term.as_ref().map(read_key).transpose())
    }

    fn trace(&mut self, traced: TracedPort) -> io::Result<()> {
        let line = traced.line(|part, text| {
            let style = match (part, traced.port) {
                (TracePart::Place, _) => Style::new().dim(),
                (_, Port::Call | Port::Exit) => Style::new().green().bold(),
                (_, Port::Redo) => Style::new().yellow().bold(),
                (_, Port::Fail | Port::Exception) => Style::new().red().bold(),
            };
            style.apply_to(text).to_string()
        });
        self.write(Channel::Tracer, &line)
    }

    fn size(&self) -> Option<(u16, u16)> {
        Term::stdout().size_checked()
    }

    fn has_colours(&self) -> bool {
        console::colors_enabled()
    }

    fn emphasised(&self, emphasis: Emphasis, text: &str) -> String {
        let bold =
            Style::new().bold().force_styling(self.has_keyboard() && allows_colour(&io::stdout()));
        if emphasis == Emphasis::False { bold.red() } else { bold }.apply_to(text).to_string()
    }

    fn set_output_aside(&mut self, is_aside: bool) {
        self.0.borrow_mut().is_output_aside = is_aside;
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let width = Term::stderr().size_checked().map(|(_, columns)| columns.into());
        let mut text = render(&diagnostic, allows_colour(&io::stderr()), width);
        if width.is_some() && !self.0.borrow().status.cleared().unfinished_line.is_empty() {
            text.insert(0, '\n');
        }
        // A message is still shown when the output cannot be written, and has nowhere else to go.
        if self.flush().is_ok() {
            let _ = self.write(Channel::Error, &text);
        } else {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }
}
