//! The predicates that are written in Rust, one file to a topic.
//!
//! Each file has a `TABLE` with a row for each of its predicates, and the functions that the
//! rows name. Adding a predicate touches only that file. A function gets its arguments
//! resolved, reads them through `machine.heap`, and answers with `machine.unify`.
//!
//! Built-ins that call goals are written in Prolog, in `library/system`.

pub mod arguments;

mod text;

mod io;

pub mod terms;

mod program;

mod system;

mod plot;

pub use io::files::save_text;
pub use io::writing::term_text;
pub use plot::Renderer;
pub use program::database::referred_to;
pub use program::help::{Help, help_on};
pub use system::flags::{AnswerFormat, AnswerStyle, set_flag};

use crate::engine::{Builtin, Part, Parts};
use crate::term::AtomMarks;

pub const TABLES: &[&[Builtin]] = &[
    io::files::TABLE,
    io::folders::TABLE,
    io::format::TABLE,
    io::input::TABLE,
    io::operators::TABLE,
    io::reading::TABLE,
    io::stream_properties::TABLE,
    io::streams::TABLE,
    io::writing::TABLE,
    plot::TABLE,
    program::control::TABLE,
    program::database::TABLE,
    program::determinism::TABLE,
    program::help::TABLE,
    program::instructions::TABLE,
    program::limits::TABLE,
    program::loading::TABLE,
    program::messages::TABLE,
    program::reflection::TABLE,
    system::dates::TABLE,
    system::environment::TABLE,
    system::flags::TABLE,
    system::process::TABLE,
    terms::attributes::TABLE,
    terms::comparison::TABLE,
    terms::globals::TABLE,
    terms::lists::TABLE,
    terms::numbers::TABLE,
    terms::structure::TABLE,
    text::atoms::TABLE,
    text::characters::TABLE,
    text::strings::TABLE,
];

/// What the built-ins remember between calls.
#[derive(Default)]
pub struct Remembered {
    pub answer_style: AnswerStyle,
    pub renderers: Vec<Renderer>,
    pub clocks: system::process::Clocks,
    conversions: text::characters::Conversions,
    flags: system::flags::Stored,
    references: program::database::References,
    uncalled: program::database::Uncalled,
}

impl Part for Remembered {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.flags.mark_atoms(marks);
        self.references.mark_atoms(marks);
    }

    fn forget_unmarked(&mut self, marks: &AtomMarks) {
        self.references.forget_unmarked(marks);
    }
}

impl Parts {
    pub fn builtins(&mut self) -> &mut Remembered {
        self.builtins.get()
    }
}
