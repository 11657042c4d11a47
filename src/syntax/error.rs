//! Syntax errors: working out what the writer of the text most likely got wrong, and saying so.

use std::rc::Rc;

use super::habits::{dot_advice, foreign_habit, operator_advice};
use super::lexer::{Kind, Token, tokens};
use super::roles::Role;
use crate::diagnostic::{ANOTHER_ENCODING, Diagnostic};
use crate::source::{Place, Source, Span};
use crate::term::{Error, Part};

/// Text that is no term.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    problem: Problem,
    /// A quote before the error that runs over a line end, and so may be the real cause.
    stray_quote: Option<Span>,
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
        SyntaxError { span, problem: self, stray_quote: None }
    }
}

fn first_bytes(span: Span, length: u32) -> Span {
    Span { start: span.start, end: span.start + length }
}

impl SyntaxError {
    /// The error for a quote or a comment that has swallowed the rest of the text.
    pub(super) fn unclosed(text: &str, tokens: &[Token]) -> Option<SyntaxError> {
        let last = tokens[tokens.len().checked_sub(2)?];
        match last.kind {
            Kind::UnclosedComment => Some(Problem::UnclosedComment.at(first_bytes(last.span, 2))),
            Kind::UnclosedQuote => {
                let quote = text.as_bytes()[last.span.start as usize].into();
                let error = Problem::UnclosedQuote(quote).at(first_bytes(last.span, 1));
                Some(error.or_stray_quote(text, tokens))
            }
            _ => None,
        }
    }

    pub(super) fn or_stray_quote(mut self, text: &str, tokens: &[Token]) -> SyntaxError {
        self.stray_quote = tokens
            .iter()
            .take_while(|token| token.span.start <= self.span.start)
            .find(|token| token.kind == Kind::Quoted && text[token.span.range()].contains('\n'))
            .map(|token| first_bytes(token.span, 1));
        self
    }

    /// The error for the last of `roles`, which the grammar did not expect.
    pub(super) fn unexpected(text: &str, roles: &[(Role, Span)]) -> SyntaxError {
        let Some((&(role, span), before)) = roles.split_last() else {
            return Problem::MissingTerm.at(Span::default());
        };
        let Some(&(previous_role, previous)) = before.last() else {
            return Problem::MissingTerm.at(span);
        };
        let mut open = Vec::new();
        for &(role, span) in before {
            match role {
                Role::Open(_) | Role::Functor(_) => open.push(Span { start: span.end - 1, ..span }),
                Role::Close(_) => drop(open.pop()),
                _ => {}
            }
        }
        let after_operand = previous_role.ends_operand();
        match (role, open.last()) {
            (Role::Close(_), None) => Problem::UnopenedBracket.at(span),
            (Role::End, Some(&bracket)) => {
                Problem::UnclosedBracket { stop: span, after_operand }.at(bracket)
            }
            (Role::Close(_), Some(&bracket)) if after_operand => {
                Problem::UnclosedBracket { stop: span, after_operand }.at(bracket)
            }
            (Role::Comma(_) | Role::Bar(_), _) if after_operand => Problem::AfterListTail.at(span),
            _ if after_operand => Problem::MissingOperator { previous }.at(span),
            _ if matches!(previous_role, Role::Infix(_) | Role::Prefix(_)) => {
                Problem::MissingOperand.at(previous)
            }
            (Role::End, _) if &text[previous.range()] == "," => {
                Problem::MissingOperand.at(previous)
            }
            _ => Problem::MissingTerm.at(span),
        }
    }

    /// The same error, in a text that has `distance` more bytes at its start.
    pub fn shifted(mut self, distance: usize) -> SyntaxError {
        let other = match &mut self.problem {
            Problem::UnclosedBracket { stop: span, .. }
            | Problem::MissingOperator { previous: span }
            | Problem::Clash { operator: span } => Some(span),
            _ => None,
        };
        for span in [Some(&mut self.span), self.stray_quote.as_mut(), other].into_iter().flatten() {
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

    /// What is wrong, in a sentence.
    fn sentence(&self, text: &str) -> String {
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

    /// The likeliest cure.
    fn advice(&self, text: &str) -> Option<String> {
        let found = excerpt(text, self.span);
        if let Some(advice) = foreign_habit(text, self.span) {
            return Some(advice);
        }
        Some(match self.problem {
            Problem::UnclosedQuote('\'') => {
                "Add the closing quote. Inside quotes, write an apostrophe twice: 'it''s'.".into()
            }
            Problem::UnclosedComment if text.get(self.span.end as usize..)?.contains("/*") => {
                "Comments nest, so each `/*` needs its own `*/`.".into()
            }
            Problem::UnclosedComment => "End it with `*/`.".into(),
            Problem::UnknownEscape(_) => "For a backslash itself, write `\\\\`.".into(),
            Problem::Dot => return dot_advice(text, self.span),
            Problem::MissingOperand if found == "," => {
                "Take the comma away if the clause ends here.".into()
            }
            Problem::Clash { operator } if text.get(operator.range()) == Some(":-") => {
                let operand = text.get(self.span.range())?;
                match tokens(operand, 0)
                    .map(|token| &operand[token.span.range()])
                    .find(|word| matches!(*word, "=>" | ":-"))?
                {
                    "=>" => "For `at least`, Prolog writes `>=`.".into(),
                    _ => {
                        "Two rules have run together. Is there a comma where a full stop was meant?"
                            .into()
                    }
                }
            }
            Problem::MissingOperator { previous } => {
                let gap = text.get(previous.end as usize..self.span.start as usize)?;
                return operator_advice(&excerpt(text, previous), gap, &found);
            }
            _ => return None,
        })
    }

    /// The error to raise in a running program.
    pub fn into_error(self, source: &Rc<Source>) -> Error {
        Error::syntax(self.cause(&source.text))
            .because(self.sentence(&source.text))
            .at(Place::new(source, self.span))
    }

    /// Whether the error is just what a quote that runs over a line end would cause.
    fn comes_from_stray_quote(&self, text: &str) -> bool {
        let Some(line) =
            self.stray_quote.and_then(|quote| text[quote.start as usize..].lines().next())
        else {
            return false;
        };
        match self.problem {
            Problem::UnclosedQuote(_) => line.trim_end().ends_with(['.', ',']),
            Problem::MissingOperator { previous } => {
                previous.end == self.span.start && text[previous.range()].contains('\n')
            }
            _ => false,
        }
    }

    /// The message to show for a file or a query.
    pub fn diagnostic(&self, source: &Rc<Source>) -> Diagnostic {
        let place = |span| Place::new(source, span);
        if let Some(quote) = self.stray_quote.filter(|_| self.comes_from_stray_quote(&source.text))
        {
            let mark = &source.text[quote.range()];
            let message = format!("Syntax error: this {mark} is not closed on its line");
            return Diagnostic::error("syntax_error", message)
                .at(place(quote), "opened here")
                .at(place(self.span), "so the quotes up to here are paired wrongly")
                .with_help(format!(
                    "Add the closing quote. For a {mark} inside quotes, write it twice."
                ));
        }
        let message = format!("Syntax error: {}", self.sentence(&source.text));
        let diagnostic = Diagnostic::error("syntax_error", message);
        let mut diagnostic = match self.problem {
            Problem::UnclosedBracket { stop, .. } => diagnostic
                .at(place(self.span), "opened here")
                .at((stop.start < stop.end).then(|| place(stop)), "still open here"),
            Problem::UnclosedQuote(_) | Problem::UnclosedComment => {
                diagnostic.at(place(self.span), "opened here")
            }
            Problem::MissingOperator { previous }
                if source.text[previous.to(self.span).range()].contains('\n') =>
            {
                diagnostic.at(place(previous), "after this").at(place(self.span), "before this")
            }
            _ => diagnostic.at(place(self.span), "here"),
        };
        diagnostic.help = self.advice(&source.text);
        if let Some(quote) = self.stray_quote {
            diagnostic = diagnostic
                .at(place(quote), "this quote is still open at the end of its line")
                .with_help("A closing quote may be missing.");
        }
        // A misread letter ends its word, so the error is at it or just beside it.
        let beside = self.span.start.saturating_sub(1) as usize..=self.span.end as usize;
        if let Some(guess) = source.guess
            && beside.filter_map(|at| source.text.as_bytes().get(at)).any(|it| !it.is_ascii())
        {
            diagnostic = diagnostic.with_help(format!(
                "The file is not Unicode, and this may be a letter that was misread as {}. \
                 {ANOTHER_ENCODING}",
                guess.name()
            ));
        }
        diagnostic
    }
}

/// The text at `span`, cut short enough for a sentence.
fn excerpt(text: &str, span: Span) -> String {
    let whole = text.get(span.range()).unwrap_or("");
    let shown: String = whole.chars().take(30).take_while(|&c| c != '\n').collect();
    if shown.len() < whole.len() { shown + "..." } else { shown }
}
