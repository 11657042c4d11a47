//! Saying that an option, a flag or a declaration, which SWI-Prolog would act on, changes nothing here.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Machine;

/// The subjects that have had their note.
#[derive(Default)]
pub struct Noted(FxHashSet<String>);

/// Shows a note, the first time in a session. It counts as no warning.
pub fn note_no_effect(machine: &mut Machine, subject: String) {
    let loading = machine.parts.loader().loads.place();
    let place = loading.map(|place| format!("{}: ", place.file_and_line())).unwrap_or_default();
    let text = format!("{place}{subject} has no effect in Hornbook");
    if !machine.is_dry_run() && machine.parts.loader().noted.0.insert(subject) {
        machine.streams.inform(Diagnostic::new(Severity::Note, "no_effect", text));
    }
}
