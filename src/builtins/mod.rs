//! The predicates that are written in Rust, one file to a topic.
//!
//! Each file has a `TABLE` with a row for each of its predicates, and the functions that the
//! rows name. Adding a predicate touches only that file. A function gets its arguments
//! resolved, reads them through `machine.heap`, and answers with `machine.unify`.
//!
//! Built-ins that call goals are written in Prolog, in `library/system`.

mod advice;
mod atoms;
mod attributes;
mod characters;
mod clpfd;
mod comparison;
mod control;
mod database;
mod dates;
mod determinism;
mod environment;
mod files;
mod flags;
mod folders;
mod format;
mod globals;
mod help;
mod input;
mod limits;
mod lists;
mod loading;
mod messages;
mod numbers;
mod operators;
pub mod option_lists;
mod plot;
mod reading;
mod reflection;
mod stream_arguments;
mod stream_properties;
mod streams;
mod strings;
mod subtext;
mod system;
mod tabling;
mod terms;
pub mod text;
mod unbound;
mod writing;

pub use advice::{Recursion, SeenRecursion, atom_for_variable, is_arithmetic, opens_its_body};
pub use database::referred_to;
pub use files::save_text;
pub use flags::{AnswerFormat, AnswerStyle, set_flag};
pub use messages::{describe, describe_interrupt, unknown_procedure_help};
pub use system::Clocks;
pub use tabling::Residue;
pub use unbound::{explain as unbound_variable, note_unbound};
pub use writing::term_text;

use crate::engine::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    atoms::TABLE,
    attributes::TABLE,
    characters::TABLE,
    clpfd::TABLE,
    comparison::TABLE,
    control::TABLE,
    database::TABLE,
    dates::TABLE,
    determinism::TABLE,
    environment::TABLE,
    files::TABLE,
    flags::TABLE,
    folders::TABLE,
    format::TABLE,
    globals::TABLE,
    help::TABLE,
    input::TABLE,
    limits::TABLE,
    lists::TABLE,
    loading::TABLE,
    messages::TABLE,
    numbers::TABLE,
    operators::TABLE,
    plot::TABLE,
    reading::TABLE,
    reflection::TABLE,
    stream_properties::TABLE,
    streams::TABLE,
    strings::TABLE,
    system::TABLE,
    tabling::TABLE,
    terms::TABLE,
    writing::TABLE,
];
