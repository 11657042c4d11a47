//! A message for the user, as data. Whoever shows it decides how it looks.

mod picture;
mod trace;

use std::fmt;

pub use picture::{Grid, Look, Node, Picture, Tree};
pub use trace::{Port, TracePart, TracedPort};

use crate::source::{Decoded, Place};

pub(crate) const ANOTHER_ENCODING: &str = "To choose another encoding, use `--encoding cp1250`, or \
    in a program `:- encoding(cp1250).`";

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Something could not be done.
    Error,
    /// Something was done, but is probably not what was meant.
    Warning,
    /// A report that was asked for, such as that of `time/1`.
    Note,
    /// An account of why a query failed or does not end.
    Explanation,
}

/// An error, a warning or a note, with the place in the source that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    pub(crate) message: String,
    /// The main place comes first.
    pub(crate) labels: Vec<Label>,
    pub(crate) help: Option<String>,
    pub(crate) fixes: Vec<Fix>,
}

/// A change to the source that would probably mend what a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(crate) title: String,
    pub(crate) edits: Vec<(Place, String)>,
}

impl Fix {
    /// What it does, in a few words.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Each place with the text to put there. They do not overlap, and all are in the source as
    /// it was before any of them.
    pub fn edits(&self) -> impl Iterator<Item = (&Place, &str)> {
        self.edits.iter().map(|(place, text)| (place, text.as_str()))
    }
}

/// A place in the source and a few words to write under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub place: Place,
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        let (labels, fixes) = (Vec::new(), Vec::new());
        Diagnostic { severity, code, message: message.into(), labels, help: None, fixes }
    }

    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// What to say of a file whose encoding may have been mistaken.
    pub(crate) fn of_encoding(name: &str, decoded: &Decoded) -> Option<Self> {
        match decoded.stray_line {
            Some(line) => Some(
                Self::warning("encoding", format!("{name} has two encodings in it")).with_help(
                    format!(
                        "Line {line} is not UTF-8, so the accents of the other lines are misread. \
                         Type that line again, and save the file as UTF-8."
                    ),
                ),
            ),
            None => Some(Self::of_guess(name, decoded.guess?.name())),
        }
    }

    pub(crate) fn of_guess(name: &str, encoding: &str) -> Self {
        let message =
            format!("{name} is not Unicode, and was read as {encoding}. {ANOTHER_ENCODING}");
        Self::new(Severity::Note, "encoding", message)
    }

    /// Adds a label, if the place is known.
    pub(crate) fn at(mut self, place: impl Into<Option<Place>>, text: impl Into<String>) -> Self {
        self.labels.extend(place.into().map(|place| Label { place, text: text.into() }));
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What happened, in a sentence. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A stable name for the kind of message, such as `syntax_error`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// The places that it is about, each with a few words. The main one comes first.
    pub fn labels(&self) -> impl Iterator<Item = (&Place, &str)> {
        self.labels.iter().map(|label| (&label.place, label.text.as_str()))
    }

    /// Advice on what to do.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The changes that might mend it, likeliest first.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }

    /// The name of the source, and the line and column in it, both from 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        let place = &self.labels.first()?.place;
        let (line, column) = place.start();
        Some((&place.source.name, line, column))
    }
}

/// One line: `file:line:column: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, line, column)) = self.location() {
            write!(f, "{name}:{line}:{column}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Control characters in a program must not reach the terminal. Each stand-in is one byte per
/// byte, so that spans still fit.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            _ if character.is_control() || reorders_text(character) => {
                safe.extend(std::iter::repeat_n('?', character.len_utf8()))
            }
            _ => safe.push(character),
        }
    }
    safe
}

/// Whether a terminal would show what follows the character from right to left.
fn reorders_text(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
