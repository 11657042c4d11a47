//! Hornbook, a Prolog for people who learn and teach logic programming.
//!
//! ```
//! let mut session = hornbook::Session::new();
//! session.consult_text("family", "parent(tom, bob). parent(tom, liz).")?;
//!
//! let mut children = Vec::new();
//! for answer in session.query("parent(tom, Child)") {
//!     children.extend(answer?.get("Child").map(String::from));
//! }
//! assert_eq!(children, ["bob", "liz"]);
//! # Ok::<(), hornbook::Error>(())
//! ```
//!
//! To read the source, start with `docs/architecture.md`. Each module below uses only those
//! that come before it.
#![warn(clippy::disallowed_methods, clippy::disallowed_types)]

#[doc(hidden)]
pub mod source;

#[doc(hidden)]
pub mod diagnostic;

#[doc(hidden)]
pub mod host;

mod term;

mod arithmetic;

mod syntax;

mod stream;

mod solver;

mod compile;

mod engine;

mod load;

mod check;

mod xref;

mod advice;

mod builtins;

mod tabling;

mod clpfd;

mod library;

mod explain;

#[doc(hidden)]
pub mod session;

#[doc(hidden)]
pub mod marking;

#[doc(hidden)]
pub mod notebook;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "web")]
#[path = "../web/binding/mod.rs"]
mod web;

#[cfg(test)]
mod choose_runs;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzz;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{allocator::Allocator, main as command_line};
#[doc(inline)]
pub use {
    diagnostic::{Diagnostic, Fix, Severity},
    host::{Host, MemoryHost, NativeHost, Sandbox, Stopper},
    session::{Answer, Answers, BigInteger, Error, Session, Step, Term, Terms},
    source::Place,
};
