//! Reading and writing one stream: its buffer, its position and its end.
//!
//! Input is decoded a line at a time, so the reader can look for a clause's end in plain text.

use std::io::{self, SeekFrom};
use std::path::PathBuf;

use super::device::Device;
use super::{KEYBOARD, Mode, SCREEN, STANDARD_ALIASES, Streams};
use crate::diagnostic::Diagnostic;
use crate::host::is_blocked;
use crate::source::{Legacy, composed, text_of};
use crate::syntax::{ClauseScanner, is_blank};
use crate::term::{Atom, Error, ErrorKind, Result, Wait};

/// What a read does after an earlier one has met the end of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EofAction {
    Error,
    /// Give the end again.
    EofCode,
    /// Try again, as suits a terminal.
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// On input, a line that is not UTF-8 is taken as Latin-1.
    Utf8,
    /// Each character is one byte.
    Latin1,
}

/// How far a stream has been read or written. Everything counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub chars: usize,
    pub lines: usize,
    pub column: usize,
    pub bytes: usize,
}

impl Position {
    pub fn advance(&mut self, text: &str, encoding: Encoding) {
        for c in text.chars() {
            self.chars += 1;
            self.bytes += if encoding == Encoding::Utf8 { c.len_utf8() } else { 1 };
            self.lines += usize::from(c == '\n');
            self.column = match c {
                '\n' | '\r' => 0,
                '\t' => (self.column | 7) + 1,
                '\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
    }
}

pub struct Stream {
    pub handle: Atom,
    pub mode: Mode,
    pub is_binary: bool,
    pub encoding: Encoding,
    pub eof_action: EofAction,
    pub file: Option<PathBuf>,
    /// Whether `see/1` or `tell/1` opened it.
    pub is_redirection: bool,
    pub position: Position,
    /// Whether a read has met the end.
    pub is_past_end: bool,
    /// The length of the text in memory that it reads.
    pub(super) text_bytes: usize,
    device: Box<dyn Device>,
    /// Decoded input, of which `consumed` bytes have been read.
    buffer: String,
    consumed: usize,
    /// How the last line in the buffer was decoded.
    decoded_as: Encoding,
    /// How many bytes of the next character have been read as bytes.
    bytes_taken: usize,
    /// Whether the user has been told that a line was not UTF-8.
    has_guessed: bool,
}

impl Stream {
    pub(super) fn new(handle: Atom, device: Box<dyn Device>, mode: Mode) -> Stream {
        Stream {
            handle,
            mode,
            is_binary: false,
            encoding: Encoding::Utf8,
            eof_action: EofAction::EofCode,
            file: None,
            is_redirection: false,
            position: Position::default(),
            is_past_end: false,
            text_bytes: 0,
            device,
            buffer: String::new(),
            consumed: 0,
            decoded_as: Encoding::Utf8,
            bytes_taken: 0,
            has_guessed: false,
        }
    }

    pub fn is_input(&self) -> bool {
        self.mode == Mode::Read
    }

    fn pending(&self) -> &str {
        &self.buffer[self.consumed..]
    }

    fn consume(&mut self, length: usize) -> &str {
        let text = &self.buffer[self.consumed..self.consumed + length];
        self.consumed += length;
        self.bytes_taken = 0;
        self.position.advance(text, self.decoded_as);
        text
    }

    /// Whether this is a file's first line, with the mark of UTF-16.
    fn is_utf16(&self, line: &[u8]) -> bool {
        matches!(line, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
            && self.position.bytes == 0
            && self.file.is_some()
            && self.encoding == Encoding::Utf8
    }

    /// Tells whether this is the first line whose encoding had to be guessed.
    fn add_line(&mut self, line: &[u8], legacy: Option<Legacy>) -> bool {
        let is_first = self.position.bytes == 0 && self.buffer.is_empty();
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        let is_unicode = self.encoding == Encoding::Utf8;
        self.decoded_as = Encoding::Utf8;
        match (std::str::from_utf8(line), legacy) {
            (Ok(text), _) if is_unicode => self.buffer.push_str(text),
            (_, Some(legacy)) if is_unicode => {
                self.buffer += &legacy.decode_without_bom_handling(line).0
            }
            _ => {
                self.decoded_as = Encoding::Latin1;
                self.buffer.extend(line.iter().copied().map(char::from));
            }
        }
        if is_first && self.buffer.starts_with('\u{feff}') {
            self.consumed = '\u{feff}'.len_utf8();
            self.position.bytes = self.consumed;
        }
        self.decoded_as != self.encoding && !std::mem::replace(&mut self.has_guessed, true)
    }

    fn name(&self) -> String {
        self.file.as_ref().map_or("the input".into(), |file| file.display().to_string())
    }

    /// Names the file, since the stream may be closed by the time that the error is shown.
    fn write_error(&self, error: io::Error) -> Error {
        let named = self.file.as_ref().map(|file| format!("{}: {error}", file.display()));
        let error = named.map(|text| io::Error::new(error.kind(), text)).unwrap_or(error);
        io_error(error, "write", self.handle)
    }
}

/// The error for a failed `read` or `write` on the stream with this handle.
pub fn io_error(error: io::Error, action: &str, handle: Atom) -> Error {
    match error.kind() {
        _ if is_blocked(&error) => ErrorKind::Wait(Wait::Input).into(),
        io::ErrorKind::Interrupted => ErrorKind::Interrupt.into(),
        // Whoever read our output has gone. A shell reports that as 128 + SIGPIPE.
        io::ErrorKind::BrokenPipe => ErrorKind::Halt(141).into(),
        io::ErrorKind::OutOfMemory => Error::resource("memory"),
        _ => {
            Error::formal("io_error", vec![action.into(), handle.into()]).because(error.to_string())
        }
    }
}

/// One open stream, together with the console that it may need.
pub struct Port<'streams> {
    pub(super) streams: &'streams mut Streams,
    pub(super) index: usize,
}

impl Port<'_> {
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.streams.open[self.index]
    }

    fn touch(&self, action: &'static str) -> Result<()> {
        let is_refused = self.index < self.streams.untouchable;
        if is_refused { Err(ErrorKind::Refused(action).into()) } else { Ok(()) }
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let stream = &mut self.streams.open[self.index];
        let written = stream.device.write(&mut self.streams.outside, bytes);
        written.map_err(|error| stream.write_error(error))
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        self.touch("write")?;
        if self.streams.is_muted && self.index < STANDARD_ALIASES.len() {
            return Ok(());
        }
        let stream = self.stream();
        stream.position.advance(text, stream.encoding);
        if stream.encoding == Encoding::Utf8 {
            return self.write_bytes(text.as_bytes());
        }
        let bytes: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
        self.write_bytes(&bytes.ok_or_else(|| Error::representation("encoding"))?)
    }

    pub fn write_byte(&mut self, byte: u8) -> Result<()> {
        self.touch("write")?;
        self.stream().position.advance(char::from(byte).encode_utf8(&mut [0; 2]), Encoding::Latin1);
        self.write_bytes(&[byte])
    }

    pub fn flush(&mut self) -> Result<()> {
        let stream = &mut self.streams.open[self.index];
        let flushed = stream.device.flush(&mut self.streams.outside);
        flushed.map_err(|error| stream.write_error(error))
    }

    /// What has been written to a stream in memory.
    pub fn take_written(&mut self) -> String {
        String::from_utf8(self.stream().device.take_written())
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
    }

    /// Moves to a byte, and gives its offset.
    pub fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        let stream = self.stream();
        let offset = stream.device.seek(to).map_err(|error| {
            Error::permission("reposition", "stream", stream.handle).because(error.to_string())
        })?;
        stream.buffer.clear();
        (stream.consumed, stream.bytes_taken, stream.is_past_end) = (0, 0, false);
        stream.position.bytes = offset as usize;
        Ok(offset)
    }

    /// Reads all that follows `bytes` now, and goes on with it decoded as a program's text would be.
    pub fn decode_rest(&mut self, mut bytes: Vec<u8>) -> Result<()> {
        let stream = &mut self.streams.open[self.index];
        let read = stream.device.read_rest(&mut bytes);
        read.map_err(|error| io_error(error, "read", stream.handle))?;
        let name = stream.name();
        let decoded = text_of(&bytes, self.streams.legacy)
            .map_err(|kind| Error::domain("text_file", &*name).because(format!("it is {kind}")))?;
        stream.device = Box::new(io::Cursor::new(composed(&decoded.text).as_bytes().to_vec()));
        if let Some(remark) = Diagnostic::of_encoding(&name, &decoded) {
            self.streams.inform(remark);
        }
        Ok(())
    }

    /// Adds a line to the buffer, and says whether there was one.
    fn fill(&mut self, prompt: Option<&str>) -> Result<bool> {
        self.touch("read")?;
        let Streams { open, outside, prompt: usual, next_prompt, legacy, .. } = &mut *self.streams;
        let is_keyboard = self.index == KEYBOARD;
        let once = next_prompt.take_if(|_| is_keyboard && prompt.is_none());
        let is_line_empty = open[SCREEN].position.column == 0;
        let usual = if is_line_empty { once.as_deref().unwrap_or(usual) } else { "" };
        let stream = &mut open[self.index];
        match stream.device.read_line(outside, prompt.unwrap_or(usual)) {
            Ok(line) if stream.is_utf16(&line) => {
                self.decode_rest(line)?;
                self.fill(prompt)
            }
            Ok(line) => {
                if stream.add_line(&line, *legacy) {
                    let remark = Diagnostic::of_guess(&stream.name(), "ISO-8859-1");
                    self.streams.inform(remark);
                }
                Ok(!line.is_empty())
            }
            Err(error) => {
                match is_blocked(&error) {
                    true => *next_prompt = once.or(next_prompt.take()),
                    // Ctrl-C gives up the clause that was being typed.
                    false => stream.consumed = stream.buffer.len(),
                }
                Err(io_error(error, "read", stream.handle))
            }
        }
    }

    fn consume(&mut self, length: usize) -> &str {
        if self.index == KEYBOARD {
            // What is typed shows on the screen, and moves its column too.
            let mut screen = self.streams.open[SCREEN].position;
            screen.advance(&self.stream().pending()[..length], Encoding::Utf8);
            self.streams.open[SCREEN].position.column = screen.column;
        }
        self.stream().consume(length)
    }

    /// Notes that a read has met the end, which may be an error the second time.
    fn meet_end(&mut self) -> Result<()> {
        let stream = self.stream();
        if stream.is_past_end && stream.eof_action == EofAction::Error {
            return Err(Error::permission("input", "past_end_of_stream", stream.handle));
        }
        stream.is_past_end = stream.eof_action != EofAction::Reset;
        Ok(())
    }

    pub fn peek_char(&mut self) -> Result<Option<char>> {
        if self.stream().pending().is_empty() {
            self.fill(None)?;
        }
        Ok(self.stream().pending().chars().next())
    }

    pub fn read_char(&mut self) -> Result<Option<char>> {
        let next = self.peek_char()?;
        match next {
            Some(c) => _ = self.consume(c.len_utf8()),
            None => self.meet_end()?,
        }
        Ok(next)
    }

    /// Has `text`, which was read from `position` on, read again.
    pub fn put_back(&mut self, text: &str, position: Position) {
        let stream = self.stream();
        stream.buffer.insert_str(stream.consumed, text);
        stream.position = position;
    }

    /// The next `count` characters, or as many as there are, without reading them.
    pub fn peek_text(&mut self, count: usize) -> Result<String> {
        while self.stream().pending().chars().take(count).count() < count && self.fill(None)? {}
        Ok(self.stream().pending().chars().take(count).collect())
    }

    pub fn peek_byte(&mut self) -> Result<Option<u8>> {
        let next = self.peek_char()?;
        let stream = self.stream();
        Ok(next.map(|c| match stream.decoded_as {
            Encoding::Utf8 => stream.pending().as_bytes()[stream.bytes_taken],
            Encoding::Latin1 => c as u8,
        }))
    }

    pub fn read_byte(&mut self) -> Result<Option<u8>> {
        let next = self.peek_byte()?;
        let stream = self.stream();
        stream.bytes_taken += 1;
        let is_inside_character = stream.decoded_as == Encoding::Utf8
            && next.is_some()
            && !stream.pending().is_char_boundary(stream.bytes_taken);
        if !is_inside_character {
            stream.bytes_taken = 0;
            self.read_char()?;
        }
        Ok(next)
    }

    /// The rest of the line with its end, or `None` at the end of the input.
    pub fn read_line(&mut self) -> Result<Option<String>> {
        if self.peek_char()?.is_none() {
            return self.meet_end().map(|()| None);
        }
        let stream = self.stream();
        let length = stream.pending().split_inclusive('\n').next().map_or(0, str::len);
        Ok(Some(composed(self.consume(length)).into_owned()))
    }

    /// The text up to and with the next full stop, or all that is left if there is none.
    /// `prompts` are for the clause's first line and for its others.
    pub fn read_clause(&mut self, prompts: Option<[&str; 2]>) -> Result<String> {
        let mut scanner = ClauseScanner::default();
        let length = loop {
            let pending = self.stream().pending();
            if let Some(end) = scanner.find_end(pending) {
                break end;
            }
            let prompt = prompts.map(|[first, next]| if is_blank(pending) { first } else { next });
            if !self.fill(prompt)? {
                self.meet_end()?;
                break self.stream().pending().len();
            }
        };
        Ok(composed(self.consume(length)).into_owned())
    }

    pub(super) fn skip_blank_rest_of_line(&mut self) {
        let stream = self.stream();
        let rest = stream.pending().split_inclusive('\n').next().unwrap_or("");
        if is_blank(rest) {
            stream.consume(rest.len());
        }
    }
}
