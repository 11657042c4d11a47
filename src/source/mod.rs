//! Program text: decoding it, keeping it, and pointing into it.
//!
//! A clause shares the [`Source`] that it was read from, so a message raised long after
//! loading can still show the line that it is about.

mod decoding;

use std::rc::Rc;

pub use decoding::{composed, decode, decomposed, program_of, text_of};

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

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file, a query or any other text that terms are read from.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// What messages call it: a path as the user gave it, or a word such as `query`.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Rc<Source> {
        Rc::new(Source { name: name.into(), text: text.into() })
    }

    /// The line and column of a byte offset, both from 1. Columns count characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = self.text.get(..offset).unwrap_or(&self.text);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// A span together with the text that it points into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Rc<Source>,
    pub span: Span,
}

impl Place {
    pub fn new(source: &Rc<Source>, span: Span) -> Place {
        Place { source: source.clone(), span }
    }

    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.source.name, self.line_and_column().0)
    }

    pub fn line_and_column(&self) -> (usize, usize) {
        self.source.line_and_column(self.span.start as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        assert_eq!(Source::new("", "a.\né b").line_and_column(6), (2, 3));
    }
}
