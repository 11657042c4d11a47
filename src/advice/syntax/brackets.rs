//! Works out where a bracket that was never closed should have been.

use super::Scene;
use crate::advice::edits::{fix, indentation, write};
use crate::diagnostic::Fix;
use crate::source::{Place, Span};
use crate::syntax::{Highlight, Word};

/// For the bracket that the error is at, which is still open at `stop`.
pub(super) fn close(scene: &Scene, stop: Span) -> Option<Fix> {
    let (at, (before, after)) = (scene.at, scene.halves());
    let (open, rest) = after.split_first()?;
    let closer = match open.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    if !scene.has_open_bracket() && scene.text(stop) != "." {
        return write(at, stop, closer);
    }
    let inside = &rest[..rest.partition_point(|word| word.span.end <= stop.start)];
    let holds_goals = open.text != "["
        && !before.last().is_some_and(|name| name.kind == Highlight::Functor && name.touches(open));
    let margin = indentation(at, open.span.start);
    let starts_line = |pair: &[Word]| {
        let gap = scene.text(pair[0].span.after().to(pair[1].span.before()));
        gap.rsplit_once('\n').is_some_and(|(_, indent)| indent.len() <= margin)
    };
    // Arguments do not go on past a neck, or on a line that is indented no further than their own.
    let ends_arguments = |position: usize| {
        let word = &inside[position];
        word.depth == open.depth + 1
            && match word.text {
                ":-" | "-->" => true,
                _ if holds_goals => false,
                "->" | ";" => true,
                "," => inside.get(position..position + 2).is_some_and(starts_line),
                _ => false,
            }
    };
    let end = (0..inside.len()).find(|&position| ends_arguments(position)).unwrap_or(inside.len());
    let last = inside[..end].last().unwrap_or(open);
    let span = if last.text == "," { last.span } else { last.span.after() };
    fix(format!("Add the `{closer}`"), at, [(span, closer)])
}

/// For a list that must end after the token at `last`.
pub(super) fn close_list(near: &Place, last: Span) -> Option<Fix> {
    fix("Add the `]`", near, [(last.after(), "]")])
}
