//! For `--lint` and editors: remembers each clause's text, and finds the clauses that a syntax
//! error has swallowed.

use std::rc::Rc;
use std::sync::Arc;

use crate::source::{Place, Span};
use crate::syntax::{Highlight, Problem, Syntax, SyntaxError, highlight, is_blank};
use crate::term::Atom;

/// How many swallowed clauses are found in one program. Each may cost a reading of all the rest.
const MOST_RECOVERIES: usize = 100;

/// The text of a clause or a directive, readable or not, with what it takes to read it again.
pub struct Passage {
    pub place: Place,
    pub module: Atom,
    pub syntax: Rc<Syntax>,
}

#[derive(Default)]
pub struct Passages {
    /// In the order of loading, with those that an `:- if` leaves out.
    pub all: Vec<Passage>,
    /// Whether a directive has run since the last one, and so may have changed the syntax.
    pub(super) follows_directive: bool,
    recoveries: usize,
}

impl Passages {
    pub(super) fn note(&mut self, place: Place, module: Atom, syntax: &Syntax) {
        let may_differ = std::mem::take(&mut self.follows_directive);
        let same = self.all.last().filter(|last| Arc::ptr_eq(&last.place.source, &place.source));
        let syntax = match same.filter(|_| !may_differ) {
            Some(last) => last.syntax.clone(),
            None => Rc::new(syntax.clone()),
        };
        self.all.push(Passage { place, module, syntax });
    }

    /// Cuts an unreadable text short, before the first line that is surely another clause.
    ///
    /// The reader skips to the next full stop, as SWI-Prolog's does. If the fault is a missing
    /// full stop or an open quote, that belongs to a later clause, whose faults would stay hidden.
    pub(super) fn without_swallowed(&mut self, lost: Place, error: &SyntaxError) -> Place {
        let next = (self.recoveries < MOST_RECOVERIES).then(|| next_clause(&lost, error)).flatten();
        let Some(next) = next else { return lost };
        self.recoveries += 1;
        lost.with(Span::new(lost.span.start as usize, next))
    }
}

fn code(line: &str) -> impl Iterator<Item = (Highlight, &str)> {
    let tokens = highlight(line).filter(|&(kind, _)| kind != Highlight::Comment);
    tokens.map(|(kind, span)| (kind, line[span.range()].trim_end()))
}

fn is_neck(token: &str) -> bool {
    matches!(token, ":-" | "-->" | "?-")
}

fn starts_clause(line: &str) -> bool {
    let mut tokens = code(line);
    match tokens.next() {
        Some((Highlight::Functor, _)) => true,
        Some((Highlight::Atom, _)) => tokens.next().is_some_and(|(_, it)| is_neck(it) || it == "."),
        first => first.is_some_and(|(_, token)| is_neck(token)),
    }
}

/// The offset of the line on which the next clause starts. It goes by the layout, since an open
/// quote makes nonsense of the tokens after it.
fn next_clause(lost: &Place, error: &SyntaxError) -> Option<usize> {
    let (text, start) = (lost.text(), lost.span.start as usize);
    let cause = error.stray_quote.unwrap_or(error.span).start as usize;
    let before = lost.source.text[..start].bytes().rev();
    let margin = before.take_while(|byte| b" \t".contains(byte)).count();
    let (mut end, mut comment_end, mut last, mut is_indented) = (0, 0, "", true);
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        let at = end + indent;
        end += line.len();
        if at < comment_end {
            continue;
        }
        // A comment that is closed on a later line.
        if let Some((Highlight::Comment, span)) = highlight(line).last() {
            let opening = at - indent + span.start as usize;
            let rest = &lost.source.text[start + opening..];
            let whole = highlight(rest).next().map_or("", |(_, span)| &rest[span.range()]);
            comment_end = opening + if is_blank(whole) { whole.len() } else { 0 };
        }
        if at > 0 && indent <= margin && code(line).next().is_some() {
            let has_neck = code(line).skip(1).any(|(_, token)| is_neck(token));
            let is_expected = last.ends_with([',', ';', '-', '>', '(', '[', '|']);
            let is_apart = has_neck
                || last.ends_with('.')
                || error.problem == Problem::UnclosedComment
                || (is_indented && !is_expected);
            if start + at >= cause && is_apart && starts_clause(line) {
                return Some(start + at - indent);
            }
            is_indented = false;
        }
        last = code(line).last().map_or(last, |(_, token)| token);
    }
    None
}
