//! The predicates that are written in Rust, one file to a topic.
//!
//! Each file has a `TABLE` with a row for each of its predicates, and the functions that the
//! rows name. Adding a predicate touches only that file. A function gets its arguments
//! resolved, reads them through `machine.heap`, and answers with `machine.unify`.
//!
//! Built-ins that call goals are written in Prolog, in `library/system`.

mod atoms;
mod characters;
mod control;
mod files;
mod format;
mod input;
mod numbers;
mod operators;
mod option_lists;
mod reading;
mod stream_arguments;
mod stream_properties;
mod streams;
mod strings;
mod subtext;
mod text;
mod writing;

use crate::engine::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    atoms::TABLE,
    characters::TABLE,
    control::TABLE,
    files::TABLE,
    format::TABLE,
    input::TABLE,
    numbers::TABLE,
    operators::TABLE,
    reading::TABLE,
    stream_properties::TABLE,
    streams::TABLE,
    strings::TABLE,
    writing::TABLE,
];
