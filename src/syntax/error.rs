//! Syntax errors, as facts about the text, and the error terms that stand for them.

use std::sync::Arc;

use crate::source::{Place, Source, Span};
use crate::term::{Error, Part};

/// Text that is no term.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Problem,
    /// The clause that it is in, from the first token through the full stop, if there is one.
    pub clause: Span,
    /// A quote before the error that runs over a line end, and so may be the real cause.
    pub stray_quote: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    UnclosedQuote(char),
    UnclosedComment,
    /// The bracket is still open at `stop`.
    UnclosedBracket {
        stop: Span,
        after_operand: bool,
    },
    UnopenedBracket,
    IllegalCharacter,
    IllegalNumber,
    HugeFloat,
    UnknownEscape(char),
    UnicodeEscape,
    CharacterCode,
    Dot,
    Dict,
    /// A term follows the token at `previous` with no operator in between.
    MissingOperator {
        previous: Span,
    },
    /// Nothing follows this operator.
    MissingOperand,
    /// This punctuation stands where a term should start.
    MissingTerm,
    AfterListTail,
    /// This term's priority is too high for an operand of `operator`.
    Clash {
        operator: Span,
    },
    NoFullStop,
}

impl Problem {
    pub fn at(self, span: Span) -> SyntaxError {
        SyntaxError { span, problem: self, clause: span, stray_quote: None }
    }
}

impl SyntaxError {
    /// The same error, in a text that has `distance` more bytes at its start.
    pub fn shifted(mut self, distance: usize) -> SyntaxError {
        let other = match &mut self.problem {
            Problem::UnclosedBracket { stop: span, .. }
            | Problem::MissingOperator { previous: span }
            | Problem::Clash { operator: span } => Some(span),
            _ => None,
        };
        let optional = self.stray_quote.as_mut().into_iter().chain(other);
        for span in [&mut self.span, &mut self.clause].into_iter().chain(optional) {
            *span = Span::new(span.start as usize + distance, span.end as usize + distance);
        }
        self
    }

    /// The argument of `syntax_error/1`.
    fn cause(&self, text: &str) -> Part {
        let about = |name, c: char| Part::Compound(name, vec![Part::Atom(c.to_string())]);
        let found = |span: Span| text.get(span.range()).unwrap_or("");
        Part::from(match self.problem {
            Problem::UnclosedQuote(quote) => return about("end_of_file_in_quoted", quote),
            Problem::UnknownEscape(letter) => return about("undefined_char_escape", letter),
            Problem::UnclosedComment => "end_of_file_in_block_comment",
            Problem::UnclosedBracket { after_operand: false, .. } => "end_of_clause",
            Problem::UnclosedBracket { stop, .. } if matches!(found(stop), "." | "") => {
                "operator_expected"
            }
            Problem::UnclosedBracket { .. } | Problem::UnopenedBracket => "cannot_start_term",
            Problem::IllegalCharacter => "illegal_character",
            Problem::IllegalNumber => "illegal_number",
            Problem::HugeFloat => "float_overflow",
            Problem::UnicodeEscape => "Illegal \\u or \\U sequence",
            Problem::CharacterCode => "Illegal character code",
            Problem::Dot | Problem::Dict => "dicts_not_supported",
            Problem::MissingOperator { .. } => "operator_expected",
            Problem::MissingOperand => "operator_balance",
            Problem::MissingTerm => match found(self.span) {
                "," | "|" => "quoted_punctuation",
                "." => "end_of_clause",
                "" => "end_of_file",
                _ => "cannot_start_term",
            },
            Problem::AfterListTail => "list_rest",
            Problem::Clash { .. } => "operator_clash",
            Problem::NoFullStop => "end_of_file",
        })
    }

    /// What is wrong, in a sentence. It is part of the error term.
    pub fn sentence(&self, text: &str) -> String {
        let found = excerpt(text, self.span);
        match self.problem {
            Problem::UnclosedQuote(quote) => format!("this {quote} is never closed"),
            Problem::UnclosedComment => "this comment is never closed".into(),
            Problem::UnclosedBracket { .. } => format!("this `{found}` is never closed"),
            Problem::UnopenedBracket => format!("this `{found}` has no opening bracket"),
            Problem::IllegalCharacter => {
                format!("the character `{}` can only stand in quotes", found.escape_default())
            }
            Problem::IllegalNumber => format!("`{found}` is not a well-formed number"),
            Problem::HugeFloat => format!("`{found}` is too large for a float"),
            Problem::UnknownEscape(_) => format!("`{found}` is not an escape sequence"),
            Problem::UnicodeEscape => "`\\u` needs four hexadecimal digits, and `\\U` eight".into(),
            Problem::CharacterCode => format!("no character has the code `{found}`"),
            Problem::Dot => {
                "this full stop has no space after it, and Hornbook has no dicts".into()
            }
            Problem::Dict => format!("`{found}` starts a dict, and Hornbook has no dicts"),
            Problem::MissingOperator { previous } => {
                let previous = excerpt(text, previous);
                format!("an operator or a comma is missing between `{previous}` and `{found}`")
            }
            Problem::MissingOperand => format!("a term is missing after `{found}`"),
            Problem::MissingTerm if found.is_empty() => {
                "the text ends where a term should be".into()
            }
            Problem::MissingTerm => format!("a term is missing before this `{found}`"),
            Problem::AfterListTail => "only one term can follow the `|` in a list".into(),
            Problem::Clash { operator } => {
                format!("`{found}` needs brackets to stand beside `{}`", excerpt(text, operator))
            }
            Problem::NoFullStop => "the last clause has no full stop".into(),
        }
    }

    /// The error to raise in a running program.
    pub fn into_error(self, source: &Arc<Source>) -> Error {
        Error::syntax(self.cause(&source.text))
            .because(self.sentence(&source.text))
            .at(Place::new(source, self.span))
    }
}

/// The text at `span`, cut short enough for a sentence.
fn excerpt(text: &str, span: Span) -> String {
    let whole = text.get(span.range()).unwrap_or("");
    let shown: String = whole.chars().take(30).take_while(|&c| c != '\n').collect();
    if shown.len() < whole.len() { shown + "..." } else { shown }
}
