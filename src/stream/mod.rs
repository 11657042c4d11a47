//! Input and output: the open streams, their names, and which two are current.
//!
//! A stream keeps the buffering, the counting and the end-of-file rules that all streams
//! share. Where the text comes from or goes to is its `Device`: the console, a file or memory.

mod device;
mod port;
#[cfg(test)]
mod tests;

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use crate::host::Mode;
pub use port::{Encoding, EofAction, Port, Position, Stream, io_error};

use crate::diagnostic::{Diagnostic, Severity};
use crate::host::{Channel, Console, Outside};
use crate::source::Legacy;
use crate::syntax::is_blank;
use crate::term::{Atom, AtomMarks, Atoms, Result};
use device::{Device, Keyboard, Memory, Screen};

/// The aliases that always name a stream, in the order of the console's three streams.
const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];
const KEYBOARD: usize = 0;
const SCREEN: usize = 1;

/// The streams of a session. A handle, which is a symbol, names each.
pub struct Streams {
    pub outside: Outside,
    /// The console's three come first, and are never closed.
    open: IndexMap<Atom, Stream, FxBuildHasher>,
    /// From alias to handle. The three standard aliases come first.
    aliases: IndexMap<Atom, Atom, FxBuildHasher>,
    input: Atom,
    output: Atom,
    /// What was current before each `see/1` and `tell/1` that is still in force.
    pub earlier_inputs: Vec<Atom>,
    pub earlier_outputs: Vec<Atom>,
    /// Shown when a program waits for a line, and nothing else is on that line.
    pub prompt: String,
    /// Shown once in place of `prompt`.
    pub next_prompt: Option<String>,
    /// The encoding of files that are not Unicode, if the user has named one.
    pub legacy: Option<Legacy>,
    /// Whether informational messages are dropped.
    pub is_quiet: bool,
    /// Whether all output to the console is dropped, and all messages.
    pub is_muted: bool,
    handles_made: usize,
    /// The length of all the texts that open streams read.
    text_bytes: usize,
    /// In a dry run, how many streams were open before it. Those cannot be read or written.
    untouchable: usize,
}

impl Streams {
    pub fn new(atoms: &mut Atoms, outside: Outside) -> Streams {
        let mut streams = Streams {
            outside,
            open: IndexMap::default(),
            aliases: IndexMap::default(),
            input: Atom::NIL,
            output: Atom::NIL,
            earlier_inputs: Vec::new(),
            earlier_outputs: Vec::new(),
            prompt: "|: ".to_owned(),
            next_prompt: None,
            legacy: None,
            is_quiet: false,
            is_muted: false,
            handles_made: 0,
            text_bytes: 0,
            untouchable: 0,
        };
        let handles = [
            streams.add(atoms, Keyboard, Mode::Read),
            streams.add(atoms, Screen(Channel::Output), Mode::Write),
            streams.add(atoms, Screen(Channel::Error), Mode::Write),
        ];
        streams.open[KEYBOARD].eof_action = EofAction::Reset;
        streams
            .aliases
            .extend(STANDARD_ALIASES.map(|a| atoms.permanent(a)).into_iter().zip(handles));
        streams.reset_current();
        streams
    }

    fn add(&mut self, atoms: &mut Atoms, device: impl Device + 'static, mode: Mode) -> Atom {
        self.handles_made += 1;
        let handle = atoms.new_symbol(&format!("<stream>({:#08x})", self.handles_made * 0x100));
        self.open.insert(handle, Stream::new(handle, Box::new(device), mode));
        handle
    }

    pub fn open_file(
        &mut self,
        atoms: &mut Atoms,
        path: &Path,
        mode: Mode,
    ) -> std::io::Result<Atom> {
        let file = self.outside.open(path, mode)?;
        let handle = match mode {
            Mode::Read => self.add(atoms, std::io::BufReader::new(file), mode),
            _ => self.add(atoms, std::io::BufWriter::new(file), mode),
        };
        self.open[&handle].file = Some(path.to_owned());
        Ok(handle)
    }

    /// A stream that reads `text`.
    pub fn open_text(&mut self, atoms: &mut Atoms, text: &str) -> Atom {
        let handle = self.add(atoms, std::io::Cursor::new(text.as_bytes().to_vec()), Mode::Read);
        self.open[&handle].text_bytes = text.len();
        self.text_bytes += text.len();
        handle
    }

    /// Roughly how much memory the open streams take.
    pub fn bytes(&self) -> usize {
        self.text_bytes + self.open.len() * 2 * size_of::<Stream>()
    }

    /// A stream that keeps what is written, for [`Port::take_written`].
    pub fn open_memory(&mut self, atoms: &mut Atoms) -> Atom {
        self.add(atoms, Memory::default(), Mode::Write)
    }

    /// A stream that forgets what is written.
    pub fn open_null(&mut self, atoms: &mut Atoms) -> Atom {
        self.add(atoms, std::io::sink(), Mode::Write)
    }

    /// Flushes a stream and, unless it is the console's, closes it even if that fails.
    pub fn close(&mut self, handle: Atom) -> Result<()> {
        let flushed = self.port(handle).flush();
        if self.is_console(handle) {
            return flushed;
        }
        self.text_bytes -= self.open.shift_remove(&handle).map_or(0, |stream| stream.text_bytes);
        for standard in 0..STANDARD_ALIASES.len() {
            if self.aliases[standard] == handle {
                self.aliases[standard] = self.open[standard].handle;
            }
        }
        self.aliases.retain(|_, named| *named != handle);
        self.earlier_inputs.retain(|earlier| *earlier != handle);
        self.earlier_outputs.retain(|earlier| *earlier != handle);
        if self.input == handle {
            self.input = self.user_input();
        }
        if self.output == handle {
            self.output = self.user_output();
        }
        flushed
    }

    /// Puts the streams that are open now, and all files, out of reach. `false` ends that.
    pub fn refuse_changes(&mut self, refuses: bool) {
        self.outside.refuses_changes = refuses;
        self.untouchable = if refuses { self.open.len() } else { 0 };
    }

    pub fn is_console(&self, handle: Atom) -> bool {
        self.open.get_index_of(&handle).is_some_and(|index| index < STANDARD_ALIASES.len())
    }

    /// The open stream that a handle or an alias names.
    pub fn find(&self, name: Atom) -> Option<&Stream> {
        self.open.get(&name).or_else(|| self.open.get(self.aliases.get(&name)?))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stream> {
        self.open.values()
    }

    pub fn aliases_of(&self, handle: Atom) -> impl Iterator<Item = Atom> {
        self.aliases.iter().filter(move |(_, named)| **named == handle).map(|(alias, _)| *alias)
    }

    pub fn set_alias(&mut self, alias: Atom, handle: Atom) {
        self.aliases.insert(alias, handle);
    }

    /// The way to read or write the stream with this handle, which must be open.
    pub fn port(&mut self, handle: Atom) -> Port<'_> {
        Port { index: self.open.get_index_of(&handle).expect("the stream is open"), streams: self }
    }

    pub fn user_input(&self) -> Atom {
        self.aliases[KEYBOARD]
    }

    pub fn user_output(&self) -> Atom {
        self.aliases[SCREEN]
    }

    pub fn current_input(&self) -> Atom {
        self.input
    }

    pub fn current_output(&self) -> Atom {
        self.output
    }

    pub fn set_input(&mut self, handle: Atom) {
        self.input = handle;
    }

    pub fn set_output(&mut self, handle: Atom) {
        self.output = handle;
    }

    /// Makes the user's streams the current ones again.
    pub fn reset_current(&mut self) {
        (self.input, self.output) = (self.user_input(), self.user_output());
        self.earlier_inputs.clear();
        self.earlier_outputs.clear();
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.open.keys().chain(self.aliases.keys()).for_each(|&atom| marks.mark(atom));
    }

    pub fn console(&mut self) -> &mut dyn Console {
        self.outside.console()
    }

    /// Whether a picture for the current output can be drawn, and need not be written as text.
    pub fn draws(&mut self) -> bool {
        self.output == self.open[SCREEN].handle && !self.is_muted && self.console().draws()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.is_muted {
            self.console().report(diagnostic);
        }
    }

    /// Shows a message that is of no weight if it is only a note.
    pub fn inform(&mut self, diagnostic: Diagnostic) {
        if !self.is_quiet || diagnostic.severity != Severity::Note {
            self.report(diagnostic);
        }
    }

    pub fn write_user_output(&mut self, text: &str) -> Result<()> {
        self.port(self.user_output()).write(text)
    }

    pub fn user_output_column(&self) -> usize {
        self.open[&self.user_output()].position.column
    }

    /// How many characters the open streams have read and written.
    pub fn characters_moved(&self) -> usize {
        self.open.values().map(|stream| stream.position.chars).sum()
    }

    /// Flushes every stream, and gives the first error.
    pub fn flush_all(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for index in 0..self.open.len() {
            outcome = outcome.and(Port { streams: self, index }.flush());
        }
        outcome
    }

    /// The text of the next clause from `user_input`, or `None` at the end of the input.
    /// The rest of its last line is dropped if it is blank.
    pub fn read_user_clause(
        &mut self,
        first_prompt: &str,
        next_prompt: &str,
    ) -> Result<Option<String>> {
        let mut port = self.port(self.user_input());
        port.skip_blank_rest_of_line();
        let clause = port.read_clause(Some([first_prompt, next_prompt]))?;
        port.skip_blank_rest_of_line();
        self.open[SCREEN].position.column = 0;
        Ok(Some(clause).filter(|clause| !is_blank(clause)))
    }
}
