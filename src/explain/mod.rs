//! Shows what a program does: the tracer, search trees, proofs, and why a query fails or loops.
//!
//! While something is watching, the program's clauses are compiled to report each goal
//! (`compile/lower/observed.rs`). [`ports`] receives those reports and passes them on to the
//! [`tracer`], [`trees`], [`loops`] and [`why`]. At other times the program is compiled as
//! usual, and pays nothing. [`repair`] watches nothing: it runs edited copies of the program.
//! [`profile`] only counts, which has a quicker form of its own.

mod observe;

mod loops;
mod profile;
pub mod repair;
mod tracer;
mod trees;
mod why;

mod ports;

pub use tracer::settings::{prompt_prefix, set_tracing};
pub use why::{keep_answered_query, keep_failed_query};

use self::observe::frames;
use self::trees::{pictures, proof, search_tree};
use self::why::blame::Blamed;
use crate::engine::{Builtin, Machine, Part, Parts};
use crate::load::clauses::Layout;
use crate::term::{AtomMarks, Cell};

pub const TABLES: &[&[Builtin]] = &[
    loops::TABLE,
    pictures::TABLE,
    ports::TABLE,
    profile::TABLE,
    proof::TABLE,
    search_tree::TABLE,
    tracer::settings::TABLE,
    why::TABLE,
];

/// What has been seen of the running query, and of the last one that failed.
#[derive(Default)]
pub struct Explainer {
    pub watch: loops::Watch,
    frames: frames::Frames,
    tracer: tracer::Tracer,
    pictures: pictures::OpenPictures,
    profile: profile::Profile,
    search: search_tree::Search,
    blamed: Blamed,
    failed: why::FailedQuery,
}

impl Part for Explainer {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.blamed.mark_atoms(marks);
        self.failed.mark_atoms(marks);
    }
}

impl Parts {
    pub fn explainer(&mut self) -> &mut Explainer {
        self.explainer.get()
    }
}

/// Prepares a new machine.
pub fn install(machine: &mut Machine) {
    machine.polling.hook = loops::on_poll;
    frames::running_goals_cell(machine);
}

/// Forgets what was seen of the last query. Only one that the user wrote has a `layout`.
/// Tells whether the names of its variables are kept, for a drawing.
pub fn begin_query(machine: &mut Machine, goal: Cell, layout: Option<&Layout>) -> bool {
    machine.parts.explainer().frames.clear();
    machine.parts.explainer().tracer.begin_query();
    machine.parts.explainer().pictures.0 = 0;
    machine.parts.explainer().blamed = Blamed::default();
    profile::abandon(machine);
    why::begin_query(machine);
    let draws = pictures::keep_names(machine, goal, layout.map_or(&[], |it| &it.variables));
    let is_asked = layout.is_some_and(|it| it.place.source.name == "query");
    loops::begin_query(machine, layout.is_some(), is_asked);
    review_observation(machine);
    draws
}

/// Has the program compiled to be observed if, and only if, something is watching.
fn review_observation(machine: &mut Machine) {
    let parts = &mut machine.parts;
    let is_wanted = parts.explainer().watch.is_looking()
        || parts.explainer().tracer.is_watching()
        || parts.explainer().pictures.0 > 0;
    if std::mem::replace(&mut machine.database.observation.is_on, is_wanted) != is_wanted {
        parts.explainer().frames.clear();
        parts.explainer().tracer.redone = None;
        machine.relink_all();
    }
}
