//! Program text: decoding it, keeping it, and pointing into it.
//!
//! A clause shares the [`Source`] that it was read from, so a message raised long after
//! loading can still show the line that it is about.

mod decoding;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use decoding::{
    Decoded, Legacy, as_program, composed, decode, decomposed, legacy_named, plain_lines,
    program_of, text_of,
};

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        let clamp = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Span { start: clamp(start), end: clamp(end) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just before this one.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file, a query or any other text that terms are read from.
#[derive(Debug, Eq)]
pub struct Source {
    /// What messages call it: a path as the user gave it, or a word such as `query`.
    pub name: String,
    pub text: String,
    /// The encoding that it was taken to be in, if that was a guess.
    pub guess: Option<Legacy>,
    /// The lines as they were saved, if composing their accents has changed them.
    saved_lines: Vec<Box<str>>,
    /// The offset after each line end. It is made on first use, since few texts ever need it.
    line_starts: OnceLock<Vec<usize>>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        let (name, text, line_starts) = (name.into(), text.into(), OnceLock::new());
        Arc::new(Source { name, text, guess: None, saved_lines: Vec::new(), line_starts })
    }

    /// For text that a person saved or typed. Its accents are composed with their letters.
    pub fn saved(name: impl Into<String>, Decoded { text, guess, .. }: Decoded) -> Arc<Source> {
        let (text, saved_lines) = match composed(&text) {
            Cow::Borrowed(_) => (text, Vec::new()),
            Cow::Owned(changed) => (changed, text.split('\n').map(Box::from).collect()),
        };
        let (name, line_starts) = (name.into(), OnceLock::new());
        Arc::new(Source { name, text, guess, saved_lines, line_starts })
    }

    /// The same for text that needs no decoding.
    pub fn typed(name: impl Into<String>, text: &str) -> Arc<Source> {
        Source::saved(name, Decoded { text: plain_lines(text), ..Decoded::default() })
    }

    fn line_starts(&self) -> &[usize] {
        let find = || self.text.match_indices('\n').map(|(newline, _)| newline + 1).collect();
        self.line_starts.get_or_init(find)
    }

    /// The offset of a line, counted from 0, and its text as it was saved.
    pub fn saved_line(&self, number: usize) -> Option<(usize, &str)> {
        let starts = self.line_starts();
        let start = number.checked_sub(1).map_or(Some(&0), |before| starts.get(before))?;
        let line = &self.text[*start..starts.get(number).map_or(self.text.len(), |next| next - 1)];
        Some((*start, self.saved_lines.get(number).map_or(line, |saved| saved)))
    }

    /// The line and column of a byte offset, both from 1. Columns count the characters that
    /// were saved.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = self.text.get(..offset).unwrap_or(&self.text);
        let starts = self.line_starts();
        let earlier = &starts[..starts.partition_point(|&start| start <= before.len())];
        let line_start = earlier.last().copied().unwrap_or(0);
        let start = &before[line_start..];
        let column = match self.saved_lines.get(earlier.len()) {
            None => start.chars().count(),
            // The two forms of a line are the same once both are decomposed.
            Some(saved) => {
                let mut left = decomposed(start).len();
                let is_before = |character: &char| {
                    let length = decomposed(character.encode_utf8(&mut [0; 4])).len();
                    left.checked_sub(length).inspect(|&rest| left = rest).is_some()
                };
                saved.chars().take_while(is_before).count()
            }
        };
        (earlier.len() + 1, column + 1)
    }
}

/// A stretch of a program or a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl Place {
    pub(crate) fn new(source: &Arc<Source>, span: Span) -> Place {
        Place { source: source.clone(), span }
    }

    /// The file's path as messages give it, or a word such as `query`.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The line and column of its first character, both from 1. Columns count characters.
    pub fn start(&self) -> (usize, usize) {
        self.source.line_and_column(self.span.start as usize)
    }

    /// The line and column just after its last character.
    pub fn end(&self) -> (usize, usize) {
        self.source.line_and_column(self.span.end as usize)
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// Another stretch of the same source.
    pub(crate) fn with(&self, span: Span) -> Place {
        Place::new(&self.source, span)
    }

    pub(crate) fn file_and_line(&self) -> String {
        format!("{}:{}", self.source.name, self.start().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let source = Source::new("", "a.\né b\n");
        let places = [0, 2, 3, 6, 8, 99].map(|offset| source.line_and_column(offset));
        assert_eq!(places, [(1, 1), (1, 3), (2, 1), (2, 3), (3, 1), (3, 1)]);
    }
}
