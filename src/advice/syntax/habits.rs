//! Recognises what other languages, and pasted handouts, leave on the line of an error.

use super::Scene;
use crate::advice::Advice;
use crate::advice::edits::{fix, line_at, spaced, write};
use crate::source::{Place, Span};
use crate::syntax::{Highlight, Word, words};

pub(super) fn on_line(scene: &Scene) -> Option<Advice> {
    let line = line_at(scene.at, scene.at.span.start);
    let code: Vec<Word> = words(&line).filter(|word| word.kind != Highlight::Quoted).collect();
    invisible_characters(&line, &code)
        .or_else(|| foreign_comment(&line, code.first()?))
        // A comment after a full stop is read as the start of the next clause.
        .or_else(|| {
            foreign_comment(
                &line,
                scene.clause.first().filter(|it| it.span.start >= line.span.start)?,
            )
        })
        .or_else(|| foreign_operator(&line, &code))
        .or_else(|| capital_name(scene, &code))
}

/// Each character of some tokens, with its place.
pub(super) fn characters(code: &[Word]) -> impl Iterator<Item = (Span, char)> {
    code.iter().flat_map(|word| {
        word.text.char_indices().map(|(offset, character)| {
            let start = word.span.start as usize + offset;
            (Span::new(start, start + character.len_utf8()), character)
        })
    })
}

fn invisible_characters(line: &Place, code: &[Word]) -> Option<Advice> {
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let hidden: Vec<_> = characters(code).filter(|&(_, c)| is_invisible(c)).collect();
    let help = format!(
        "This line has an invisible character, U+{:04X}, probably from pasting. Type the line again.",
        u32::from(hidden.first()?.1)
    );
    let removals = hidden.into_iter().map(|(span, _)| (span, ""));
    Some(Advice::saying(help).offering(fix("Remove the invisible character", line, removals)))
}

fn foreign_comment(line: &Place, first: &Word) -> Option<Advice> {
    let mark = first.text;
    (mark.starts_with("//") || matches!(mark, "#" | "--")).then(|| {
        let span = Span { end: first.span.start + mark.len().min(2) as u32, ..first.span };
        Advice::saying(format!("A comment starts with `%` in Prolog, not with `{mark}`."))
            .offering(fix("Start the comment with `%`", line, [(span, "%")]))
    })
}

/// For an operator that Prolog reads as two tokens.
fn foreign_operator(line: &Place, code: &[Word]) -> Option<Advice> {
    const UNEQUAL: &str =
        "Write `\\=` for terms that do not unify, or `=\\=` for numbers that differ.";
    let find = |test: fn(&str, &str) -> bool| {
        code.windows(2).position(|it| it[0].touches(&it[1]) && test(it[0].text, it[1].text))
    };
    let offer = |help: String, span, meant: &[&str]| {
        let fixes = meant.iter().filter_map(|new| write(line, span, &spaced(line, span, new)));
        Advice::saying(help).offering(fixes)
    };
    let pair = |at: usize| code[at].span.to(code[at + 1].span);
    if let Some(at) = find(|first, second| first == "!" && second.starts_with('=')) {
        let (help, equals) = (format!("Prolog has no `!=`. {UNEQUAL}"), code[at + 1]);
        Some(match code[..at].last().filter(|it| it.text == "=" && it.touches(&code[at])) {
            Some(first) => offer(help, first.span.to(equals.span), &["=\\="]),
            None if equals.text == "==" => offer(help, pair(at), &["\\=="]),
            // A sign may follow, as in `X !=-1`.
            None => offer(help, Span { end: equals.span.start + 1, ..pair(at) }, &["\\=", "=\\="]),
        })
    } else if let Some(at) = find(|first, second| (first, second) == ("=", "!")) {
        Some(offer(UNEQUAL.into(), pair(at), &["\\=", "=\\="]))
    } else {
        let at = find(|first, second| (first, second) == ("|", "|"))?;
        Some(offer("Prolog writes `||` as `;`.".into(), pair(at), &[";"]))
    }
}

/// For a variable with arguments.
fn capital_name(scene: &Scene, code: &[Word]) -> Option<Advice> {
    let is_called = |pair: &[Word]| {
        pair[0].kind == Highlight::Variable && pair[1].text == "(" && pair[0].touches(&pair[1])
    };
    let name = code.windows(2).find(|pair| is_called(pair))?[0].text;
    let (calls, others): (Vec<_>, Vec<_>) = scene
        .clause
        .windows(2)
        .filter(|pair| pair[0].text == name)
        .partition(|pair| is_called(pair));
    let small = without_capital(name);
    let renaming = calls.iter().map(|pair| (pair[0].span, &small));
    let renaming = fix(format!("Change `{name}` to `{small}`"), scene.at, renaming)
        .filter(|_| !name.starts_with('_'));
    // A variable that stands nowhere else has no goal to call.
    let calling =
        calls.iter().map(|pair| (pair[0].span.to(pair[1].span), format!("call({name}, ")));
    let calling = fix("Use call/N", scene.at, calling).filter(|_| !others.is_empty());
    let help = format!(
        "`{name}` starts with a capital letter, which makes it a variable. A predicate's name starts with a small one; to call a variable, use call/N."
    );
    Some(Advice::saying(help).offering(calling).offering(renaming))
}

/// `FatherOf` as `fatherOf`, and `FATHER` as `father`.
fn without_capital(name: &str) -> String {
    let first = name.chars().next().map_or(0, char::len_utf8);
    let (start, rest) =
        name.split_at(if name.contains(char::is_lowercase) { first } else { name.len() });
    start.to_lowercase() + rest
}
