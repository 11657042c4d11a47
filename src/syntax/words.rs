//! A piece of source as a list of tokens, for pointing at its parts even if it cannot be read.

use super::highlight::{Highlight, highlight};
use crate::source::{Place, Span};

/// A token that is no comment.
#[derive(Clone, Copy)]
pub struct Word<'text> {
    pub kind: Highlight,
    pub text: &'text str,
    /// In the whole source.
    pub span: Span,
    /// How many brackets are open around it. A bracket is outside its own pair.
    pub depth: usize,
}

impl Word<'_> {
    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    /// Whether it stands between a rule's head and its body, or starts a directive.
    pub fn is_neck(&self) -> bool {
        matches!(self.text, ":-" | "-->" | "?-")
    }

    /// Whether `next` follows with nothing in between.
    pub fn touches(&self, next: &Word) -> bool {
        self.span.end == next.span.start
    }
}

pub fn words(place: &Place) -> impl Iterator<Item = Word<'_>> {
    let (text, start, mut open) = (place.text(), place.span.start, 0_usize);
    highlight(text).filter(|&(kind, _)| kind != Highlight::Comment).map(move |(kind, own)| {
        let span = Span { start: start + own.start, end: start + own.end };
        let word = Word { kind, text: &text[own.range()], span, depth: 0 };
        let depth = open.saturating_sub(word.closes().into());
        open = depth + usize::from(word.opens());
        Word { depth, ..word }
    })
}
