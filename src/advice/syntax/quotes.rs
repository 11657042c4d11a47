//! Advice on quotes and comments that are not closed, and on what stands inside quotes.

use super::Scene;
use crate::advice::Advice;
use crate::advice::edits::{fix, line_at, rest_from};
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::{Place, Span};
use crate::syntax::{Highlight, Problem, SyntaxError, words};

/// The message for an error that is just what a quote that runs over a line end would cause.
pub(super) fn as_cause(error: &SyntaxError, scene: &Scene) -> Option<Diagnostic> {
    let (at, quote) = (scene.at, error.stray_quote?);
    let is_cause = match error.problem {
        Problem::UnclosedQuote(_) => {
            line_at(at, quote.start).text().trim_end().ends_with(['.', ','])
        }
        Problem::MissingOperator { previous } => {
            previous.end == at.span.start && scene.text(previous).contains('\n')
        }
        _ => false,
    };
    let mark = Some(scene.text(quote)).filter(|_| is_cause)?;
    let message = format!("Syntax error: this {mark} is not closed on its line");
    let error = Diagnostic::error("syntax_error", message)
        .at(at.with(quote), "opened here")
        .at(at.clone(), "so the quotes up to here are paired wrongly");
    let help = format!("Add the closing quote. For a {mark} inside quotes, write it twice.");
    Some(Advice::saying(help).offering(close(scene, quote)).onto(error))
}

/// Makes the quotes pair up on the line where `quote` is left open.
pub(super) fn close(scene: &Scene, quote: Span) -> Option<Fix> {
    let (at, mark) = (scene.at, scene.text(quote));
    let line = line_at(at, quote.start);
    let position = scene.clause.iter().position(|word| word.span.start == quote.start)?;
    let (open, before) = scene.clause[..=position].split_last()?;
    let on_line = &before[before.partition_point(|word| word.span.start < line.span.start)..];
    // In 'it's', the apostrophe ends a quoted text, and a word follows at once.
    let cut_short = on_line.windows(2).find(|pair| {
        pair[0].text.starts_with(mark)
            && pair[0].touches(&pair[1])
            && pair[1].text.starts_with(char::is_alphabetic)
    });
    if let Some(pair) = cut_short {
        return fix("Write the apostrophe twice", at, [(pair[0].span.after(), mark)]);
    }
    let rest = scene.text(quote.after().to(line.span));
    let from_quote = |length: usize| Span::new(quote.end as usize, quote.end as usize + length);
    let touching = on_line.last().filter(|word| word.touches(open) && !word.opens());
    let length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
    // In o'neill it is part of a name.
    if let Some(name) = touching.filter(|it| length > 0 && it.text.starts_with(char::is_alphabetic))
    {
        let tail = (from_quote(length), format!("{mark}{}{mark}", &rest[..length]));
        return fix("Put the name in quotes", at, [(name.span.before(), mark.to_owned()), tail]);
    }
    // A quote that ends an argument lacks its opening.
    let argument = on_line.iter().rev().take_while(|word| {
        word.depth > open.depth || (word.depth == open.depth && word.text != ",")
    });
    if let Some(first) =
        argument.last().filter(|_| open.depth > 0 && rest.starts_with([',', ')', ']']))
    {
        return fix("Add the opening quote", at, [(first.span.before(), mark)]);
    }
    let inside = quoted_part(rest, open.depth);
    // The text may have been ended with the other kind of quote.
    let kept = inside.strip_suffix(['\'', '"']).unwrap_or(inside);
    let span = from_quote(kept.len()).after().to(from_quote(inside.len()));
    fix("Add the closing quote", at, [(span, mark)])
}

/// The start of `rest` that belongs in quotes: up to a list of values, as in `format/2`, or the
/// bracket that closes around it, or else the punctuation that ends the line.
fn quoted_part(rest: &str, depth: usize) -> &str {
    let mut open = 0;
    let closer = rest.find(|c| {
        open += i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
        open < 0 && depth > 0
    });
    let line = rest.trim_end();
    let list = rest[..closer.unwrap_or(rest.len())].find(", [").filter(|_| depth > 0);
    list.or(closer)
        .map_or_else(|| line.strip_suffix(['.', ',']).unwrap_or(line), |end| &rest[..end])
}

pub(super) fn put_around(near: &Place, name: Span) -> Option<Fix> {
    fix("Put the name in quotes", near, [(name.before(), "'"), (name.after(), "'")])
}

/// For an escape sequence that is none. In a Windows path, no backslash is meant as one.
pub(super) fn double_backslashes(scene: &Scene) -> Option<Fix> {
    let quoted = scene.halves().1.first().filter(|word| word.kind == Highlight::Quoted)?;
    let is_path = quoted.text.get(2..4) == Some(":\\");
    let is_single = |&at: &usize| {
        !quoted.text[..at].ends_with('\\') && !quoted.text[at + 1..].starts_with('\\')
    };
    let start = quoted.span.start as usize;
    let wrong = quoted
        .text
        .match_indices('\\')
        .map(|(at, _)| at)
        .filter(|at| start + at == scene.at.span.start as usize || (is_path && is_single(at)));
    fix("Write `\\\\`", scene.at, wrong.map(|at| (Span::new(start + at, start + at), "\\")))
}

/// For a `/*` with no end. The comment probably ends before the next line that starts a clause.
pub(super) fn for_comment(opening: &Place) -> Advice {
    let rest = rest_from(opening, opening.span.end);
    let mut end = rest.span.start as usize;
    for (number, line) in rest.text().split_inclusive('\n').enumerate() {
        if number > 0 && starts_clause(&rest.with(Span::new(end, end + line.len()))) {
            break;
        }
        end += line.len();
    }
    let end = opening.source.text[..end].trim_end().len();
    let help = match rest.text().contains("/*") {
        true => "Comments nest, so each `/*` needs its own `*/`.",
        false => "End it with `*/`.",
    };
    Advice::saying(help).offering(fix("Add the `*/`", opening, [(Span::new(end, end), " */")]))
}

fn starts_clause(line: &Place) -> bool {
    let mut tokens = words(line);
    let Some(first) = tokens.next().filter(|it| it.span.start == line.span.start) else {
        return false;
    };
    let is_bare_head = first.kind == Highlight::Atom
        && tokens.next().is_some_and(|next| next.is_neck() || next.text == ".");
    first.kind == Highlight::Functor || first.is_neck() || is_bare_head
}
