//! Works out which syntax error it is, when the grammar meets what it did not expect.

use super::error::{Problem, SyntaxError};
use super::lexer::{Kind, Token};
use super::roles::Role;
use crate::source::Span;

fn first_bytes(span: Span, length: u32) -> Span {
    Span { start: span.start, end: span.start + length }
}

/// The error for a quote or a comment that has swallowed the rest of the text.
pub fn end_of_text(text: &str, tokens: &[Token]) -> Option<SyntaxError> {
    let last = tokens[tokens.len().checked_sub(2)?];
    match last.kind {
        Kind::UnclosedComment => Some(Problem::UnclosedComment.at(first_bytes(last.span, 2))),
        Kind::UnclosedQuote => {
            let quote = text.as_bytes()[last.span.start as usize].into();
            Some(Problem::UnclosedQuote(quote).at(first_bytes(last.span, 1)))
        }
        _ => None,
    }
}

/// Completes an error from the tokens of its clause.
pub fn among(error: SyntaxError, text: &str, tokens: &[Token]) -> SyntaxError {
    let may_be_caused = !matches!(error.problem, Problem::UnclosedComment | Problem::NoFullStop);
    let stray_quote = tokens
        .iter()
        .take_while(|token| may_be_caused && token.span.start <= error.span.start)
        .find(|token| token.kind == Kind::Quoted && text[token.span.range()].contains('\n'))
        .map(|token| first_bytes(token.span, 1));
    SyntaxError { clause: tokens[0].span.to(tokens[tokens.len() - 1].span), stray_quote, ..error }
}

/// The error for the last of `roles`, which the grammar did not expect.
pub fn token(text: &str, roles: &[(Role, Span)]) -> SyntaxError {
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
        (Role::End, _) if &text[previous.range()] == "," => Problem::MissingOperand.at(previous),
        _ => Problem::MissingTerm.at(span),
    }
}
