//! A sentence for each kind of error term.

use super::{Site, functor_of, protected};
use crate::advice::quoting::{plain_text, quote};
use crate::advice::{goals, names};
use crate::diagnostic::Diagnostic;
use crate::engine::Machine;
use crate::syntax::words as tokens;
use crate::term::{Atom, Cell};

/// The message for the first argument of `error/2`.
pub(super) fn describe(machine: &mut Machine, formal: Cell, site: &Site) -> Diagnostic {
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
        ("type_error", ["free_of_attvar", found]) => {
            let help = "A table cannot keep constraints. Post them after the call, or label the variables before it.";
            // An answer is kept as the values of the call's variables, which show nothing.
            let found = if found.starts_with("{}") { "an answer of a tabled goal" } else { found };
            let message = format!("Type error: {found} has a variable with constraints on it");
            return Diagnostic::error("type", message).with_help(help);
        }
        ("type_error", ["integer", found]) if machine.heap.as_pair(terms[1]).is_some() => {
            let error =
                Diagnostic::error("type", format!("Type error: expected integer, found {found}"));
            let advice = site.place.as_ref().and_then(|goal| goals::for_domain(goal, true));
            return advice.unwrap_or_default().onto(error);
        }
        ("type_error", ["callable", found])
            if site.is_loaded_term
                && site.place.iter().flat_map(tokens).any(|it| it.text == "-->")
                && machine.heap.as_number(terms[1]).is_some() =>
        {
            let error =
                Diagnostic::error("type", format!("Type error: {found} is no grammar rule"));
            return error.with_help(format!("A terminal needs list brackets: `[{found}]`."));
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
            let error =
                Diagnostic::error("unknown_procedure", format!("Unknown procedure: {name}"));
            let Some(functor) = functor_of(&machine.heap, terms[1]) else { return error };
            let advice =
                names::for_unknown(machine, functor, site.place.as_slice(), site.is_in_program);
            return advice.onto(error);
        }
        ("existence_error", ["source_sink", _]) => {
            return names::missing_source(machine, terms[1], site.place.as_slice());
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
            let message = format!("No permission to modify static procedure {name}");
            return protected::advice(machine, terms[2], site)
                .onto(Diagnostic::error("permission", message));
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
        ("representation_error", ["acyclic_term"]) => {
            ("representation", "The term is cyclic: it contains itself".into())
        }
        ("representation_error", [limit]) => {
            ("representation", format!("A value is beyond the limit on its kind: {}", words(limit)))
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
        ("format", [_]) => ("format", format!("format/2: {}", plain_text(machine, terms[0]))),
        ("format_argument_type", [letter, found]) => {
            let letter = letter.trim_matches('\'');
            let error =
                Diagnostic::error("format", format!("format/2: ~{letter} cannot write {found}"));
            return error
                .with_help("~d takes an integer, ~2f any number, ~s a text, and ~w any term.");
        }
        ("conditional_compilation_error", [_, directive]) => {
            ("conditional", format!("`:- {directive}` has no `:- if` before it"))
        }
        ("context_error", ["nodirective", goal]) => {
            ("context", format!("{goal} works only as a directive in a file"))
        }
        ("context_error", [_]) if is_named(machine, terms[0], "plunit_close") => {
            ("context", "This end_tests/1 does not match a begin_tests/1".into())
        }
        ("plunit", ["incompatible_options", options]) => {
            ("test", format!("A test can expect only one of {options}"))
        }
        ("io_error", [action, stream]) => ("io", format!("Cannot {action} {stream}")),
        ("system_error", []) => ("system", "The operating system refused".into()),
        ("assertion_failed", [_]) | ("assertion_error", [_, _]) => {
            let goal =
                quote(machine, machine.heap.strip_module(Atom::USER, terms[args.len() - 1]).1);
            ("assertion", format!("Assertion failed: {goal}"))
        }
        _ => return unknown(machine),
    };
    Diagnostic::error(code, message)
}

/// What follows "Syntax error", for an error term that comes with no sentence.
pub(super) fn syntax_cause(machine: &Machine, formal: Cell) -> String {
    let cause = machine.heap.as_compound(formal).map_or(formal, |it| machine.heap.arg(it, 0));
    match machine.heap.atom_text(cause) {
        Some("illegal_number") => ": the text is not a number".to_owned(),
        Some(cause) => format!(": {}", cause.replace('_', " ")),
        None => format!(": {}", quote(machine, cause)),
    }
}

fn is_named(machine: &Machine, term: Cell, name: &str) -> bool {
    machine.heap.as_callable(term).is_some_and(|term| machine.heap.atoms.text(term.name) == name)
}
