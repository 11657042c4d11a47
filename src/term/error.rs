//! The one way to raise an error: return an [`Error`], and the engine throws its term.
//!
//! The constructors are named after the error terms. The engine adds the context, that is,
//! which built-in was running.

use super::{Atom, Cell, Functor, Heap, Number};
use crate::source::Place;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a goal cannot go on. Boxed, so that a `Result` stays small.
#[derive(Debug)]
pub struct Error(pub Box<ErrorKind>);

#[derive(Debug)]
pub enum ErrorKind {
    /// `error(Formal, context(Culprit, Detail))`.
    Formal {
        formal: Part,
        /// The predicate or function to blame, if not the running built-in.
        culprit: Option<(&'static str, usize)>,
        detail: Option<String>,
        /// The text to blame, if not the running goal.
        place: Option<Place>,
    },
    /// Any term, as `throw/1` raises it.
    Ball(Cell),
    /// `halt/1`, which no `catch/3` stops.
    Halt(i32),
    /// Ctrl-C, which no `catch/3` stops.
    Interrupt,
    /// What has this name would have had an effect in a dry run. It is thrown as
    /// `'$refused'(Name)`, which only a `catch/3` that asks for that stops.
    Refused(&'static str),
    /// The time that the whole query was given is up. Nothing is unwound.
    OutOfTime,
    /// No error: the query pauses, and then runs the same built-in again.
    Wait(Wait),
}

/// What a paused query is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Budget,
    Input,
    /// The end of `sleep/1`.
    Time,
}

/// A piece of an error term, described without touching the heap.
#[derive(Debug)]
pub enum Part {
    Term(Cell),
    Atom(String),
    Number(Number),
    /// `Name/Arity`.
    Indicator(Functor),
    Compound(&'static str, Vec<Part>),
}

impl From<Cell> for Part {
    fn from(term: Cell) -> Part {
        Part::Term(term)
    }
}

impl From<Atom> for Part {
    fn from(atom: Atom) -> Part {
        Part::Term(atom.into())
    }
}

impl From<&str> for Part {
    fn from(text: &str) -> Part {
        Part::Atom(text.to_owned())
    }
}

impl From<Number> for Part {
    fn from(number: Number) -> Part {
        Part::Number(number)
    }
}

impl From<Functor> for Part {
    fn from(functor: Functor) -> Part {
        Part::Indicator(functor)
    }
}

impl Part {
    /// Builds the term. Parts nest only as deeply as the Rust code that wrote them.
    pub fn build(&self, heap: &mut Heap) -> Cell {
        match self {
            Part::Term(term) => *term,
            Part::Atom(text) => heap.atom(text),
            Part::Number(number) => heap.number(number),
            Part::Indicator(functor) => heap.indicator(*functor),
            Part::Compound(name, parts) => {
                let args: Vec<Cell> = parts.iter().map(|part| part.build(heap)).collect();
                heap.term(name, &args)
            }
        }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error(Box::new(kind))
    }
}

impl Error {
    /// `error(name(parts...), _)`, for errors that have no constructor of their own.
    #[cold]
    pub fn formal(name: &'static str, parts: Vec<Part>) -> Error {
        let formal = Part::Compound(name, parts);
        ErrorKind::Formal { formal, culprit: None, detail: None, place: None }.into()
    }

    pub fn instantiation() -> Error {
        Error::formal("instantiation_error", vec![])
    }

    pub fn uninstantiation(found: Cell) -> Error {
        Error::formal("uninstantiation_error", vec![found.into()])
    }

    pub fn type_error(expected: &str, found: impl Into<Part>) -> Error {
        Error::formal("type_error", vec![expected.into(), found.into()])
    }

    pub fn domain(expected: &str, found: impl Into<Part>) -> Error {
        Error::formal("domain_error", vec![expected.into(), found.into()])
    }

    pub fn existence(kind: &str, missing: impl Into<Part>) -> Error {
        Error::formal("existence_error", vec![kind.into(), missing.into()])
    }

    pub fn permission(action: &str, kind: &str, target: impl Into<Part>) -> Error {
        Error::formal("permission_error", vec![action.into(), kind.into(), target.into()])
    }

    pub fn representation(limit: &str) -> Error {
        Error::formal("representation_error", vec![limit.into()])
    }

    pub fn evaluation(cause: &str) -> Error {
        Error::formal("evaluation_error", vec![cause.into()])
    }

    pub fn resource(resource: &str) -> Error {
        Error::formal("resource_error", vec![resource.into()])
    }

    /// What the context of [`Error::oversized`] holds, and that of no other error.
    pub const OVERSIZED: &str = "the result would be too large to store";

    /// One result is beyond the stack limit by itself, however little else is in use.
    pub fn oversized() -> Error {
        Error::resource("stack").because(Error::OVERSIZED)
    }

    pub fn syntax(cause: impl Into<Part>) -> Error {
        Error::formal("syntax_error", vec![cause.into()])
    }

    /// Blames `name/arity` in the context.
    pub fn blaming(mut self, name: &'static str, arity: usize) -> Error {
        if let ErrorKind::Formal { culprit, .. } = &mut *self.0 {
            *culprit = Some((name, arity));
        }
        self
    }

    /// Adds a sentence, such as the operating system's reason, to the context.
    pub fn because(mut self, reason: impl Into<String>) -> Error {
        if let ErrorKind::Formal { detail, .. } = &mut *self.0 {
            *detail = Some(reason.into());
        }
        self
    }

    /// Names the text that a message should show if nothing catches the error.
    pub fn at(mut self, text: Place) -> Error {
        if let ErrorKind::Formal { place, .. } = &mut *self.0 {
            *place = Some(text);
        }
        self
    }
}
