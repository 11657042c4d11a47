//! Text between quotes: its escape sequences, read and written, and which atoms need quotes.

use std::borrow::Cow;
use std::fmt::Write;

use super::characters::*;
use super::error::{Problem, SyntaxError};
use crate::source::Span;

/// The letters that follow a backslash, and the control characters that they stand for.
const CONTROLS: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

/// The length of the escape sequence that starts `text`, and its character if it has one.
pub fn escape(text: &str) -> (usize, Result<Option<char>, Problem>) {
    let code = |digits: &str, radix| {
        let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        character.map(Some).ok_or(Problem::CharacterCode)
    };
    let digits = |start: usize, radix| run_length(&text[start..], |c| c.is_digit(radix));
    let numeric = |start: usize, radix| {
        let end = start + digits(start, radix);
        (end + usize::from(text[end..].starts_with('\\')), code(&text[start..end], radix))
    };
    let Some(letter) = text[1..].chars().next() else { return (1, Ok(None)) };
    match letter {
        '\\' | '\'' | '"' | '`' => (2, Ok(Some(letter))),
        'e' => (2, Ok(Some('\x1b'))),
        's' => (2, Ok(Some(' '))),
        '0'..='7' => numeric(1, 8),
        'x' if digits(2, 16) > 0 => numeric(2, 16),
        'u' | 'U' => match if letter == 'u' { 4 } else { 8 } {
            width if digits(2, 16) >= width => (2 + width, code(&text[2..2 + width], 16)),
            _ => (2, Err(Problem::UnicodeEscape)),
        },
        'c' => (2 + run_length(&text[2..], char::is_whitespace), Ok(None)),
        '\n' => (2 + run_length(&text[2..], |c| c != '\n' && c.is_whitespace()), Ok(None)),
        _ => match CONTROLS.iter().find(|(name, _)| *name == letter) {
            Some(&(_, control)) => (2, Ok(Some(control))),
            None => (1 + letter.len_utf8(), Err(Problem::UnknownEscape(letter))),
        },
    }
}

/// The length of the quoted text that starts `text`, with both quotes, if it is closed.
pub fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\\' => at += escape(&text[at..]).0,
            byte if byte != bytes[0] => at += 1,
            _ if bytes.get(at + 1) == Some(&bytes[0]) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

/// What the quoted token at `span` stands for.
pub fn unquote(text: &str, span: Span) -> Result<Cow<'_, str>, SyntaxError> {
    let quote = char::from(text.as_bytes()[span.start as usize]);
    let end = span.end as usize - 1;
    let mut rest = &text[span.start as usize + 1..end];
    if !rest.contains([quote, '\\']) {
        return Ok(rest.into());
    }
    let mut meaning = String::with_capacity(rest.len());
    while let Some(special) = rest.find([quote, '\\']) {
        meaning.push_str(&rest[..special]);
        rest = &rest[special..];
        let (length, character) =
            if rest.starts_with(quote) { (2, Ok(Some(quote))) } else { escape(rest) };
        let start = end - rest.len();
        meaning.extend(character.map_err(|problem| problem.at(Span::new(start, start + length)))?);
        rest = &rest[length..];
    }
    Ok((meaning + rest).into())
}

/// Whether the atom with this text reads back as itself only between quotes.
pub fn needs_quotes(text: &str) -> bool {
    match text.chars().next() {
        Some(first) if starts_atom(first) => !text.chars().all(is_alphanumeric),
        Some(first) if is_symbol_char(first) => {
            text == "." || text.starts_with("/*") || !text.chars().all(is_symbol_char)
        }
        Some(first) if is_solo(first) => text.len() > first.len_utf8(),
        _ => text != "{}",
    }
}

/// Writes `text` between quotes. What cannot be seen becomes `\u0001` or `\x1\`.
pub fn write_quoted(out: &mut String, text: &str, quote: char, unicode_escapes: bool) {
    out.push(quote);
    for c in text.chars() {
        let code = u32::from(c);
        if c == quote || c == '\\' {
            out.extend(['\\', c]);
        } else if is_printable(c) {
            out.push(c);
        } else if let Some(&(name, _)) = CONTROLS.iter().find(|(_, control)| *control == c) {
            out.extend(['\\', name]);
        } else {
            let _ = match code {
                _ if !unicode_escapes => write!(out, "\\x{code:X}\\"),
                0..=0xffff => write!(out, "\\u{code:04X}"),
                _ => write!(out, "\\U{code:08X}"),
            };
        }
    }
    out.push(quote);
}

/// The same without escapes, but for doubled quotes and backslashes.
pub fn write_quoted_plainly(out: &mut String, text: &str, quote: char) {
    out.push(quote);
    for c in text.chars() {
        out.extend(std::iter::repeat_n(c, if c == quote || c == '\\' { 2 } else { 1 }));
    }
    out.push(quote);
}
