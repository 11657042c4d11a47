//! Advice for a predicate, a file or a library that is not there, or not as the program needs it.

use std::path::{Path, PathBuf};

use super::edits::{declare_before, declare_first, fix, is_name, rename};
use super::quoting::{atom_source, declaration, quote};
use super::{Advice, left_out};
use crate::check::near_names::{nearest, nearest_file};
use crate::check::program;
use crate::check::unbound::reread;
use crate::compile::PredicateId;
use crate::diagnostic::{Diagnostic, Fix};
use crate::engine::Machine;
use crate::load::files::{library_name, path_text};
use crate::load::libraries;
use crate::source::{Place, Span};
use crate::syntax::{Word, words};
use crate::term::{Atom, Cell, Functor};

pub(super) const BACKSLASHES: &str = "Inside quotes, a backslash starts an escape. Write a Windows path with `/`, as in 'C:/work/family.pl'.";

/// Where the first clause of a predicate is written.
pub(super) fn first_clause(machine: &Machine, id: PredicateId) -> Option<Place> {
    Some(machine.database[id].clauses().next()?.clause.origin.as_ref()?.place.clone())
}

pub(super) fn make_dynamic(machine: &mut Machine, id: PredicateId) -> Option<Fix> {
    let directive = declaration(machine, "dynamic", machine.database[id].functor);
    Some(declare_before(&first_clause(machine, id)?, &directive))
}

/// Why a predicate may be unknown, or what may have been meant by these calls of it. Only a
/// program can be given a declaration.
pub(super) fn for_unknown(
    machine: &mut Machine,
    functor: Functor,
    calls: &[Place],
    is_in_program: bool,
) -> Advice {
    let name = machine.heap.atoms.shared_text(functor.name);
    let declare = |directive: &str| {
        calls.first().filter(|_| is_in_program).map(|call| declare_first(call, directive))
    };
    let others = other_arities(machine, functor);
    if matches!(functor.name, Atom::NECK | Atom::GRAMMAR_ARROW) {
        Advice::saying(
            "Rules and directives belong in a file. To type them here, start with `[user].`",
        )
    } else if functor == Functor::new(Atom::CARET, 2) {
        Advice::saying(
            "`^` belongs only in the goal of bagof/3 or setof/3. findall/3 needs none, so leave it out there.",
        )
    } else if program::is_asserted(machine, functor) {
        let directive = declaration(machine, "dynamic", functor);
        Advice::saying(format!("It is asserted, but has been called before that. Declare `:- {directive}.`, so that it fails until then."))
            .offering(declare(&directive))
    } else if let Some(topic) = left_out::of_predicate(&name) {
        Advice::saying(format!("Hornbook does not have {topic}."))
    } else if let Some(advice) =
        calls.first().and_then(|call| without_braces(machine, functor, call))
    {
        advice
    } else if let Some(library) = library_with(machine, functor) {
        let import = format!("use_module(library({library}))");
        Advice::saying(format!("It comes with `:- {import}.`")).offering(declare(&import))
    } else if is_grammar_rule(machine, Functor { arity: functor.arity + 1, ..functor }) {
        Advice::saying(format!("{name} is a grammar rule. Give it its list through phrase/2."))
            .offering(calls.first().and_then(|call| through_phrase(call, &name)))
    } else if !others.is_empty() {
        let added = calls.first().and_then(|call| added_arguments(machine, functor, call));
        Advice::saying(format!(
            "{}With another number of arguments, there is {}.",
            added.unwrap_or_default(),
            others.join(" and ")
        ))
    } else {
        let dynamic = declare(&declaration(machine, "dynamic", functor));
        let similar = similar_predicate(machine, functor).map(|meant| (meant, functor.arity));
        let Some((meant, arity)) = similar.or_else(|| name_from_elsewhere(&name, functor.arity))
        else {
            let word = calls
                .first()
                .filter(|call| functor.arity == 2 && call.text() == &*name && is_in_grammar(call));
            let Some(word) = word else { return Advice::default().offering(dynamic) };
            return Advice::saying(format!(
                "If it is a word to be matched, and not a grammar rule, write `[{name}]`."
            ))
            .offering(fix("Put it in a list", word, [(word.span, format!("[{name}]"))]))
            .offering(dynamic);
        };
        let renaming = rename(calls, &name, &atom_source(machine, &meant));
        Advice::saying(format!("Did you mean {meant}/{arity}?"))
            .offering(renaming)
            .offering(dynamic)
    }
}

fn is_in_grammar(goal: &Place) -> bool {
    let before = goal.with(Span { start: 0, end: goal.span.start });
    words(&before).filter(Word::is_neck).last().is_some_and(|neck| neck.text == "-->")
}

/// For a goal that is given to foldl/N, a sentence on the arguments that it gets there.
fn added_arguments(machine: &mut Machine, functor: Functor, call: &Place) -> Option<String> {
    let before = call.source.text[..call.span.start as usize].trim_end();
    let written = reread(machine, call)?.term;
    let own = machine.heap.as_callable(written)?;
    let count = match machine.heap.atoms.text(own.name) {
        "foldl" if own.name != functor.name => own.arity.checked_sub(1)?,
        _ if before.ends_with("foldl(") => (functor.arity as usize).checked_sub(own.arity)?,
        _ => return None,
    };
    Some(format!(
        "foldl adds {count} arguments: an element of each list, the value so far and the next value.\n"
    ))
}

/// For a built-in that is written with all its arguments in a grammar rule, which adds two more.
fn without_braces(machine: &mut Machine, functor: Functor, call: &Place) -> Option<Advice> {
    let written = reread(machine, call)?.term;
    let own = machine.heap.as_compound(written)?.functor();
    let is_built_in = machine.database.find_builtin(&machine.heap.atoms, own).is_some();
    let edits = [(call.span.before(), "{ "), (call.span.after(), " }")];
    (is_built_in && functor == Functor { arity: own.arity + 2, ..own } && is_in_grammar(call)).then(
        || {
            let import = library_with(machine, functor).map(|library| {
                format!(
                    "\nFor the grammar rule of that name, add `:- use_module(library({library})).`"
                )
            });
            let help =
                format!("In a grammar rule, a Prolog goal needs braces: `{{ {} }}`.", call.text());
            Advice::saying(help + &import.unwrap_or_default()).offering(fix(
                "Put it in braces",
                call,
                edits,
            ))
        },
    )
}

/// The library to import for a predicate. `bounds` is only there for programs older than `clpfd`.
fn library_with(machine: &mut Machine, functor: Functor) -> Option<&'static str> {
    let wanted = (machine.heap.atoms.text(functor.name), functor.arity);
    let all = machine.parts.loader().libraries.all.iter();
    let names = all.filter(|library| library.exports.contains(&wanted)).map(|library| library.name);
    names.min_by_key(|&name| name == "bounds")
}

/// `name/arity` for each predicate of the same name.
fn other_arities(machine: &Machine, functor: Functor) -> Vec<String> {
    let (database, name) = (&machine.database, machine.heap.atoms.text(functor.name));
    let own = own_predicates(machine).filter(|other| other.name == functor.name);
    let built_in = database.builtins().iter().filter(|row| row.name == name).map(|row| row.arity);
    let arities = own.map(|other| other.arity as usize).chain(built_in);
    arities.map(|arity| format!("{}/{arity}", quote(machine, functor.name.into()))).collect()
}

fn own_predicates(machine: &Machine) -> impl Iterator<Item = Functor> {
    let all = machine.database.all().map(|id| &machine.database[id]);
    all.filter(|own| own.module == Atom::USER && own.is_defined()).map(|own| own.functor)
}

fn is_grammar_rule(machine: &mut Machine, functor: Functor) -> bool {
    let own = machine.database.find_defined(Atom::USER, functor);
    let written = own.and_then(|id| first_clause(machine, id)).and_then(|it| reread(machine, &it));
    written.is_some_and(|it| machine.heap.matches::<2>(it.term, Atom::GRAMMAR_ARROW).is_some())
}

/// Turns `rule(A, List)` into `phrase(rule(A), List)`.
fn through_phrase(call: &Place, name: &str) -> Option<Fix> {
    let all: Vec<Word> = words(call).collect();
    let [rule, open, ..] = all[..] else { return None };
    let last_comma = all.iter().rfind(|word| word.depth == 1 && word.text == ",");
    let end = last_comma.map_or((open.span, ", "), |comma| (comma.span, "),"));
    fix("Call it through phrase/2", call, [(rule.span.before(), "phrase("), end])
        .filter(|_| is_name(&rule, name) && open.text == "(")
}

/// The program's own names come before the library's.
fn similar_predicate(machine: &mut Machine, functor: Functor) -> Option<String> {
    let provided = libraries::provided(machine);
    let (atoms, own) = (&machine.heap.atoms, own_predicates(machine));
    let own = own.filter(|own| own.arity == functor.arity).map(|own| atoms.text(own.name));
    let given =
        provided.into_iter().filter(|&(_, arity)| arity == functor.arity).map(|(name, _)| name);
    let name = atoms.text(functor.name);
    nearest(name, own).or_else(|| nearest(name, given)).map(str::to_owned)
}

/// For a name from another language.
fn name_from_elsewhere(name: &str, arity: u32) -> Option<(String, u32)> {
    let (meant, arity) = match (name, arity) {
        ("exit" | "quit", 0) => ("halt", 0),
        ("println" | "puts", 1) => ("writeln", 1),
        ("printf", 1..) => ("format", 2),
        _ => return None,
    };
    Some((meant.to_owned(), arity))
}

/// The message for a file or a library that `goal` asks for in vain.
pub(super) fn missing_source(machine: &mut Machine, source: Cell, goal: &[Place]) -> Diagnostic {
    let name = quote(machine, source);
    let mut known = machine.parts.loader().libraries.all.iter().map(|known| known.name);
    if let Ok(Some(library)) = library_name(&machine.heap, source) {
        let advice = match (left_out::of_library(&library), nearest(&library, known)) {
            (Some(topic), _) => Advice::saying(format!("It leaves out {topic} on purpose.")),
            (_, Some(meant)) => Advice::saying(format!("Did you mean library({meant})?"))
                .offering(rename(goal, &library, meant)),
            _ => Advice::default(),
        };
        return advice
            .onto(Diagnostic::error("existence", format!("Hornbook does not have {name}")));
    }
    let path = path_text(&machine.heap, source).unwrap_or_default();
    let advice = if let Some(meant) = similar_file(machine, &path) {
        let meant = meant.to_string_lossy();
        Advice::saying(format!("Did you mean {meant}?")).offering(rename(
            goal,
            &path,
            &atom_source(machine, &meant),
        ))
    } else if path.contains(char::is_control) {
        Advice::saying(BACKSLASHES)
    } else if known.any(|library| library == name) {
        Advice::saying(format!("Did you mean library({name})?")).offering(rename(
            goal,
            &name,
            &format!("library({name})"),
        ))
    } else {
        Advice::default()
    };
    advice.onto(Diagnostic::error("existence", format!("The file {name} does not exist")))
}

/// A file with nearly this name, beside the file being loaded or in the working folder.
fn similar_file(machine: &mut Machine, wanted: &str) -> Option<PathBuf> {
    let wanted = Path::new(wanted);
    let loading = machine.parts.loader().loads.open.last().and_then(|load| load.path()?.parent());
    let folder = loading.unwrap_or(Path::new(".")).join(wanted.parent()?);
    let meant = nearest_file(&machine.streams.outside, wanted.file_name()?.to_str()?, &folder)?;
    Some(wanted.with_file_name(meant))
}
