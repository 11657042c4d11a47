//! Edits for text that does not load, or that loads as other clauses than were meant.

use super::edit::Edit;
use super::outline::{Outline, tokens};
use crate::advice::Fault;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Span;

/// What is most often left out or mistyped, commonest first.
const MARKS: [&str; 11] = [",", ".", ")", "]", "(", "[", "|", ":-", "'", "}", "\""];

/// How many tokens on each side of an error are tried.
const NEARBY: usize = 40;

/// The fixes that messages come with.
pub fn offered(messages: &[Diagnostic]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for message in messages {
        let Some(label) = message.labels.first() else { continue };
        for (rank, fix) in message.fixes.iter().enumerate() {
            let splices =
                fix.edits.iter().map(|(place, text)| (place.span, text.clone())).collect();
            let fault = Fault::Reported(message.message.clone());
            // Declaring an unknown predicate dynamic only turns its error into failure.
            let cost = if message.code == "undefined" && rank + 1 == message.fixes.len() {
                6
            } else {
                2 + rank
            };
            let is_own = fix.edits.iter().all(|(place, _)| place.source == label.place.source);
            edits.extend(
                Edit::new(fault, cost as f32, label.place.span, splices).filter(|_| is_own),
            );
        }
    }
    edits
}

/// One mark more, fewer or other, near the first error.
pub fn near_error(outline: &Outline, messages: &[Diagnostic]) -> Vec<Edit> {
    let mut errors = messages.iter().filter(|it| it.severity == Severity::Error);
    let Some(error) = errors.find_map(|it| it.labels.first()) else { return Vec::new() };
    let (offset, stretches) = (error.place.span.start, &outline.stretches);
    let own = stretches.partition_point(|it| it.end <= offset);
    let around = &stretches[own.saturating_sub(1)..stretches.len().min(own + 1)];
    let all: Vec<_> = around.iter().flat_map(|&it| tokens(&outline.text, it)).collect();
    let middle = all.partition_point(|it| it.1.start < offset);
    let mut edits = Vec::new();
    for (at, &(token, span)) in all.iter().enumerate().filter(|it| it.0.abs_diff(middle) <= NEARBY)
    {
        let mut offer = |cost: f32, place: Span, new: &str| {
            let cost = cost + at.abs_diff(middle) as f32 / 20.0;
            edits.extend(Edit::new(Fault::Punctuation, cost, span, vec![(place, new.to_owned())]));
        };
        let is_mark =
            !token.starts_with(|first: char| first.is_alphanumeric() || "_'\"".contains(first));
        for (rank, mark) in MARKS.into_iter().enumerate() {
            offer(5.0 + rank as f32 / 10.0, span.after(), mark);
            if is_mark {
                offer(6.0 + rank as f32 / 10.0, span, mark);
            }
        }
        offer(if is_mark { 5.0 } else { 9.0 }, span, "");
    }
    edits
}

/// A comma or a full stop at the end of a line, where the next line's margin suggests the other.
pub fn at_line_ends(outline: &Outline) -> Vec<Edit> {
    let all = tokens(&outline.text, Span::new(0, outline.text.len()));
    let edit = |pair: &[(&str, Span)]| {
        let (mark, span) = pair[0];
        let (_, margin) = outline.at(span.after().to(pair[1].1.before())).rsplit_once('\n')?;
        let new = match mark {
            "," if margin.is_empty() => ".",
            "." if !margin.is_empty() => ",",
            _ => return None,
        };
        Edit::new(Fault::Punctuation, 3.0, span, vec![(span, new.into())])
    };
    all.windows(2).filter_map(edit).take(100).collect()
}
