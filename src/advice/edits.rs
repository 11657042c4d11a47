//! The kinds of change that fixes are made of. Each keeps the author's layout and comments.

use crate::diagnostic::Fix;
use crate::source::{Place, Span};
use crate::syntax::{Highlight, Word, highlight, words};

/// A fix that puts texts at spans of the source that `near` is in. With no edits there is none.
pub fn fix<Text: Into<String>>(
    title: impl Into<String>,
    near: &Place,
    edits: impl IntoIterator<Item = (Span, Text)>,
) -> Option<Fix> {
    let edits = Vec::from_iter(edits.into_iter().map(|(at, text)| (near.with(at), text.into())));
    (!edits.is_empty()).then(|| Fix { title: title.into(), edits })
}

/// Puts `new` in place of what is at `span`.
pub fn write(near: &Place, span: Span, new: &str) -> Option<Fix> {
    fix(format!("Write `{}`", new.trim()), near, [(span, new)])
}

/// Puts a full stop at `span`, with the layout that makes it one.
pub fn full_stop(near: &Place, span: Span) -> (Span, String) {
    let text = &near.source.text;
    let joins = text[..span.start as usize].ends_with(crate::syntax::is_symbol_char);
    let runs_on = text[span.end as usize..].starts_with(|next: char| !next.is_whitespace());
    (span, format!("{}.{}", if joins { " " } else { "" }, if runs_on { " " } else { "" }))
}

/// Puts an operator in place of `span`, with a space wherever it would run into its neighbour.
pub fn spaced(near: &Place, span: Span, operator: &str) -> String {
    let text = &near.source.text;
    let gap = |next: Option<char>| if next.is_none_or(char::is_whitespace) { "" } else { " " };
    let before = text[..span.start as usize].chars().next_back();
    format!("{}{operator}{}", gap(before), gap(text[span.end as usize..].chars().next()))
}

/// Gives a goal another principal operator.
pub fn swap_operator(goal: &Place, old: &str, new: &str) -> Option<Fix> {
    let word = words(goal).find(|word| word.text == old && word.depth == 0)?;
    write(goal, word.span, &spaced(goal, word.span, new))
}

/// Whether a token is this name, with or without quotes.
pub fn is_name(word: &Word, name: &str) -> bool {
    word.text == name
        || (word.kind == Highlight::Quoted && word.text.trim_matches(['\'', '"']) == name)
}

/// Changes the first mention of a name in each of `places`.
pub fn rename(places: &[Place], old: &str, new: &str) -> Option<Fix> {
    let edit = |place: &Place| {
        Some((place.with(words(place).find(|word| is_name(word, old))?.span), new.to_owned()))
    };
    let mut edits: Vec<_> = places.iter().filter_map(edit).collect();
    // Goals that were not read from the text share the place of their clause.
    edits.dedup_by_key(|(place, _)| place.span);
    (!edits.is_empty()).then(|| Fix { title: format!("Change `{old}` to `{new}`"), edits })
}

/// The line that an offset is on, without its end.
pub fn line_at(near: &Place, offset: u32) -> Place {
    let (before, after) = near.source.text.split_at(offset as usize);
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    near.with(Span::new(start, before.len() + after.find('\n').unwrap_or(after.len())))
}

/// How far the line that an offset is on is indented.
pub fn indentation(near: &Place, offset: u32) -> usize {
    let line = line_at(near, offset);
    line.text().len() - line.text().trim_start().len()
}

/// All the text from an offset on.
pub fn rest_from(near: &Place, offset: u32) -> Place {
    near.with(Span::new(offset as usize, near.source.text.len()))
}

/// The full stop that ends a clause.
pub fn stop_of(clause: &Place) -> Option<Span> {
    let rest = rest_from(clause, clause.span.end);
    words(&rest).find(|word| word.text == ".").map(|stop| stop.span)
}

/// A clause with its full stop, and with the rest of that line if it holds only a comment.
pub fn whole_clause(clause: &Place) -> Option<Span> {
    let stop = stop_of(clause)?;
    let rest = clause.with(stop.after().to(line_at(clause, stop.end).span));
    let is_free = crate::syntax::is_blank(rest.text());
    Some(clause.span.to(if is_free { rest.span } else { stop }))
}

/// Adds a directive before a clause, and before the lines of comment that lead up to it.
pub fn declare_before(clause: &Place, directive: &str) -> Fix {
    let text = &clause.source.text;
    let mut start = line_at(clause, clause.span.start).span.start;
    if !text[start as usize..clause.span.start as usize].trim().is_empty() {
        start = clause.span.start;
    } else {
        while let Some(above) = start.checked_sub(1).map(|end| line_at(clause, end))
            && above.text().starts_with('%')
            && !above.text().contains("*/")
        {
            start = above.span.start;
        }
    }
    let edit = (clause.with(Span { start, end: start }), format!(":- {directive}.\n"));
    Fix { title: format!("Add `:- {directive}.`"), edits: vec![edit] }
}

/// Adds a directive at the top of the source that `near` is in, after those that must come first.
pub fn declare_first(near: &Place, directive: &str) -> Fix {
    let text = &near.source.text;
    let mut tokens = highlight(text).filter(|&(kind, _)| kind != Highlight::Comment).map(|it| it.1);
    let is = |token: Span, any: &[&str]| any.contains(&&text[token.range()]);
    let mut first = tokens.next();
    while first.is_some_and(|token| is(token, &[":-"]))
        && tokens.next().is_some_and(|token| is(token, &["module", "encoding"]))
    {
        first = tokens.find(|&token| is(token, &["."])).and_then(|_| tokens.next());
    }
    declare_before(&near.with(first.unwrap_or_default()), directive)
}

/// The goals of a rule whose body is a plain conjunction.
pub fn conjuncts(clause: &Place) -> Option<Vec<Span>> {
    let (mut goals, mut goal) = (Vec::new(), None::<Span>);
    for word in words(clause).skip_while(|word| !word.is_neck()).skip(1) {
        match word.text {
            ";" | "->" | "*->" | "|" if word.depth == 0 => return None,
            "," if word.depth == 0 => goals.extend(goal.take()),
            _ => goal = Some(goal.unwrap_or(word.span).to(word.span)),
        }
    }
    goals.extend(goal);
    Some(goals)
}

/// The colon in `head(X) : a, b`, which reads as two goals, of which the first names a module.
pub fn colon_for_neck(clause: &Place) -> Option<Span> {
    let outer = Vec::from_iter(words(clause).filter(|word| word.depth == 0));
    let colon = match outer[..] {
        _ if outer.iter().any(Word::is_neck) => return None,
        [_, open, _, colon, next, ..] if open.text == "(" && next.text != "-" => colon,
        // A module's name has no space after its colon.
        [_, colon, next, ..] if !colon.touches(&next) && next.text != "-" => colon,
        _ => return None,
    };
    (colon.text == ":").then_some(colon.span)
}
