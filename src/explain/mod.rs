//! Shows what a program does: the tracer, and the helpers of `why/1`.
//!
//! While something is watching, the program's clauses are compiled to report each goal
//! (`compile/lower/observed.rs`). [`ports`] receives those reports and passes them on. At other
//! times the program is compiled as usual, and pays nothing.

mod inner_goals;
mod ports;
mod tracer;
mod tracer_settings;
mod why;

pub use tracer_settings::prompt_prefix;
pub use why::FailedQuery;

use crate::engine::{Builtin, Machine};

pub const TABLES: &[&[Builtin]] = &[ports::TABLE, tracer_settings::TABLE, why::TABLE];

/// Prepares a new machine.
pub fn install(machine: &mut Machine) {
    ports::running_goals_cell(machine);
}

/// Forgets what was seen of the last query.
pub fn begin_query(machine: &mut Machine) {
    machine.states.get::<ports::Frames>().clear();
    machine.states.get::<tracer::Tracer>().begin_query();
    review_observation(machine);
}

/// Has the program compiled to be observed if, and only if, something is watching.
fn review_observation(machine: &mut Machine) {
    let is_wanted = machine.states.get::<tracer::Tracer>().is_watching();
    if std::mem::replace(&mut machine.database.observation.is_on, is_wanted) != is_wanted {
        machine.states.get::<ports::Frames>().clear();
        machine.states.get::<tracer::Tracer>().redone = None;
        machine.relink_all();
    }
}
