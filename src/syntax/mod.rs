//! From text to terms, and back.
//!
//! A program changes its own operators, so no fixed grammar can read it. Reading takes four
//! small stages instead: `lexer` cuts a clause into tokens, `roles` decides which names act as
//! operators, `grammar/prolog.lalrpop` finds the brackets, arguments and lists, and `builder`
//! groups each run of operators by priority. No stage recurses, and neither does `writer`.

mod builder;
mod characters;
mod error;
mod highlight;
mod indentation;
mod lexer;
mod numbers;
mod operators;
mod quoting;
mod reader;
mod roles;
#[cfg(test)]
mod tests;
mod unexpected;
mod words;
mod writer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs)]
    prolog
);

pub use characters::{
    is_alphanumeric, is_symbol_char, is_variable_name, starts_atom, starts_variable,
};
pub use error::{Problem, SyntaxError};
pub use highlight::{Highlight, highlight};
pub use indentation::{ends_in_text, indentation};
pub use numbers::{format_number, parse_number};
pub use operators::{Operator, Operators, Specifier};
pub use reader::{ClauseScanner, ReadTerm, is_blank, read_term, read_whole};
pub use roles::NamedVariable;
pub use words::{Word, words};
pub use writer::{Patience, WriteOptions, numbered_variable, whole_text, write_term};

use crate::term::{Atoms, Cell, Heap};

/// Everything that a program can change about how text is read.
#[derive(Clone)]
pub struct Syntax {
    pub operators: Operators,
    pub double_quotes: Quotes,
    pub back_quotes: Quotes,
}

impl Syntax {
    /// The syntax that a session starts with.
    pub fn new(atoms: &mut Atoms) -> Syntax {
        Syntax {
            operators: Operators::standard(atoms),
            double_quotes: Quotes::String,
            back_quotes: Quotes::Codes,
        }
    }
}

/// The kind of term that a piece of text becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    String,
    Codes,
    Chars,
    Atom,
}

impl Quotes {
    /// The kind that a flag's or an option's value names.
    pub fn named(name: &str) -> Option<Quotes> {
        match name {
            "string" => Some(Quotes::String),
            "codes" => Some(Quotes::Codes),
            "chars" => Some(Quotes::Chars),
            "atom" => Some(Quotes::Atom),
            _ => None,
        }
    }

    /// The term of this kind that holds `text`.
    pub fn build(self, heap: &mut Heap, text: &str) -> Cell {
        match self {
            Quotes::String => heap.string(text),
            Quotes::Codes => heap.codes(text),
            Quotes::Chars => heap.chars(text),
            Quotes::Atom => heap.atom(text),
        }
    }
}
