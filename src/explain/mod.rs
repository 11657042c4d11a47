//! Shows what a program does: the tracer, search trees, proofs, and why a query fails or loops.
//!
//! While something is watching, the program's clauses are compiled to report each goal
//! (`compile/lower/observed.rs`). [`ports`] receives those reports and passes them on to the
//! [`tracer`], [`search_tree`], [`proof`] and [`loops`]. At other times the program is compiled
//! as usual, and pays nothing.

mod drawing;
mod drift;
mod inner_goals;
mod loops;
mod pictures;
mod ports;
mod program_checks;
mod proof;
mod rounds;
mod search_tree;
mod survey;
mod tracer;
mod tracer_settings;
mod why;
mod witness;
mod wording;

pub use loops::Watch;
pub use program_checks::{check_new_loads, doomed_goals, may_define, undefined_predicates};
pub use tracer_settings::prompt_prefix;
pub use why::{forget_failed_query, keep_failed_query};

use crate::engine::{Builtin, Machine};
use crate::syntax::NamedVariable;
use crate::term::Cell;

pub const TABLES: &[&[Builtin]] = &[
    loops::TABLE,
    pictures::TABLE,
    ports::TABLE,
    program_checks::TABLE,
    proof::TABLE,
    search_tree::TABLE,
    tracer_settings::TABLE,
    why::TABLE,
];

/// Prepares a new machine.
pub fn install(machine: &mut Machine) {
    // The first state is the quickest to find, and each poll asks for this one.
    machine.states.get::<Watch>();
    machine.on_poll = loops::on_poll;
    ports::running_goals_cell(machine);
}

/// Forgets what was seen of the last query. Only one that the user wrote has `variables`.
pub fn begin_query(machine: &mut Machine, goal: Cell, variables: Option<&[NamedVariable]>) {
    machine.states.get::<ports::Frames>().clear();
    machine.states.get::<tracer::Tracer>().begin_query();
    machine.states.get::<pictures::OpenPictures>().0 = 0;
    *machine.states.get() = witness::Witness::default();
    why::begin_query(machine);
    pictures::keep_names(machine, goal, variables.unwrap_or_default());
    loops::begin_query(machine, variables.is_some());
    review_observation(machine);
}

/// Has the program compiled to be observed if, and only if, something is watching.
fn review_observation(machine: &mut Machine) {
    let states = &mut machine.states;
    let is_wanted = states.get::<Watch>().is_looking()
        || states.get::<tracer::Tracer>().is_watching()
        || states.get::<pictures::OpenPictures>().0 > 0;
    if std::mem::replace(&mut machine.database.observation.is_on, is_wanted) != is_wanted {
        states.get::<ports::Frames>().clear();
        states.get::<tracer::Tracer>().redone = None;
        machine.relink_all();
    }
}
