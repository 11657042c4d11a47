//! Warnings for what `check` finds.

use super::edits::{fix, write};
use super::{Advice, goals, names};
use crate::check::modes::Need;
use crate::check::slips::Slip;
use crate::check::{Finding, SingletonCause, Singletons, clauses};
use crate::diagnostic::{Diagnostic, Fix};
use crate::engine::Machine;
use crate::load::clauses::Layout;
use crate::load::reports::{indicator_text, report};
use crate::source::Place;
use crate::syntax::{Highlight, words};
use crate::term::{Cell, Result};

/// How many singletons of one clause are pointed at.
const SINGLETONS_SHOWN: usize = 8;

/// How many undefined predicates get advice at once. Each is compared with every known name.
const MOST_UNDEFINED: usize = 100;

/// Warns of what is wrong with a term that is being loaded.
pub(super) fn review_term(machine: &mut Machine, term: Cell, layout: &Layout) -> Result<()> {
    let style = machine.parts.loader().loads.style;
    for finding in clauses::findings(&machine.heap, term, layout, style).into_iter().flatten() {
        let warning = describe(machine, finding, true);
        report(machine, warning)?;
    }
    Ok(())
}

pub fn describe_findings(machine: &mut Machine, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let numbered = findings.into_iter().enumerate();
    numbered.map(|(number, it)| describe(machine, it, number < MOST_UNDEFINED)).collect()
}

fn describe(machine: &mut Machine, finding: Finding, may_search: bool) -> Diagnostic {
    let doomed = |goal| {
        Diagnostic::warning("arithmetic", "This arithmetic will raise an error")
            .at(goal, "evaluated here")
    };
    match finding {
        Finding::Singletons(found) => singletons(found),
        Finding::Reassignment { variable: name, goal, clause } => {
            let message =
                format!("This goal always fails: {name} cannot be changed once it has a value");
            let warning = Diagnostic::warning("reassignment", message);
            Advice::saying(format!(
                "Give the result a new variable, such as {name}1, and use that from here on."
            ))
            .offering(new_variable(&name, &goal, &clause))
            .onto(warning.at(goal, format!("{name} is on both sides")))
        }
        Finding::ListOfFiles(list) => {
            let message = "This list is taken as facts, and loads nothing";
            Advice::saying("To load files, start the line with `:-`.")
                .offering(fix("Add `:-`", &list, [(list.span.before(), ":- ")]))
                .onto(Diagnostic::warning("list_clause", message).at(list, "a clause"))
        }
        Finding::Undefined { functor, calls } => {
            let message =
                format!("{} is called, but not defined", indicator_text(machine, functor));
            let warning =
                Diagnostic::warning("undefined", message).at(calls[0].clone(), "called here");
            let advice = may_search.then(|| names::for_unknown(machine, functor, &calls, true));
            advice.unwrap_or_default().onto(warning)
        }
        Finding::Static { predicate, goal } => {
            let name = indicator_text(machine, machine.database[predicate].functor);
            let warning =
                Diagnostic::warning("static", format!("{name} is changed, but is not dynamic"));
            Advice::saying(format!("Declare `:- dynamic {name}.` before its clauses."))
                .offering(names::make_dynamic(machine, predicate))
                .onto(warning.at(goal, "changed here"))
        }
        Finding::AtomForVariable { atom, variable, goal } => {
            goals::atom_for_variable(&goal, &atom, &variable).onto(doomed(goal))
        }
        Finding::Early(early) => {
            let name = &early.variable;
            let (code, message) = match (early.need, &early.binder) {
                (Need::Number, None) => ("arithmetic", "This call will raise an error".to_owned()),
                (Need::Number, _) => ("arithmetic", too_early("call", name)),
                _ => ("early_test", too_early("goal", name)),
            };
            let label = format!("{name} is needed here");
            goals::for_early(&early, false)
                .onto(Diagnostic::warning(code, message).at(early.goal, label))
        }
        Finding::Slip(found, place) => slip(machine, found, place),
        Finding::Unbound(unbound, goal) => {
            let mut warning = goals::for_unbound(&unbound, &goal).onto(doomed(goal.place));
            if unbound.binder.is_some() {
                warning.message = too_early("arithmetic", &unbound.name);
            }
            warning
        }
    }
}

fn too_early(what: &str, variable: &str) -> String {
    format!("This {what} comes too early, while {variable} has no value yet")
}

fn slip(machine: &mut Machine, slip: Slip, place: Place) -> Diagnostic {
    let (code, message, label, advice) = match slip {
        Slip::FreeVariable { name } => (
            "free_variable",
            format!("{name}/3 gives a separate list for each value of `{}`", place.text()),
            "a free variable",
            Advice::saying(names::one_list(name)),
        ),
        Slip::Caret => (
            "caret",
            "`^` in findall/3 will raise an error".to_owned(),
            "called as a goal",
            Advice::saying(names::CARET),
        ),
        Slip::ListBeforeIn => (
            "list_before_in",
            "This constraint will raise an error".to_owned(),
            "it has a list",
            goals::for_domain(&place, true).unwrap_or_default(),
        ),
        Slip::ShortLambda { parameters, arguments } => (
            "lambda",
            format!(
                "This lambda is called with {arguments} arguments, but names only {parameters}"
            ),
            "called here",
            Advice { help: names::added_arguments(&place), fixes: Vec::new() },
        ),
        Slip::NotYetAsserted(functor) => (
            "not_dynamic",
            format!(
                "{} is called before it is asserted, and is not dynamic",
                indicator_text(machine, functor)
            ),
            "an error, the first time",
            names::for_asserted(machine, functor, Some(&place)),
        ),
    };
    advice.onto(Diagnostic::warning(code, message).at(place, label))
}

fn singletons(Singletons { variables, clause, cause }: Singletons) -> Diagnostic {
    let names: Vec<&str> = variables.iter().map(Place::text).collect();
    let (first, plural) = (&variables[0], if names.len() > 1 { "s" } else { "" });
    let (name, mut shown) = (first.text(), &variables[..names.len().min(SINGLETONS_SHOWN)]);
    let advice = match &cause {
        Some(SingletonCause::Misspelt { variable, meant }) => {
            shown = std::slice::from_ref(variable);
            let title = format!("Change `{}` to `{meant}`", variable.text());
            Advice::saying(format!(
                "Did you mean {meant}? {} is another variable, since its spelling differs.",
                variable.text()
            ))
            .offering(fix(title, &clause, [(variable.span, meant)]))
        }
        Some(SingletonCause::ProperName) => {
            let (small, quoted) = (name.to_lowercase(), format!("'{name}'"));
            Advice::saying(format!(
                "With its capital letter, {name} is a variable and matches anything. For a name, write {small} or {quoted}. If any value will do, write `_`."
            ))
            .offering(write(first, first.span, &small))
            .offering(write(first, first.span, &quoted))
        }
        None => Advice::saying(format!(
            "Check the spelling. If the value does not matter, write `_` or `_{name}`."
        )),
    };
    let message = format!("Singleton variable{plural}: {}", names.join(", "));
    let label =
        |warning: Diagnostic, variable: &Place| warning.at(variable.clone(), "appears only here");
    let warning = shown.iter().fold(Diagnostic::warning("singleton", message), label);
    advice.offering(mark_unused(&variables, &clause)).onto(warning)
}

/// Starts each name with `_`, unless that would make it another variable of the clause.
fn mark_unused(variables: &[Place], clause: &Place) -> Option<Fix> {
    let taken: rustc_hash::FxHashSet<&str> =
        words(clause).filter_map(|word| word.text.strip_prefix('_')).collect();
    let marked = |name| if taken.contains(name) { "_".to_owned() } else { format!("_{name}") };
    let title = match variables {
        [only] => format!("Write `{}`", marked(only.text())),
        _ => "Start each of these names with `_`".to_owned(),
    };
    fix(title, clause, variables.iter().map(|variable| (variable.span, marked(variable.text()))))
}

/// Gives the result of `goal` a new name, there and in the rest of its branch.
fn new_variable(name: &str, goal: &Place, clause: &Place) -> Option<Fix> {
    let mut numbered = (1..).map(|number| format!("{name}{number}"));
    let new = numbered.find(|new| words(clause).all(|word| word.text != new))?;
    let depth = words(clause).find(|word| word.span.start >= goal.span.start)?.depth;
    let later = words(clause)
        .skip_while(|word| word.span.start < goal.span.end)
        .take_while(|word| word.depth > depth || (word.depth == depth && word.text != ";"));
    let result = words(goal).find(|word| word.kind == Highlight::Variable);
    let mentions = result.into_iter().chain(later).filter(|word| word.text == name);
    fix(format!("Call the result {new}"), clause, mentions.map(|word| (word.span, &new)))
}
