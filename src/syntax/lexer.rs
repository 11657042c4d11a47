//! The first stage of reading: cutting text into tokens.
//!
//! The lexer only finds where each token ends, and never fails. What a number or a quoted
//! text means, and whether it is well formed, is for the next stage to say.

use logos::Logos;

use super::characters::*;
use super::{numbers, quoting};
use crate::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\r\x0B\x0C]+")]
pub enum Kind {
    /// An atom without quotes.
    #[regex("[a-z][a-zA-Z0-9_]*", |lexer| extend(lexer, is_alphanumeric))]
    #[regex(r"[-+*/\\^<>=~:.?@#&$]", symbols)]
    #[regex("[!;]")]
    #[regex(r"[^\x00-\x7F]", beyond_ascii)]
    Name,
    #[regex("[A-Z_][a-zA-Z0-9_]*", |lexer| extend(lexer, is_alphanumeric))]
    Variable,
    #[regex("[0-9]", number)]
    Number,
    #[regex(r#"['"`]"#, quoted)]
    Quoted,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token(",")]
    Comma,
    #[token("|")]
    Bar,
    #[token("%", |lexer| extend(lexer, |c| c != '\n'))]
    #[token("/*", block_comment)]
    Comment,
    /// The full stop that ends a clause.
    End,
    /// A space outside ASCII.
    Layout,
    UnclosedQuote,
    UnclosedComment,
    Illegal,
}

type Lexer<'text> = logos::Lexer<'text, Kind>;

fn extend(lexer: &mut Lexer, test: impl Fn(char) -> bool) {
    lexer.bump(run_length(lexer.remainder(), test));
}

fn symbols(lexer: &mut Lexer) -> Kind {
    extend(lexer, is_symbol_char);
    let ends_clause = |next: char| next.is_whitespace() || next == '%';
    if lexer.slice() == "." && lexer.remainder().chars().next().is_none_or(ends_clause) {
        Kind::End
    } else {
        Kind::Name
    }
}

fn beyond_ascii(lexer: &mut Lexer) -> Kind {
    match lexer.slice().chars().next().unwrap_or_default() {
        first if starts_variable(first) || starts_atom(first) => {
            extend(lexer, is_alphanumeric);
            if starts_atom(first) { Kind::Name } else { Kind::Variable }
        }
        first if is_symbol_char(first) => symbols(lexer),
        first if is_solo(first) => Kind::Name,
        first if first.is_whitespace() || first == '\u{feff}' => Kind::Layout,
        _ => Kind::Illegal,
    }
}

/// The text from the start of the current token on.
fn onwards<'text>(lexer: &Lexer<'text>) -> &'text str {
    &lexer.source()[lexer.span().start..]
}

fn number(lexer: &mut Lexer) {
    lexer.bump(numbers::scan(onwards(lexer)).0 - 1);
}

fn quoted(lexer: &mut Lexer) -> Kind {
    let length = quoting::quoted_length(onwards(lexer));
    lexer.bump(length.map_or(lexer.remainder().len(), |length| length - 1));
    if length.is_some() { Kind::Quoted } else { Kind::UnclosedQuote }
}

fn block_comment(lexer: &mut Lexer) -> Kind {
    let length = block_comment_length(onwards(lexer));
    lexer.bump(length.map_or(lexer.remainder().len(), |length| length - 2));
    if length.is_some() { Kind::Comment } else { Kind::UnclosedComment }
}

/// The length of the `/* ... */` that starts `text`, if it is closed. Such comments nest.
pub fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    for (offset, pair) in text.as_bytes()[2..].windows(2).enumerate() {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth == 1 => return Some(offset + 4),
            b"*/" => depth -= 1,
            _ => {}
        }
    }
    None
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The tokens of `text` from `offset` on, comments included.
pub fn tokens(text: &str, offset: usize) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text);
    lexer.bump(offset);
    if offset == 0 && text.starts_with("#!") {
        extend(&mut lexer, |c| c != '\n');
    }
    lexer.spanned().filter(|(kind, _)| *kind != Ok(Kind::Layout)).map(|(kind, range)| Token {
        kind: kind.unwrap_or(Kind::Illegal),
        span: Span::new(range.start, range.end),
    })
}
