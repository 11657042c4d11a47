//! The one way for a message to reach the user, and the count that decides the exit status.

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Machine;
use crate::syntax::{WriteOptions, write_term};
use crate::term::{ErrorKind, Functor, Result};

/// What a message of some severity leads to, after it is shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Consequence {
    /// Nothing more.
    #[default]
    Print,
    /// `halt/0` exits with status 1.
    Status,
    /// Hornbook exits at once.
    Halt,
}

impl Consequence {
    /// As the flags `on_error` and `on_warning` spell them.
    pub const NAMES: [(&str, Consequence); 3] = [
        ("print", Consequence::Print),
        ("status", Consequence::Status),
        ("halt", Consequence::Halt),
    ];
}

#[derive(Default)]
pub struct Reports {
    pub errors: usize,
    pub warnings: usize,
    pub on_error: Consequence,
    pub on_warning: Consequence,
}

impl Reports {
    /// The status that `halt/0` exits with.
    pub fn status(&self) -> i32 {
        let counts = |count: usize, consequence| count > 0 && consequence != Consequence::Print;
        i32::from(counts(self.errors, self.on_error) || counts(self.warnings, self.on_warning))
    }
}

pub fn report(machine: &mut Machine, diagnostic: Diagnostic) -> Result<()> {
    let is_explanation = diagnostic.severity == Severity::Explanation;
    if machine.streams.is_muted || (machine.is_dry_run() && !is_explanation) {
        return Ok(());
    }
    let loads = &mut machine.parts.loader().loads;
    loads.had_errors |= diagnostic.severity == Severity::Error && !loads.open.is_empty();
    let reports = &mut machine.parts.loader().reports;
    let consequence = match diagnostic.severity {
        Severity::Error => {
            reports.errors += 1;
            reports.on_error
        }
        Severity::Warning => {
            reports.warnings += 1;
            reports.on_warning
        }
        Severity::Note | Severity::Explanation => Consequence::Print,
    };
    machine.streams.report(diagnostic);
    if consequence == Consequence::Halt { Err(ErrorKind::Halt(1).into()) } else { Ok(()) }
}

/// `name/arity`, as a program would write it.
pub fn indicator_text(machine: &Machine, functor: Functor) -> String {
    let (mut name, options) = (String::new(), WriteOptions::writeq());
    write_term(&mut name, &machine.heap, &machine.syntax, functor.name.into(), &options);
    format!("{name}/{}", functor.arity)
}
