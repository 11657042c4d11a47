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

mod solver;
mod source;

mod diagnostic;

mod host;

mod term;

mod arithmetic;

mod syntax;

mod stream;

mod compile;

mod engine;

mod load;

mod builtins;

mod library;

mod explain;

mod session;

mod cli;

#[cfg(fuzzing)]
#[doc(hidden)]
pub use cli::fuzz;
#[doc(hidden)]
pub use cli::main as command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use session::{Answer, Answers, Error, Session};
