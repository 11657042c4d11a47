//! The predicates that are written in Rust, one file to a topic.
//!
//! Each file has a `TABLE` with a row for each of its predicates, and the functions that the
//! rows name. Adding a predicate touches only that file. A function gets its arguments
//! resolved, reads them through `machine.heap`, and answers with `machine.unify`.
//!
//! Built-ins that call goals are written in Prolog, in `library/system`.

mod control;

use crate::engine::Builtin;

pub const TABLES: &[&[Builtin]] = &[control::TABLE];
