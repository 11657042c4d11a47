//! Where a line of a program should start, for the page and for editors.

use super::highlight::{Highlight, highlight};

/// The column at which `line` should start, after the text `before` it. A rule's body is one
/// `step` in.
pub fn indentation(before: &str, line: &str, step: usize) -> usize {
    // For each open bracket: where it is, and where the first thing inside it is.
    let (mut open, mut is_in_clause) = (Vec::<(usize, Option<usize>)>::new(), false);
    let mut last = "";
    for (kind, span) in highlight(before).filter(|&(kind, _)| kind != Highlight::Comment) {
        let (start, text) = (span.start as usize, &before[span.range()]);
        open.last_mut().into_iter().for_each(|(_, first)| *first = first.or(Some(start)));
        is_in_clause = (kind, text) != (Highlight::Punctuation, ".");
        last = text;
        match text {
            "(" | "[" | "{" => open.push((start, None)),
            ")" | "]" | "}" => drop(open.pop()),
            _ if !is_in_clause => open.clear(),
            _ => {}
        }
    }
    let column = |at: usize| before[..at].chars().rev().take_while(|&it| it != '\n').count();
    let lines_up =
        [";", "->", "*->", "|", ")", "]", "}"].iter().any(|it| line.trim_start().starts_with(it));
    match open.last() {
        // After a comma, the bracket is one that the editor has closed in advance.
        Some(&(bracket, _)) if lines_up && last != "," => column(bracket),
        Some(&(_, Some(first))) => column(first),
        Some(_) => step * (open.len() + 1),
        None => step * usize::from(is_in_clause),
    }
}

/// Whether some whole lines end inside quotes or a comment, where the layout is the writer's own.
pub fn ends_in_text(text: &str) -> bool {
    highlight(text).last().is_some_and(|(_, span)| span.end as usize == text.len())
        && text.ends_with('\n')
}
