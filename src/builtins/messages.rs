//! Says in words what an exception means, and shows a program's own messages.

use super::option_lists::expect_choice;
use super::text::expect_any_text;
use super::writing::term_text;
use super::{advice, unbound};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::load::libraries::Libraries;
use crate::load::near_names::nearest;
use crate::load::progress::Loads;
use crate::load::reports::report;
use crate::load::{libraries, scope};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Functor, Result};

pub const TABLE: &[Builtin] = &[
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

/// A term as a message shows it: quoted, and cropped to what a person can read.
pub fn quote(machine: &Machine, term: Cell) -> String {
    const MOST_CHARACTERS: usize = 300;
    let variables = machine.heap.variables(term).into_iter().take(MOST_CHARACTERS);
    let variable_names = variables.map(|variable| (variable, "_".to_owned())).collect();
    let options = WriteOptions {
        spaced: true,
        max_depth: 10,
        crop_at: Some(4 * MOST_CHARACTERS + 4),
        variable_names,
        ..WriteOptions::writeq()
    };
    let mut text = term_text(machine, term, &options);
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(end.., "...");
    }
    text
}

/// The message for a ball that nothing caught, at the goal that raised it.
pub fn describe(machine: &mut Machine, ball: Cell) -> Diagnostic {
    let loading = machine.states.get::<Loads>().open.last().and_then(|load| load.place.clone());
    let place = machine.error_place.take().or(loading);
    let Some([formal, context]) = machine.heap.matches(ball, Atom::ERROR) else {
        return Diagnostic::error(
            "exception",
            format!("Unhandled exception: {}", quote(machine, ball)),
        )
        .at(place, "thrown here");
    };
    let [culprit, detail] = machine.heap.matches(context, Atom::CONTEXT).unwrap_or([Cell::NIL; 2]);
    let detail = machine
        .heap
        .atom_text(detail)
        .filter(|_| detail != Cell::NIL)
        .or(machine.heap.as_string(detail))
        .map(str::to_owned);
    let (_, culprit) = machine.heap.strip_module(Atom::USER, culprit);
    let mut diagnostic = if detail.as_deref() == Some(crate::term::Error::OVERSIZED) {
        let help = "Check the size that this goal asks for. If it is meant, raise --stack-limit.";
        Diagnostic::error("resource", "Not enough memory").with_help(help)
    } else {
        describe_formal(machine, formal)
    };
    // The detail for a list in arithmetic is about character codes, which few ever mean.
    let is_about_codes = machine
        .heap
        .as_compound(formal)
        .is_some_and(|it| machine.heap.args(it).next() == Some(Cell::NIL))
        && diagnostic.code == "type";
    if let Some(detail) = detail.filter(|_| !is_about_codes) {
        diagnostic.message += &if diagnostic.code == "syntax_error" {
            format!(": {detail}")
        } else {
            format!(" ({detail})")
        };
    }
    let names_culprit = machine.heap.as_compound(culprit).is_some()
        && !matches!(diagnostic.code, "unknown_procedure" | "syntax_error" | "stack");
    let label = if names_culprit {
        format!("raised by {}", quote(machine, culprit))
    } else {
        "here".to_owned()
    };
    if place.is_none() && names_culprit {
        diagnostic.message += &format!(", {label}");
    }
    advise(machine, diagnostic.at(place, label), formal)
}

/// Adds what the source of the goals that were in progress says about an error.
fn advise(machine: &mut Machine, mut diagnostic: Diagnostic, formal: Cell) -> Diagnostic {
    let goals = std::mem::take(&mut machine.error_goals);
    if diagnostic.code == "stack" {
        return advice::with_recursion(machine, diagnostic, &goals);
    }
    let Some(innermost) = goals.first() else { return diagnostic };
    let fix = match diagnostic.code {
        "instantiation" => unbound::explain(machine, innermost),
        "type" if diagnostic.message.contains("expected output") => {
            advice::text_for_stream(machine, innermost)
        }
        "type" => {
            let found =
                machine.heap.as_compound(formal).and_then(|error| machine.heap.args(error).nth(1));
            let functor = found.and_then(|found| functor_of(machine, found));
            functor
                .and_then(|functor| {
                    advice::atom_for_variable(innermost, machine.heap.atoms.text(functor.name))
                })
                .or_else(|| advice::predicate_for_function(machine, innermost))
                .or_else(|| advice::arithmetic_on_data(machine, innermost))
        }
        "existence" | "domain" if diagnostic.message.contains(" stream ") => {
            advice::text_for_stream(machine, innermost)
        }
        _ => None,
    };
    let lines: Vec<String> = [diagnostic.help.take().or(fix), advice::backtrace(machine, &goals)]
        .into_iter()
        .flatten()
        .collect();
    diagnostic.help = (!lines.is_empty()).then(|| lines.join("\n"));
    diagnostic
}

/// What a query that the user has just stopped was doing, if that was a recursion.
pub fn describe_interrupt(machine: &mut Machine) -> Option<Diagnostic> {
    let goals = std::mem::take(&mut machine.error_goals);
    let opening =
        Diagnostic::new(Severity::Explanation, "recursion", "The query was in a recursion");
    Some(advice::with_recursion(machine, opening, &goals))
        .filter(|explained| explained.help.is_some())
}

fn describe_formal(machine: &mut Machine, formal: Cell) -> Diagnostic {
    let unknown = |machine: &Machine| {
        Diagnostic::error("exception", format!("Unhandled error: {}", quote(machine, formal)))
    };
    let Some(compound) = machine.heap.as_callable(formal) else { return unknown(machine) };
    let terms: Vec<Cell> = machine.heap.args(compound).take(4).collect();
    let quoted: Vec<String> = terms.iter().map(|&term| quote(machine, term)).collect();
    let args: Vec<&str> = quoted.iter().map(String::as_str).collect();
    let words = |name: &str| name.replace('_', " ");
    let (code, message) = match (&*machine.heap.atoms.shared_text(compound.name), &args[..]) {
        ("instantiation_error", []) => {
            ("instantiation", "Arguments are not sufficiently instantiated".into())
        }
        ("uninstantiation_error", [found]) => {
            ("uninstantiation", format!("Expected an unbound variable, found {found}"))
        }
        ("type_error", ["evaluable", found]) => {
            ("type", format!("Arithmetic: {found} is not a number or a function"))
        }
        ("type_error", ["[]", found]) => ("type", format!("Arithmetic: {found} is not a number")),
        ("type_error", ["predicate_indicator", found]) => {
            let message = format!("Type error: expected predicate indicator, found {found}");
            let help = "Write the predicate's name and its number of arguments, as in `likes/2`.";
            return Diagnostic::error("type", message).with_help(help);
        }
        ("type_error", [kind, found]) => {
            ("type", format!("Type error: expected {}, found {found}", words(kind)))
        }
        ("domain_error", ["prolog_text", name]) => {
            ("domain", format!("{name} is not a Prolog program"))
        }
        ("domain_error", [kind, found]) => {
            ("domain", format!("Domain error: expected {}, found {found}", words(kind)))
        }
        ("existence_error", ["procedure", name]) => {
            return unknown_procedure(machine, terms[1], name);
        }
        ("existence_error", ["source_sink", name]) => {
            return missing_source(machine, terms[1], name);
        }
        ("existence_error", ["matching_rule", goal]) => {
            ("existence", format!("No `=>` rule matches {goal}"))
        }
        ("existence_error", [kind, name]) => {
            ("existence", format!("There is no {} {name}", words(kind)))
        }
        ("existence_error", [kind, name, whole]) => {
            ("existence", format!("There is no {} {name} in {whole}", words(kind)))
        }
        ("permission_error", ["modify", "static_procedure", name]) => {
            return static_procedure(machine, terms[2], name);
        }
        ("permission_error", [action, kind, name]) => {
            ("permission", format!("No permission to {} {} {name}", words(action), words(kind)))
        }
        ("determinism_error", [culprit, _, how, kind]) => {
            let subject = if *kind == "guard" { "What follows `$` in " } else { "" };
            let outcome = if *how == "fail" { "failed" } else { "left a choice point" };
            ("determinism", format!("{subject}{culprit} must have one answer, but it {outcome}"))
        }
        ("occurs_check", [_, term]) => {
            ("occurs_check", format!("A variable cannot be unified with {term}, which contains it"))
        }
        ("representation_error", [limit]) => {
            ("representation", format!("A value is beyond the limit {limit}"))
        }
        ("evaluation_error", ["zero_divisor"]) => {
            ("evaluation", "Arithmetic: division by zero".into())
        }
        ("evaluation_error", ["undefined"]) => {
            ("evaluation", "Arithmetic: the result is undefined".into())
        }
        ("evaluation_error", [cause]) => ("evaluation", format!("Arithmetic: {}", words(cause))),
        ("resource_error", ["stack"]) => {
            let help = "A recursion that never ends is the usual cause. If the program does need more, raise --stack-limit.";
            return Diagnostic::error("stack", "Stack limit exceeded").with_help(help);
        }
        ("resource_error", [resource]) => ("resource", format!("Not enough {}", words(resource))),
        ("syntax_error", [_]) => ("syntax_error", "Syntax error".into()),
        ("format", [_]) => (
            "format",
            format!("format/2: {}", expect_any_text(&machine.heap, terms[0]).unwrap_or_default()),
        ),
        ("conditional_compilation_error", [_, directive]) => {
            ("conditional", format!("`:- {directive}` has no `:- if` before it"))
        }
        ("context_error", ["nodirective", goal]) => {
            ("context", format!("{goal} works only as a directive in a file"))
        }
        ("context_error", [_]) if args[0].starts_with("plunit_close") => {
            ("context", "This end_tests/1 does not match a begin_tests/1".into())
        }
        ("plunit", ["incompatible_options", options]) => {
            ("test", format!("A test can expect only one of {options}"))
        }
        ("io_error", [action, stream]) => ("io", format!("Cannot {action} {stream}")),
        ("system_error", []) => ("system", "The operating system refused".into()),
        ("assertion_failed", [goal]) | ("assertion_error", [_, goal]) => {
            ("assertion", format!("Assertion failed: {goal}"))
        }
        _ => return unknown(machine),
    };
    Diagnostic::error(code, message)
}

fn functor_of(machine: &Machine, indicator: Cell) -> Option<Functor> {
    crate::load::declarations::indicator(&machine.heap, Atom::USER, indicator)
        .ok()
        .map(|(_, functor)| functor)
}

fn unknown_procedure(machine: &mut Machine, indicator: Cell, name: &str) -> Diagnostic {
    let mut diagnostic =
        Diagnostic::error("unknown_procedure", format!("Unknown procedure: {name}"));
    let functor = functor_of(machine, indicator);
    diagnostic.help = functor.and_then(|functor| unknown_procedure_help(machine, functor));
    diagnostic
}

/// Why a predicate may be unknown, or what may have been meant.
pub fn unknown_procedure_help(machine: &mut Machine, functor: Functor) -> Option<String> {
    let database = &machine.database;
    let defined = database
        .all()
        .map(|id| &database[id])
        .filter(|other| other.module == Atom::USER && other.is_defined());
    let users = defined
        .filter(|other| other.functor.name == functor.name)
        .map(|other| other.functor.arity as usize);
    let text = machine.heap.atoms.shared_text(functor.name);
    let arities = users
        .chain(database.builtins().iter().filter(|row| row.name == &*text).map(|row| row.arity));
    let others: Vec<String> =
        arities.map(|arity| format!("{}/{arity}", quote(machine, functor.name.into()))).collect();
    Some(if matches!(functor.name, Atom::NECK | Atom::GRAMMAR_ARROW) {
        "Rules and directives belong in a file. To type them here, start with `[user].`".to_owned()
    } else if let Some(topic) = scope::of_predicate(&text) {
        format!("Hornbook does not have {topic}.")
    } else if let Some(library) = libraries::exporter(machine, functor, |_| true) {
        format!("It comes with `:- use_module(library({})).`", library.name)
    } else if advice::is_grammar_rule(machine, Functor { arity: functor.arity + 1, ..functor }) {
        format!("{text} is a grammar rule. Give it its list through phrase/2.")
    } else if !others.is_empty() {
        format!("With another number of arguments, there is {}.", others.join(" and "))
    } else {
        return advice::similar_predicate(machine, functor)
            .or_else(|| advice::name_from_elsewhere(&text, functor.arity));
    })
}

fn missing_source(machine: &mut Machine, source: Cell, name: &str) -> Diagnostic {
    let Ok(Some(library)) = crate::load::files::library_name(&machine.heap, source) else {
        let mut diagnostic =
            Diagnostic::error("existence", format!("The file {name} does not exist"));
        let is_library = machine.states.get::<Libraries>().all.iter().any(|it| it.name == name);
        diagnostic.help = advice::similar_file(machine, source)
            .or_else(|| is_library.then(|| format!("Did you mean library({name})?")));
        return diagnostic;
    };
    let diagnostic = Diagnostic::error("existence", format!("Hornbook does not have {name}"));
    match scope::of_library(&library) {
        Some(topic) => diagnostic.with_help(format!("It leaves out {topic} on purpose.")),
        None => {
            let known = machine.states.get::<Libraries>().all.iter().map(|known| known.name);
            let help =
                nearest(&library, known).map(|meant| format!("Did you mean library({meant})?"));
            Diagnostic { help, ..diagnostic }
        }
    }
}

fn static_procedure(machine: &Machine, indicator: Cell, name: &str) -> Diagnostic {
    let is_built_in = functor_of(machine, indicator)
        .is_some_and(|functor| crate::load::is_protected(&machine.heap.atoms, functor));
    let help = if name == "(',')/2" {
        "A clause cannot start with goals joined by commas. Is there a full stop where a comma was meant, or the reverse?".to_owned()
    } else if name == "(;)/2" {
        "A clause cannot start with goals joined by `;`. End each fact with a full stop, and write `:-` after a rule's head.".to_owned()
    } else if name == "(:)/2" {
        "Between a rule's head and its body, write `:-`, with no space inside it.".to_owned()
    } else if name == "(->)/2" {
        "Between a rule's head and its body, write `:-`. In a grammar rule, write `-->`.".to_owned()
    } else if is_built_in && name.starts_with('(') {
        format!("{name} is built in, and cannot be stated as a fact. Use it in the body of a rule.")
    } else if is_built_in {
        format!("{name} is built in. Give your predicate another name.")
    } else {
        format!(
            "To change it while the program runs, declare `:- dynamic {name}.` before its clauses."
        )
    };
    Diagnostic::error("permission", format!("No permission to modify static procedure {name}"))
        .with_help(help)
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
    let (_, stored) = super::database::referred_to(machine, args[2])?;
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
