//! Advice for a predicate, a file or a library that is not there, or not as the program needs it.

use std::path::{Path, PathBuf};

use super::edits::{declare_before, declare_first, fix, is_name, rename, rest_from};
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

pub(super) const BACKSLASHES: &str = "A backslash starts an escape. Write a Windows path in quotes and with `/`, as in 'C:/work/family.pl'.";

pub(super) const CARET: &str = "`^` belongs only before the whole goal of bagof/3 or setof/3. findall/3 needs none, so leave it out there.";

/// How to keep bagof/3 or setof/3 from giving several lists.
pub(super) fn one_list(name: &str) -> String {
    format!(
        "For one list, name the variable and write it before the goal with `^`, as in `{name}(X, Y^goal(X, Y), Xs)`, or use findall/3."
    )
}

/// Whether a text has a Windows path: from a drive's letter on, or quoted and with a file's ending.
pub(super) fn has_windows_path(place: &Place) -> bool {
    let text = place.text();
    let has_drive = text.match_indices(":\\").any(|(at, _)| {
        let mut before = text[..at].chars().rev();
        before.next().is_some_and(|it| it.is_ascii_alphabetic())
            && before.next().is_some_and(|it| "'\"([".contains(it))
            && text[at + 2..].starts_with(char::is_alphanumeric)
    });
    let is_file = |word: Word| {
        let name = word.text.trim_end_matches(['\'', '"']);
        [".pl", ".txt", ".csv"].iter().any(|it| name.ends_with(it))
            && name.replace("\\\\", "").contains('\\')
    };
    has_drive || words(place).any(is_file)
}

/// Where the first clause of a predicate is written.
pub(super) fn first_clause(machine: &Machine, id: PredicateId) -> Option<Place> {
    Some(machine.database[id].clauses().next()?.clause.origin.as_ref()?.place.clone())
}

pub(super) fn make_dynamic(machine: &mut Machine, id: PredicateId) -> Option<Fix> {
    let directive = declaration(machine, "dynamic", machine.database[id].functor);
    Some(declare_before(&first_clause(machine, id)?, &directive))
}

/// For a predicate that is called before its first clause is asserted. Only a program can be
/// given a declaration.
pub(super) fn for_asserted(
    machine: &mut Machine,
    functor: Functor,
    call: Option<&Place>,
) -> Advice {
    let directive = declaration(machine, "dynamic", functor);
    Advice::saying(format!(
        "It does not exist until it is first asserted. Declare `:- {directive}.`, so that it fails until then."
    ))
    .offering(call.map(|call| declare_first(call, &directive)))
}

/// Why a predicate may be unknown, or what may have been meant by these calls of it.
pub(super) fn for_unknown(
    machine: &mut Machine,
    functor: Functor,
    calls: &[Place],
    is_in_program: bool,
) -> Advice {
    let (name, call) = (machine.heap.atoms.shared_text(functor.name), calls.first());
    let declare =
        |directive: &str| call.filter(|_| is_in_program).map(|it| declare_first(it, directive));
    let (others, added) = (other_arities(machine, functor), call.and_then(added_arguments));
    let word = call.filter(|it| functor.arity == 2 && words(it).count() == 1 && is_in_grammar(it));
    let is_asserted_by = |query: &Place| {
        let whole = query.with(Span::new(0, query.source.text.len()));
        let all = Vec::from_iter(words(&whole).filter(|word| word.text != "("));
        all.windows(2).any(|pair| pair[0].text.starts_with("assert") && is_name(&pair[1], &name))
    };
    if matches!(functor.name, Atom::NECK | Atom::GRAMMAR_ARROW) {
        Advice::saying(
            "Rules and directives belong in a file. To type them here, start with `[user].`",
        )
    } else if functor == Functor::new(Atom::CARET, 2) {
        Advice::saying(CARET)
    } else if program::is_asserted(machine, functor)
        || (!is_in_program && others.is_empty() && call.is_some_and(is_asserted_by))
    {
        for_asserted(machine, functor, call.filter(|_| is_in_program))
    } else if let Some(topic) = left_out::of_predicate(&name) {
        Advice::saying(format!("Hornbook does not have {topic}."))
    } else if let Some(advice) = call.and_then(|call| without_braces(machine, functor, call)) {
        advice
    } else if let Some(library) = library_with(machine, functor) {
        let import = format!("use_module(library({library}))");
        Advice::saying(format!("It comes with `:- {import}.`")).offering(declare(&import))
    } else if word.is_none()
        && is_grammar_rule(machine, Functor { arity: functor.arity + 1, ..functor })
        && !call.is_some_and(is_in_grammar)
    {
        Advice::saying(format!("{name} is a grammar rule. Give it its list through phrase/2."))
            .offering(call.and_then(|call| through_phrase(call, &name)))
    } else if !others.is_empty()
        && (word.is_none()
            || (3..6).any(|arity| is_grammar_rule(machine, Functor { arity, ..functor })))
    {
        let others =
            format!("With another number of arguments, there is {}.", others.join(" and "));
        Advice::saying(Vec::from_iter(added.into_iter().chain([others])).join("\n"))
    } else {
        let dynamic = declare(&declaration(machine, "dynamic", functor));
        let similar = similar_predicate(machine, functor, word.is_none());
        let similar = similar.map(|meant| (meant, functor.arity));
        match (similar.or_else(|| name_from_elsewhere(&name, functor.arity)), word) {
            (Some((meant, arity)), _) => Advice::saying(format!("Did you mean {meant}/{arity}?"))
                .offering(rename(calls, &name, &atom_source(machine, &meant))),
            (None, Some(word)) => {
                let list = format!("[{}]", word.text());
                Advice::saying(format!(
                    "If it is a word to be matched, and not a grammar rule, it needs list brackets: `{list}`."
                ))
                .offering(fix("Put it in a list", word, [(word.span, list)]))
            }
            (None, None) => Advice { help: added, fixes: Vec::new() },
        }
        .offering(dynamic)
    }
}

fn is_in_grammar(goal: &Place) -> bool {
    let before = goal.with(Span { start: 0, end: goal.span.start });
    let is_in_braces = |neck: &Word| {
        let count = |mark| {
            words(&before).filter(|it| it.text == mark && it.span.start > neck.span.start).count()
        };
        count("{") > count("}")
    };
    words(&before)
        .filter(Word::is_neck)
        .last()
        .is_some_and(|it| it.text == "-->" && !is_in_braces(&it))
}

/// For a call of foldl/N or maplist/N, or the goal that it is given: what that goal gets there.
pub(super) fn added_arguments(call: &Place) -> Option<String> {
    let before = call.source.text[..call.span.start as usize].trim_end();
    let is_under = |opening| before.ends_with(opening) || call.text().starts_with(opening);
    let opening = ["foldl(", "maplist("].into_iter().find(|&it| is_under(it))?;
    let start = before.strip_suffix(opening).map_or(call.span.start as usize, str::len);
    let rest = rest_from(call, start as u32);
    let inside = words(&rest).skip(2).take_while(|word| word.depth > 0);
    let count = inside.filter(|word| word.depth == 1 && word.text == ",").count();
    Some(match opening {
        "foldl(" => format!(
            "foldl adds {count} arguments: an element of each list, the value so far and the next value."
        ),
        _ if count == 1 => "maplist adds 1 argument: an element of the list.".to_owned(),
        _ => format!("maplist adds {count} arguments: an element of each list."),
    })
}

/// For a goal that is written with all its arguments in a grammar rule, which adds two more.
fn without_braces(machine: &mut Machine, functor: Functor, call: &Place) -> Option<Advice> {
    let own = Functor { arity: functor.arity.checked_sub(2)?, ..functor };
    let written = reread(machine, call)?.term;
    machine.heap.as_callable(written).filter(|it| it.functor() == own && is_in_grammar(call))?;
    // A bare word is more likely a terminal than the name of a built-in.
    let is_word = own.arity == 0 && !["nl", "fail", "true"].contains(&call.text());
    if !program::is_defined(machine, Atom::USER, own) || is_grammar_rule(machine, own) || is_word {
        return None;
    }
    let import = library_with(machine, functor).map(|library| {
        format!("\nFor the grammar rule of that name, add `:- use_module(library({library})).`")
    });
    let help = format!("In a grammar rule, a Prolog goal needs braces: `{{ {} }}`.", call.text());
    let edits = [(call.span.before(), "{ "), (call.span.after(), " }")];
    Some(Advice::saying(help + &import.unwrap_or_default()).offering(fix(
        "Put it in braces",
        call,
        edits,
    )))
}

/// The library to import for a predicate. `bounds` is only there for programs older than `clpfd`.
fn library_with(machine: &mut Machine, functor: Functor) -> Option<&'static str> {
    let wanted = (machine.heap.atoms.text(functor.name), functor.arity);
    let all = machine.parts.loader().libraries.all.iter();
    let names = all.filter(|library| library.exports.contains(&wanted)).map(|library| library.name);
    names.min_by_key(|&name| name == "bounds")
}

/// `name/arity` for each predicate of the same name.
fn other_arities(machine: &mut Machine, functor: Functor) -> Vec<String> {
    let (provided, name) = (libraries::provided(machine), machine.heap.atoms.text(functor.name));
    let own = own_predicates(machine).filter(|it| it.name == functor.name).map(|it| it.arity);
    let mut arities = Vec::from_iter(own);
    if arities.is_empty() {
        arities.extend(provided.into_iter().filter(|it| it.0 == name).map(|it| it.1));
    }
    arities.sort_unstable();
    arities.dedup();
    arities.iter().map(|arity| format!("{}/{arity}", quote(machine, functor.name.into()))).collect()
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
fn similar_predicate(
    machine: &mut Machine,
    functor: Functor,
    may_be_given: bool,
) -> Option<String> {
    let provided = libraries::provided(machine);
    let (atoms, own) = (&machine.heap.atoms, own_predicates(machine));
    let own = own.filter(|own| own.arity == functor.arity).map(|own| atoms.text(own.name));
    let given = provided
        .into_iter()
        .filter(|&(_, arity)| may_be_given && arity == functor.arity)
        .map(|(name, _)| name);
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
    } else if path.contains(char::is_control) || goal.iter().any(has_windows_path) {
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
