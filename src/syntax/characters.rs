//! The classes of characters, on which the reader and the writer must agree.

use unicode_ident::{is_xid_continue, is_xid_start};

pub fn starts_variable(c: char) -> bool {
    c == '_' || c.is_uppercase() && is_xid_start(c)
}

/// Whether `c` is a small letter, or a letter of a script that has no capitals.
pub fn starts_atom(c: char) -> bool {
    is_xid_start(c) && !c.is_uppercase()
}

/// Whether `c` can go on in a name such as `foo_1`.
pub fn is_alphanumeric(c: char) -> bool {
    is_xid_continue(c)
}

/// Whether `c` can be part of a name such as `=..` or `→`.
pub fn is_symbol_char(c: char) -> bool {
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' => true,
        ':' | '.' | '?' | '@' | '#' | '&' | '$' => true,
        _ => !c.is_ascii() && !is_xid_continue(c) && !c.is_numeric() && is_printable(c),
    }
}

/// Whether `c` is a whole atom by itself.
pub fn is_solo(c: char) -> bool {
    c == '!' || c == ';' || c.is_numeric() && !is_xid_continue(c)
}

/// Whether `c` can stand for itself between quotes.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust escapes what is unassigned or invisible, and accents that combine.
    c.escape_debug().len() == 1 || is_xid_continue(c) && !matches!(c, '\u{200c}' | '\u{200d}')
}

/// The length in bytes of the longest start of `text` whose characters all pass `test`.
pub fn run_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(starts_variable) && text.chars().all(is_alphanumeric)
}
