//! Messages for what goes wrong while a file is loaded.

use super::edits::{
    colon_for_neck, declare_before, declare_first, fix, rest_from, spaced, stop_of, whole_clause,
    write,
};
use super::quoting::{declaration, quote};
use super::{Advice, names, syntax};
use crate::compile::PredicateId;
use crate::diagnostic::{Diagnostic, Fix};
use crate::engine::Machine;
use crate::load::mistakes::LoadMistake;
use crate::load::reports::{indicator_text, report};
use crate::source::{Place, Span};
use crate::term::{Atom, Cell, Result};

pub(super) fn report_mistake(machine: &mut Machine, mistake: LoadMistake) -> Result<()> {
    let diagnostic = match mistake {
        LoadMistake::Syntax(error, source) => syntax::unreadable_clause(&error, &source),
        LoadMistake::StrayGoals { rule, goals } => stray_goals(&rule, goals),
        LoadMistake::Discontiguous { predicate, clause, earlier } => {
            discontiguous(machine, predicate, clause, earlier)
        }
        LoadMistake::Redefinition { predicate, clause, replaced } => {
            redefinition(machine, predicate, clause, replaced)
        }
        LoadMistake::UnendedIf(last) => {
            let end = last.as_ref().and_then(|last| {
                let rest = rest_from(last, last.span.end);
                let start = if rest.text().ends_with('\n') { "" } else { "\n" };
                fix("Add `:- endif.`", last, [(rest.span.after(), format!("{start}:- endif.\n"))])
            });
            let error = Diagnostic::error("conditional", "An `:- if` has no `:- endif`");
            Advice::default().offering(end).onto(error.at(last, "the file ends here"))
        }
    };
    report(machine, diagnostic)
}

/// The message for a clause that does not load, if the cause is a colon in the place of its neck.
pub(super) fn colon_as_cause(clause: &Place, code: &'static str) -> Option<Diagnostic> {
    let colon = colon_for_neck(clause)?;
    let error = Diagnostic::error(code, "This rule has `:` instead of `:-`");
    let advice = Advice::saying("Write `:-` between a rule's head and its body.");
    let neck = write(clause, colon, &spaced(clause, colon, ":-"));
    Some(advice.offering(neck).onto(error.at(clause.with(colon), "here")))
}

fn stray_goals(rule: &Place, goals: Place) -> Diagnostic {
    if let Some(error) = colon_as_cause(&goals, "stray_goals") {
        return error;
    }
    let stop = stop_of(rule);
    let message = "This full stop ends the rule, and the goals after it belong to no clause";
    let error = Diagnostic::error("stray_goals", message)
        .at(stop.map(|stop| rule.with(stop)), "the rule ends here")
        .at(goals, "these are left over");
    Advice::saying("Write a comma to go on with the rule.")
        .offering(fix("Change the full stop to a comma", rule, stop.map(|stop| (stop, ","))))
        .onto(error)
}

fn discontiguous(
    machine: &mut Machine,
    id: PredicateId,
    clause: Place,
    earlier: Place,
) -> Diagnostic {
    let functor = machine.database[id].functor;
    let name = indicator_text(machine, functor);
    let first = names::first_clause(machine, id).filter(|first| first.name() == clause.name());
    let directive = declaration(machine, "discontiguous", functor);
    let advice = Advice::saying(format!(
        "Move them together, or declare `:- discontiguous {name}.` All of them are loaded."
    ))
    .offering([declare_before(first.as_ref().unwrap_or(&clause), &directive)])
    .offering(move_up(&clause, &earlier));
    let warning =
        Diagnostic::warning("discontiguous", format!("The clauses of {name} are not together"));
    advice.onto(warning.at(clause, "this clause").at(earlier, "the clause before it"))
}

fn move_up(clause: &Place, earlier: &Place) -> Option<Fix> {
    let (moved, text) = (whole_clause(clause)?, &clause.source.text);
    // The layout before the clause goes with it.
    let start = text[..moved.start as usize].trim_end().len();
    let is_last_on_line = text[moved.end as usize..].chars().next().is_none_or(|next| next == '\n');
    let taken = if is_last_on_line { Span::new(start, moved.end as usize) } else { moved };
    let edits = [
        (whole_clause(earlier)?.after(), format!("\n{}", &text[moved.range()])),
        (taken, String::new()),
    ];
    // What follows the earlier clause on its line must not end up in this one's comment.
    let has_room = text.get(edits[0].0.end as usize..)?.starts_with('\n');
    fix("Move this clause up", clause, edits)
        .filter(|_| has_room && earlier.name() == clause.name())
}

fn redefinition(
    machine: &mut Machine,
    id: PredicateId,
    clause: Place,
    replaced: Option<Place>,
) -> Diagnostic {
    let functor = machine.database[id].functor;
    let name = indicator_text(machine, functor);
    let (message, help, fix) = match replaced {
        Some(earlier) => {
            let directive = declaration(machine, "multifile", functor);
            let mut both = declare_before(&earlier, &directive);
            both.edits.extend(declare_before(&clause, &directive).edits);
            (
                format!("This replaces the definition of {name} at {}", earlier.file_and_line()),
                format!(
                    "To keep the clauses of both files, declare `:- multifile {name}.` in each."
                ),
                both,
            )
        }
        None => (
            format!("This replaces the clauses of {name} that were asserted"),
            format!("To keep both, declare `:- dynamic {name}.` first."),
            declare_first(&clause, &declaration(machine, "dynamic", functor)),
        ),
    };
    let warning = Diagnostic::warning("redefinition", message).at(clause, "defined again here");
    Advice::saying(help).offering([fix]).onto(warning)
}

pub fn failed_directive(machine: &mut Machine) -> Diagnostic {
    let place = machine.parts.loader().loads.place();
    Diagnostic::warning("directive_failed", "This directive failed").at(place, "has no answer")
}

/// For a goal that was put off, by a `kind` of directive such as `initialization`.
pub fn failed_goal(machine: &Machine, kind: &str, goal: Cell) -> Diagnostic {
    let goal = quote(machine, machine.heap.strip_module(Atom::USER, goal).1);
    Diagnostic::warning("directive_failed", format!("The {kind} goal {goal} failed"))
}
