//! Guesses why one term follows another with no operator between them.

use super::habits::characters;
use super::{Scene, quotes};
use crate::advice::Advice;
use crate::advice::edits::{declare_first, fix, full_stop, indentation, line_at, spaced, write};
use crate::diagnostic::Fix;
use crate::source::{Place, Span};
use crate::syntax::{Highlight, Word, words};

/// The operators that `library(clpfd)` brings.
const CONSTRAINTS: &str = r"#= #\= #< #> #=< #>= #<==> #==> #<== #\/ #/\ #\ in ins";

const CURLY_QUOTES: [char; 4] = ['‘', '’', '“', '”'];

/// A longer word is not offered as part of a name.
const LONGEST_WORD: usize = 30;

/// How Prolog writes an operator of another language, or of mathematics.
fn spelling_of(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "<=" | "≤" => "=<",
        "≥" => ">=",
        "#<=" => "#=<",
        "#=>" => "#>=",
        "#==" => "#=",
        "#/=" => "#\\=",
        "<>" | "/=" | "≠" => "\\=",
        "=/=" => "=\\=",
        "===" => "==",
        "×" => "*",
        "÷" => "/",
        "–" | "—" | "−" => "-",
        "&" | "&&" | "and" => ",",
        "or" => ";",
        "if" | "<-" | "-:" => ":-",
        _ => return None,
    })
}

/// For the token that the error is at, which follows the one at `before`.
pub(super) fn between(scene: &Scene, before: Span) -> Advice {
    let (at, gap_span) = (scene.at, before.after().to(scene.at.span.before()));
    let (previous, gap, found) = (scene.text(before), scene.text(gap_span), at.text());
    let is_word =
        |text: &str| text.len() <= LONGEST_WORD && text.chars().all(char::is_alphanumeric);
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if let Some(meant) = spelling_of(found) {
        let respelling = match meant {
            "," if gap.trim_matches(' ').is_empty() => write(at, gap_span.to(at.span), meant),
            _ => write(at, at.span, &spaced(at, at.span, meant)),
        };
        Advice::saying(format!("Prolog writes this as `{meant}`.")).offering(respelling)
    } else if [previous, found].iter().any(|text| text.contains(CURLY_QUOTES)) {
        Advice::saying("Use straight quotes, ' or \", not curly ones.")
            .offering(straighten(at, before))
    } else if CONSTRAINTS.split(' ').any(|operator| operator == found) {
        Advice::saying("Constraints need `:- use_module(library(clpfd)).` first.")
            .offering(scene.is_in_program.then(|| declare_first(at, "use_module(library(clpfd))")))
    } else if matches!(found.trim_end_matches('.'), "++" | "--" | "+=" | "-=") {
        Advice::saying(
            "A variable cannot be changed. Give the result a new one, as in `N1 is N + 1`.",
        )
    } else if matches!(previous, "domains" | "predicates" | "clauses") && gap.contains('\n') {
        Advice::saying(
            "Sections such as this belong to Turbo Prolog and Visual Prolog. Keep only the clauses.",
        )
    } else if previous == "if" || matches!(found, "then" | "else") {
        Advice::saying("Prolog writes a choice as `( Condition -> Then ; Else )`.")
            .offering(choice(scene))
    } else if previous == "return" {
        Advice::saying(
            "A predicate returns nothing. Give it one more argument, and unify that with the result.",
        )
    } else if previous != ")"
        && let Some(sign) = remainder_sign(gap, gap_span)
    {
        Advice::saying(
            "`%` starts a comment, which hides the rest of the line. For a remainder, write `mod`.",
        )
        .offering(write(at, sign, &spaced(at, sign, "mod")))
    } else if gap.ends_with('\n') {
        Advice::saying("Is the full stop missing at the end of the line? If the clause goes on, it needs a comma.")
            .offering(punctuation(scene, before))
    } else if gap.contains('\n') {
        Advice::saying("Is a comma missing at the end of the line? If the clause ends there, it needs a full stop.")
            .offering(punctuation(scene, before))
    } else if found == "(" && !gap.is_empty() && previous.starts_with(char::is_alphabetic) {
        Advice::saying(format!("Write `{previous}(` with no space before the bracket."))
            .offering(fix("Remove the space", at, [(gap_span, "")]))
    } else if matches!(previous, "not" | "~" | "/+" | "¬") || (previous == "!" && gap.is_empty()) {
        Advice::saying("Write `\\+ Goal` or `not(Goal)`.").offering(write(
            at,
            before,
            &spaced(at, before, "\\+"),
        ))
    } else if previous == "." && is_number(found) {
        Advice::saying(format!("A number starts with a digit: write 0.{found}.")).offering(fix(
            "Add the 0",
            at,
            [(before.before(), "0")],
        ))
    } else if is_number(previous) && found.starts_with(|c: char| c == '(' || c.is_uppercase()) {
        match gap.is_empty() {
            true => Advice::saying(format!(
                "To multiply, write `*` after the {previous}. A name needs quotes around it."
            ))
            .offering(fix("Add the `*`", at, [(gap_span, "*")]))
            .offering(quotes::put_around(at, before.to(at.span)).filter(|_| is_word(found))),
            false => Advice::default().offering(punctuation(scene, before)),
        }
    } else if is_word(previous) && is_word(found) && !previous.starts_with(char::is_uppercase) {
        let name = scene.halves().1.iter().take_while(|word| {
            is_word(word.text)
                && word.kind != Highlight::Functor
                && !scene.text(at.span.to(word.span)).contains('\n')
        });
        Advice::saying(format!("If this is one name, put it in quotes: '{previous}{gap}{found}'."))
            .offering(name.last().and_then(|last| quotes::put_around(at, before.to(last.span))))
            .offering(punctuation(scene, before))
    } else if found == ".." {
        Advice::default()
            .offering(fix("Write one full stop", at, [(at.span, ".")]).filter(|_| ends_line(at)))
    } else if scene
        .halves()
        .1
        .first()
        .is_some_and(|word| word.kind == Highlight::Symbol && !matches!(word.text, "!" | "\\+"))
    {
        // An operator that nobody has declared is no reason for a comma.
        Advice::default()
    } else {
        Advice::default().offering(punctuation(scene, before))
    }
}

fn ends_line(place: &Place) -> bool {
    words(&place.with(place.span.after().to(line_at(place, place.span.end).span))).next().is_none()
}

/// What may be missing after the token at `before`, likeliest first.
fn punctuation(scene: &Scene, before: Span) -> impl Iterator<Item = Fix> {
    let (at, (earlier, later)) = (scene.at, scene.halves());
    let is_tight = before.end == at.span.start;
    let comma = fix("Add a comma", at, [(before.after(), if is_tight { ", " } else { "," })]);
    let stop = fix("Add the full stop", at, [full_stop(at, before.after())]);
    let neck = fix("Add `:-`", at, [(before.after(), if is_tight { " :- " } else { " :-" })]);
    let is_inside = later.first().is_some_and(|word| word.depth > 0);
    let is_in_body = earlier.iter().any(Word::is_neck);
    let is_new_line = scene.text(before.after().to(at.span.before())).contains('\n');
    let margin = earlier.first().map_or(0, |first| indentation(at, first.span.start));
    // A head is indented no further than the one before it, or has a neck after it.
    let starts_clause = (is_new_line && indentation(at, at.span.start) <= margin)
        || later
            .iter()
            .take_while(|word| !(word.depth == 0 && word.text == ","))
            .any(Word::is_neck);
    let fixes = match (starts_clause, is_in_body) {
        _ if is_inside || !scene.is_in_program => [comma, None],
        (true, true) => [stop, comma],
        (true, false) => [stop, None],
        (false, true) => [comma, stop],
        (false, false) => [neck, stop],
    };
    fixes.into_iter().flatten()
}

/// The `%` that starts a gap, if the comment after it looks like the rest of a sum.
fn remainder_sign(gap: &str, span: Span) -> Option<Span> {
    let comment = gap.trim_start_matches(' ').strip_prefix('%')?;
    let line = comment.lines().next()?.trim();
    let is_operand = |word: &str| word.len() < 3 || word.starts_with(char::is_numeric);
    let is_remainder = line.split(' ').next().is_some_and(is_operand)
        && line.ends_with(['.', ','])
        && line.starts_with(|c: char| c.is_numeric() || c.is_uppercase());
    let end = span.end as usize - comment.len();
    is_remainder.then(|| Span::new(end - 1, end))
}

/// Replaces the curly quotes on the lines of the error. One inside a word is an apostrophe.
fn straighten(at: &Place, before: Span) -> Option<Fix> {
    let lines = at.with(line_at(at, before.start).span.to(line_at(at, at.span.end).span));
    let code: Vec<Word> = words(&lines).filter(|word| word.kind != Highlight::Quoted).collect();
    let text = &at.source.text;
    let is_apostrophe = |span: Span| {
        text[..span.start as usize].ends_with(char::is_alphanumeric)
            && text[span.end as usize..].starts_with(char::is_alphanumeric)
    };
    let curly =
        characters(&code).filter(|&(span, c)| CURLY_QUOTES.contains(&c) && !is_apostrophe(span));
    fix(
        "Use straight quotes",
        at,
        curly.map(|(span, c)| (span, if matches!(c, '‘' | '’') { "'" } else { "\"" })),
    )
}

/// Rewrites one `if ... then ... else ...` that runs to the end of its clause.
fn choice(scene: &Scene) -> Option<Fix> {
    let is_keyword = |word: &&Word| word.depth == 0 && matches!(word.text, "if" | "then" | "else");
    let keywords: Vec<&Word> = scene.clause.iter().filter(is_keyword).collect();
    let last = scene.clause.iter().rfind(|word| word.text != ".")?;
    let texts: Vec<&str> = keywords.iter().map(|word| word.text).collect();
    let end = match texts[..] {
        ["if", "then", "else"] => " )",
        ["if", "then"] => " ; true )",
        _ => return None,
    };
    let signs = keywords.iter().map(|word| word.span).zip(["(", "->", ";"]);
    fix("Write it with `->` and `;`", scene.at, signs.chain([(last.span.after(), end)]))
}
