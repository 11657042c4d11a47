//! Shows a program's own messages, and the warnings that it asks for.

use super::database::referred_to;
use crate::advice::{describe, describe_findings};
use crate::builtins::arguments::options::expect_choice;
use crate::builtins::arguments::text::expect_any_text;
use crate::check::Finding;
use crate::check::program::{doomed_goals, undefined_predicates};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::load::reports::report;
use crate::term::{Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Output,
        "check",
        |m, _| warn_of(m, undefined_predicates).and_then(|_| warn_of(m, doomed_goals)),
        "Warns of the goals in the loaded files that will raise an error.",
    ),
    Builtin::det(
        Output,
        "list_undefined",
        |m, _| warn_of(m, undefined_predicates),
        "Warns of each predicate that is called and not defined.",
    ),
    Builtin::det(
        Output,
        "$report_text(+Kind, +Text)",
        report_text,
        "Shows a message that is already in words.",
    ),
    Builtin::det(
        Output,
        "$report_term(+Kind, +Term)",
        report_term,
        "Shows an exception, or any other term, as a message.",
    ),
    Builtin::det(
        Output,
        "$report_clause(+Kind, +Text, +Reference)",
        report_clause,
        "Shows a message with the source of a clause.",
    ),
    Builtin::det(
        Pure,
        "$message_text(+Term, -Text)",
        message_text,
        "Text is what a message says of Term.",
    ),
];

fn warn_of(machine: &mut Machine, check: fn(&mut Machine) -> Vec<Finding>) -> Result<bool> {
    let findings = check(machine);
    let warnings = describe_findings(machine, findings);
    warnings.into_iter().try_for_each(|warning| report(machine, warning)).map(|()| true)
}

/// Shows a message as the kind that `print_message/2` was given.
fn report_as(machine: &mut Machine, kind: Cell, mut diagnostic: Diagnostic) -> Result<bool> {
    let is_quiet = machine.streams.is_quiet;
    let kinds = [
        ("error", Some(Severity::Error)),
        ("warning", Some(Severity::Warning)),
        ("silent", None),
        ("banner", None),
        ("informational", Some(Severity::Note).filter(|_| !is_quiet)),
    ];
    let Some(severity) =
        expect_choice(&machine.heap, kind, "kind", &kinds).unwrap_or(Some(Severity::Note))
    else {
        return Ok(true);
    };
    diagnostic.severity = severity;
    report(machine, diagnostic).map(|()| true)
}

fn report_text(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_any_text(&machine.heap, args[1])?.into_owned();
    report_as(machine, args[0], Diagnostic::error("message", text))
}

fn report_clause(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = expect_any_text(&machine.heap, args[1])?.into_owned();
    let (_, stored) = referred_to(machine, args[2])?;
    let place = stored.clause.origin.as_ref().map(|origin| origin.place.clone());
    report_as(machine, args[0], Diagnostic::error("test", text).at(place, "this test"))
}

fn report_term(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let diagnostic = describe(machine, args[1]);
    report_as(machine, args[0], diagnostic)
}

fn message_text(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = describe(machine, args[0]).message;
    let text = machine.heap.string(&text);
    Ok(machine.unify(args[1], text))
}
