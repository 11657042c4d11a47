//! Classifying the tokens of a line, so that the prompt can colour it as it is typed.

use super::characters::is_symbol_char;
use super::lexer::{Kind, tokens};
use crate::source::Span;

/// What kind of token something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Highlight {
    Atom,
    /// A name that arguments follow.
    Functor,
    /// A name made of symbols, such as `:-`, and also `!` and `;`.
    Symbol,
    Variable,
    Number,
    /// Text between any kind of quotes, closed or not.
    Quoted,
    Comment,
    Bracket,
    /// A comma, a bar or a full stop.
    Punctuation,
    Illegal,
}

/// The kind and the place of each token in `text`, which may be unfinished or wrong.
pub fn highlight(text: &str) -> impl Iterator<Item = (Highlight, Span)> {
    tokens(text, 0).map(|token| {
        let is_symbol = |c| is_symbol_char(c) || c == '!' || c == ';';
        let highlight = match token.kind {
            Kind::Name if text[token.span.range()].starts_with(is_symbol) => Highlight::Symbol,
            Kind::Name if text[token.span.end as usize..].starts_with('(') => Highlight::Functor,
            Kind::Name => Highlight::Atom,
            Kind::Variable => Highlight::Variable,
            Kind::Number => Highlight::Number,
            Kind::Quoted | Kind::UnclosedQuote => Highlight::Quoted,
            Kind::Comment | Kind::UnclosedComment => Highlight::Comment,
            Kind::Open | Kind::Close => Highlight::Bracket,
            Kind::Comma | Kind::Bar | Kind::End => Highlight::Punctuation,
            Kind::Layout | Kind::Illegal => Highlight::Illegal,
        };
        (highlight, token.span)
    })
}
