//! Recognises what other languages, and pasted handouts, leave in a program.

use super::lexer::{Kind, Token, tokens};
use crate::source::Span;

/// The operators that `library(clpfd)` brings.
const CONSTRAINTS: &str = r"#= #\= #< #> #=< #>= #<==> #==> #<== #\/ #/\ #\ in ins";

/// For a full stop with no space after it, at `span`.
pub fn dot_advice(text: &str, span: Span) -> Option<String> {
    let (before, after) = text.split_at_checked(span.start as usize)?;
    let is_in_name = |c: char| c.is_alphanumeric() || "_./@-".contains(c);
    let start = before.trim_end_matches(is_in_name).len();
    let rest = after.trim_start_matches(is_in_name);
    let name = &text[start..text.len() - rest.len()];
    // No clause can end between the brackets of an argument.
    let is_argument = text[..start].trim_end().ends_with(['(', '[', ','])
        && rest.trim_start().starts_with([')', ']', ',']);
    if name.starts_with(char::is_uppercase) && !is_argument && !rest.starts_with('(') {
        None
    } else if is_argument {
        Some(format!("A name with a full stop in it needs quotes: '{name}'."))
    } else {
        Some("To end the clause here, put a space or a new line after it.".into())
    }
}

/// Looks at the line of an error for what another language, or a pasted handout, would leave there.
pub fn foreign_habit(text: &str, span: Span) -> Option<String> {
    let (before, after) = text.split_at_checked(span.start as usize)?;
    let line = &text[before.rfind('\n').map_or(0, |at| at + 1)
        ..before.len() + after.find('\n').unwrap_or(after.len())];
    let code: Vec<(&str, Token)> = tokens(line, 0)
        .filter(|token| !matches!(token.kind, Kind::Quoted | Kind::Comment))
        .map(|token| (&line[token.span.range()], token))
        .collect();
    let is_invisible =
        |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    if let Some(hidden) = code.iter().flat_map(|(word, _)| word.chars()).find(is_invisible) {
        return Some(format!(
            "This line has an invisible character, U+{:04X}, probably from pasting. Type the line again.",
            u32::from(hidden)
        ));
    }
    let first = code.first()?.0;
    if first.starts_with("//") || matches!(first, "#" | "--") {
        return Some(format!("A comment starts with `%` in Prolog, not with `{first}`."));
    }
    let mut touching = code.windows(2).filter(|pair| pair[0].1.span.end == pair[1].1.span.start);
    if touching.clone().any(|pair| pair[0].0 == "!" && pair[1].0.starts_with('=')) {
        return Some("Prolog has no `!=`. Write `\\=` for terms that do not unify, or `=\\=` for numbers that differ.".into());
    }
    if touching.clone().any(|pair| pair[0].0 == "=" && pair[1].0 == "!") {
        return Some(
            "Write `\\=` for terms that do not unify, or `=\\=` for numbers that differ.".into(),
        );
    }
    if touching.clone().any(|pair| pair[0].0 == "|" && pair[1].0 == "|") {
        return Some("Prolog writes `||` as `;`.".into());
    }
    let name = touching.find(|pair| pair[0].1.kind == Kind::Variable && pair[1].0 == "(")?[0].0;
    Some(format!(
        "`{name}` starts with a capital letter, which makes it a variable. A predicate's name starts with a small one; to call a variable, use call/N."
    ))
}

/// Guesses why `found` follows `previous` with only `gap` in between.
pub fn operator_advice(previous: &str, gap: &str, found: &str) -> Option<String> {
    let meant = match found {
        "<=" | "≤" => Some("=<"),
        "≥" => Some(">="),
        "#<=" => Some("#=<"),
        "#=>" => Some("#>="),
        "#==" => Some("#="),
        "#/=" => Some("#\\="),
        "<>" | "/=" | "≠" => Some("\\="),
        "=/=" => Some("=\\="),
        "===" => Some("=="),
        "×" => Some("*"),
        "÷" => Some("/"),
        "–" | "—" | "−" => Some("-"),
        "&" | "&&" | "and" => Some(","),
        "or" => Some(";"),
        "if" | "<-" | "-:" => Some(":-"),
        _ => None,
    };
    let is_curly_quote = |text: &str| text.contains(['‘', '’', '“', '”']);
    let is_word = |text: &str| text.chars().all(char::is_alphanumeric);
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let is_remainder = |comment: &str| {
        let line = comment.lines().next().unwrap_or_default().trim();
        line.split(' ')
            .next()
            .is_some_and(|word| word.len() < 3 || word.starts_with(char::is_numeric))
            && line.ends_with(['.', ','])
            && line.starts_with(|c: char| c.is_numeric() || c.is_uppercase())
    };
    Some(if let Some(meant) = meant {
        format!("Prolog writes this as `{meant}`.")
    } else if is_curly_quote(previous) || is_curly_quote(found) {
        "Use straight quotes, ' or \", not curly ones.".into()
    } else if CONSTRAINTS.split(' ').any(|operator| operator == found) {
        "Constraints need `:- use_module(library(clpfd)).` first.".into()
    } else if matches!(found.trim_end_matches('.'), "++" | "--" | "+=" | "-=") {
        "A variable cannot be changed. Give the result a new one, as in `N1 is N + 1`.".into()
    } else if matches!(previous, "domains" | "predicates" | "clauses") && gap.contains('\n') {
        "Sections such as this belong to Turbo Prolog and Visual Prolog. Keep only the clauses."
            .into()
    } else if previous == "if" || matches!(found, "then" | "else") {
        "Prolog writes a choice as `( Condition -> Then ; Else )`.".into()
    } else if previous == "return" {
        "A predicate returns nothing. Give it one more argument, and unify that with the result."
            .into()
    } else if gap.trim_start_matches(' ').strip_prefix('%').is_some_and(is_remainder)
        && previous != ")"
    {
        "`%` starts a comment, which hides the rest of the line. For a remainder, write `mod`."
            .into()
    } else if gap.ends_with('\n') {
        "Is the full stop missing at the end of the line? If the clause goes on, it needs a comma."
            .into()
    } else if gap.contains('\n') {
        "Is a comma missing at the end of the line? If the clause ends there, it needs a full stop."
            .into()
    } else if found == "(" && !gap.is_empty() && previous.starts_with(char::is_alphabetic) {
        format!("Write `{previous}(` with no space before the bracket.")
    } else if matches!(previous, "not" | "~" | "/+" | "¬") || (previous == "!" && gap.is_empty()) {
        "Write `\\+ Goal` or `not(Goal)`.".into()
    } else if previous == "." && is_number(found) {
        format!("A number starts with a digit: write 0.{found}.")
    } else if is_number(previous) && found.starts_with(|c: char| c == '(' || c.is_uppercase()) {
        return gap.is_empty().then(|| {
            format!("To multiply, write `*` after the {previous}. A name needs quotes around it.")
        });
    } else if is_word(previous) && is_word(found) && !previous.starts_with(char::is_uppercase) {
        format!("If this is one name, put it in quotes: '{previous}{gap}{found}'.")
    } else {
        return None;
    })
}
