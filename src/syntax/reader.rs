//! Reading a clause: finding where it ends, and taking it through the stages.

use lalrpop_util::ParseError;

use super::builder::Builder;
use super::error::{Problem, SyntaxError};
use super::lexer::{Kind, Token, tokens};
use super::prolog::ClauseParser;
use super::roles::{self, NamedVariable};
use super::{Syntax, unexpected};
use crate::source::Span;
use crate::term::{Cell, Heap};

/// A term that was read, and how it was written.
pub struct ReadTerm {
    pub term: Cell,
    pub span: Span,
    /// In order of first appearance, without `_`.
    pub variables: Vec<NamedVariable>,
    /// For each argument of each structure, the index of its cell and its text, sorted by index.
    pub spans: Vec<(usize, Span)>,
}

/// Reads the clause at `offset`, or `None` if only layout and comments are left.
/// `offset` moves past the clause's full stop, also after an error.
pub fn read_term(
    heap: &mut Heap,
    syntax: &Syntax,
    text: &str,
    offset: &mut usize,
) -> Result<Option<ReadTerm>, SyntaxError> {
    let (tokens, finished) = clause_tokens(text, offset);
    if !finished && tokens.len() == 1 {
        return Ok(None);
    }
    let read = parse(heap, syntax, text, &tokens)?;
    if finished {
        Ok(Some(read))
    } else {
        Err(unexpected::among(Problem::NoFullStop.at(tokens[tokens.len() - 2].span), text, &tokens))
    }
}

/// Reads the first term of `text`, which needs no full stop.
pub fn read_whole(heap: &mut Heap, syntax: &Syntax, text: &str) -> Result<ReadTerm, SyntaxError> {
    parse(heap, syntax, text, &clause_tokens(text, &mut 0).0)
}

/// The tokens up to an end, and whether that end was in the text or had to be made up.
fn clause_tokens(text: &str, offset: &mut usize) -> (Vec<Token>, bool) {
    let mut clause: Vec<Token> = Vec::with_capacity(32);
    for token in tokens(text, *offset).filter(|token| token.kind != Kind::Comment) {
        clause.push(token);
        if token.kind == Kind::End {
            *offset = token.span.end as usize;
            return (clause, true);
        }
    }
    *offset = text.len();
    let end = clause.last().map_or(text.len(), |last| last.span.end as usize);
    clause.push(Token { kind: Kind::End, span: Span::new(end, end) });
    (clause, false)
}

fn parse(
    heap: &mut Heap,
    syntax: &Syntax,
    text: &str,
    tokens: &[Token],
) -> Result<ReadTerm, SyntaxError> {
    if let Some(error) = unexpected::end_of_text(text, tokens) {
        return Err(unexpected::among(error, text, tokens));
    }
    let top = heap.top();
    run_stages(heap, syntax, text, tokens).map_err(|error| {
        heap.truncate(top);
        unexpected::among(error, text, tokens)
    })
}

fn run_stages(
    heap: &mut Heap,
    syntax: &Syntax,
    text: &str,
    tokens: &[Token],
) -> Result<ReadTerm, SyntaxError> {
    let (roles, variables) = roles::assign(heap, syntax, text, tokens)?;
    let mut builder = Builder::new(heap);
    let input = roles.iter().map(|&(role, span)| (span.start, role, span.end));
    match ClauseParser::new().parse(&mut builder, input) {
        Ok(whole) => {
            Ok(ReadTerm { term: whole.term, span: whole.span, variables, spans: builder.spans })
        }
        Err(ParseError::User { error }) => Err(error),
        Err(ParseError::UnrecognizedToken { token: (start, ..), .. }) => {
            let through = roles.partition_point(|(_, span)| span.start <= start);
            Err(unexpected::token(text, &roles[..through]))
        }
        Err(_) => Err(unexpected::token(text, &roles)),
    }
}

/// Looks for the end of a clause in text that arrives line by line.
#[derive(Default)]
pub struct ClauseScanner {
    /// Where the last token starts. More text may lengthen it, but changes none before it.
    settled: usize,
}

impl ClauseScanner {
    /// The offset just past the first full stop. `text` goes on from that of the last call.
    pub fn find_end(&mut self, text: &str) -> Option<usize> {
        let end = tokens(text, self.settled).find(|token| {
            self.settled = token.span.start as usize;
            token.kind == Kind::End
        });
        end.map(|token| token.span.end as usize)
    }
}

/// Whether `text` holds only layout and finished comments.
pub fn is_blank(text: &str) -> bool {
    tokens(text, 0).all(|token| token.kind == Kind::Comment)
}
