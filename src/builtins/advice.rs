//! Works out the fix for a run-time error, from the clause that raised it and from its callers.
//!
//! Each function gives nothing unless the program itself shows what was meant.

use std::path::{Path, PathBuf};

use crate::arithmetic::function_named;
use crate::diagnostic::Diagnostic;
use crate::engine::{ActiveGoal, Machine, State};
use crate::load::files::path_text;
use crate::load::libraries;
use crate::load::near_names::{nearest, nearest_file};
use crate::load::progress::Loads;
use crate::load::reports::indicator_text;
use crate::source::{Place, Span};
use crate::syntax::{Highlight, highlight, read_whole};
use crate::term::{Atom, Cell, Functor};

/// How many callers a message lists.
const CALLERS_SHOWN: usize = 4;

pub fn text(place: &Place) -> &str {
    &place.source.text[place.span.range()]
}

/// The tokens of one kind in a piece of source, with their offsets in the whole source.
pub fn tokens(place: &Place, kind: Highlight) -> impl Iterator<Item = (&str, u32)> {
    let (text, start) = (text(place), place.span.start);
    highlight(text)
        .filter(move |&(own, _)| own == kind)
        .map(move |(_, span)| (&text[span.range()], start + span.start))
}

/// For an atom in arithmetic.
pub fn atom_for_variable(active: &ActiveGoal, atom: &str) -> Option<String> {
    tokens(&active.place, Highlight::Atom).find(|&(word, _)| word == atom)?;
    let variable = tokens(&active.clause, Highlight::Variable)
        .map(|(name, _)| name)
        .find(|name| name.eq_ignore_ascii_case(atom))?;
    Some(format!(
        "Did you mean the variable {variable}? Without its capital letter, `{atom}` is an atom."
    ))
}

/// For a predicate that is used as a function in arithmetic.
pub fn predicate_for_function(machine: &mut Machine, active: &ActiveGoal) -> Option<String> {
    let written = read_whole(&mut machine.heap, &machine.syntax, text(&active.place)).ok()?.term;
    let (provided, heap) = (libraries::provided(machine), &machine.heap);
    let goal =
        heap.as_compound(written).filter(|goal| is_arithmetic(heap.atoms.text(goal.name)))?;
    let mut pending: Vec<Cell> = heap.args(goal).collect();
    while let Some(part) = pending.pop() {
        let Some(call) = heap.as_compound(part) else { continue };
        let (name, functor) = (heap.atoms.text(call.name), Functor::new(call.name, call.arity + 1));
        if function_named(name, call.arity).is_some() {
            pending.extend(heap.args(call));
        } else if machine.database.find_defined(Atom::USER, functor).is_some()
            || provided.contains(&(name, functor.arity))
        {
            return Some(format!(
                "{name}/{} is a predicate, and returns no value. Call it as a goal first, with a variable for its result.",
                functor.arity
            ));
        }
    }
    None
}

/// For `X is tom` or `X =:= [a]`, where one whole side is written as something that is no number.
pub fn arithmetic_on_data(machine: &mut Machine, active: &ActiveGoal) -> Option<String> {
    let written = read_whole(&mut machine.heap, &machine.syntax, text(&active.place)).ok()?.term;
    let heap = &machine.heap;
    let goal = heap.as_compound(written)?;
    let name = heap.atoms.text(goal.name);
    let meant = match name {
        "is" => "=",
        "=:=" => "==",
        "=\\=" => "\\==",
        _ => return None,
    };
    let is_data = |side: Cell| match heap.atom_text(side) {
        Some(word) => function_named(word, 0).is_none(),
        None => heap.as_pair(side).is_some() || heap.as_string(side).is_some(),
    };
    let help = || format!("`{name}` is for numbers. For other terms, write `{meant}`.");
    heap.args(goal).any(is_data).then(help)
}

/// For `write('Total: ', N)`, where the text is taken for a stream.
pub fn text_for_stream(machine: &Machine, active: &ActiveGoal) -> Option<String> {
    let name = machine.heap.atoms.text(active.goal.name);
    let first = text(&active.place).split_once('(')?.1.trim_start();
    let help = match (name, active.goal.arity) {
        ("write" | "writeln" | "print", 2) => {
            format!("{name}/2 takes a stream first. To write two things, call {name}/1 twice.")
        }
        ("format", 3) => {
            "format/3 takes a stream first. Give format/2 its values in a list.".into()
        }
        _ => return None,
    };
    first.starts_with(['\'', '"']).then_some(help)
}

/// For an unknown predicate that has its name from another language.
pub fn name_from_elsewhere(name: &str, arity: u32) -> Option<String> {
    let meant = match (name, arity) {
        ("exit" | "quit", 0) => "halt/0",
        ("println" | "puts", 1) => "writeln/1",
        ("printf", 1..) => "format/2",
        _ => return None,
    };
    Some(format!("Did you mean {meant}?"))
}

pub fn is_arithmetic(name: &str) -> bool {
    matches!(name, "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=")
}

pub fn is_grammar_rule(machine: &Machine, functor: Functor) -> bool {
    let own = machine.database.find_defined(Atom::USER, functor);
    let origin = own.and_then(|id| machine.database[id].clauses().next()?.clause.origin.as_ref());
    origin.is_some_and(|origin| text(&origin.place).contains("-->"))
}

/// For an unknown predicate. The program's own names come before the library's.
pub fn similar_predicate(machine: &mut Machine, functor: Functor) -> Option<String> {
    let provided = libraries::provided(machine);
    let (database, atoms) = (&machine.database, &machine.heap.atoms);
    let defined = database
        .all()
        .map(|id| &database[id])
        .filter(|own| own.module == Atom::USER && own.is_defined());
    let own = defined
        .filter(|own| own.functor.arity == functor.arity)
        .map(|own| atoms.text(own.functor.name));
    let given =
        provided.into_iter().filter(|&(_, arity)| arity == functor.arity).map(|(name, _)| name);
    let meant = nearest(atoms.text(functor.name), own)
        .or_else(|| nearest(atoms.text(functor.name), given))?;
    Some(format!("Did you mean {meant}/{}?", functor.arity))
}

/// For a missing file: one with nearly its name, beside the file being loaded or in the working folder.
pub fn similar_file(machine: &mut Machine, source: Cell) -> Option<String> {
    let wanted = PathBuf::from(path_text(&machine.heap, source).ok()?);
    let loading = machine.states.get::<Loads>().open.last().and_then(|load| load.path()?.parent());
    let folder = loading.unwrap_or(Path::new(".")).join(wanted.parent()?);
    let meant = nearest_file(wanted.file_name()?.to_str()?, &folder)?;
    Some(format!("Did you mean {}?", wanted.with_file_name(meant).display()))
}

/// `file:line: goal`, on one line.
fn summary(active: &ActiveGoal) -> String {
    let words: Vec<&str> = text(&active.place).split_whitespace().collect();
    format!(
        "{}: {}",
        active.place.file_and_line(),
        words.join(" ").chars().take(60).collect::<String>()
    )
}

/// The callers of the goal that raised an error, without the query itself.
pub fn backtrace(machine: &Machine, goals: &[ActiveGoal]) -> Option<String> {
    let mut callers: Vec<&ActiveGoal> = goals
        .iter()
        .skip(1)
        .filter(|active| !machine.heap.atoms.text(active.head.name).starts_with('$'))
        .collect();
    callers.dedup();
    let lines: Vec<String> = callers
        .iter()
        .take(CALLERS_SHOWN)
        .map(|active| format!("Called from {}", summary(active)))
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The calls that repeat all the way down the frames that were looked at, outermost first.
fn cycle(goals: &[ActiveGoal]) -> Option<Vec<&ActiveGoal>> {
    // The innermost few may be on a side trip.
    let settled = goals.get(goals.len() / 4..).filter(|settled| settled.len() >= 24)?;
    let period =
        (1..=6).find(|&period| settled.iter().zip(&settled[period..]).all(|(a, b)| a == b))?;
    Some(settled[..period].iter().rev().collect())
}

/// Whether nothing comes between a clause's `:-` and this goal.
pub fn opens_its_body(active: &ActiveGoal) -> bool {
    let before = Place::new(
        &active.clause.source,
        Span { end: active.place.span.start, ..active.clause.span },
    );
    let last = highlight(text(&before)).filter(|&(kind, _)| kind != Highlight::Comment).last();
    last.is_some_and(|(_, span)| matches!(&text(&before)[span.range()], ":-" | "-->"))
}

/// A cycle of calls, and what is known of how its arguments change.
pub struct Recursion {
    /// Outermost first.
    pub calls: Vec<ActiveGoal>,
    /// A sentence on the arguments, or nothing.
    pub arguments: String,
    pub fix: String,
    /// Whether the arguments do not rule out that the order of the goals is to blame.
    pub may_be_left_recursion: bool,
}

/// The recursion that the latest query was seen to be in, just before it was stopped.
#[derive(Default)]
pub struct SeenRecursion(pub Option<Recursion>);

impl State for SeenRecursion {}

impl Recursion {
    /// Adds the cycle to a message, and the way out of it.
    pub fn explain(self, machine: &Machine, mut diagnostic: Diagnostic) -> Diagnostic {
        let mut help = Vec::from_iter(
            self.calls.iter().skip(1).map(|it| format!("It goes round through {}", summary(it))),
        );
        let is_seen = !self.arguments.is_empty();
        help.extend(is_seen.then_some(self.arguments));
        let Some(first) = self.calls.first() else { return diagnostic.with_help(help.join("\n")) };
        let name = indicator_text(machine, first.head);
        help.push(if self.may_be_left_recursion && self.calls.iter().all(opens_its_body) {
            let doubt =
                if is_seen { "That" } else { "If the arguments do not shrink either, that" };
            format!(
                "It calls itself first, before any goal has made the problem smaller. {doubt} is \
                 left recursion: put another goal first, or declare `:- table {name}.`"
            )
        } else {
            self.fix
        });
        diagnostic.labels.clear();
        diagnostic
            .at(first.place.clone(), format!("{name} calls itself here, again and again"))
            .with_help(help.join("\n"))
    }
}

/// Adds the cycle of calls that a query was caught in, if it was.
pub fn with_recursion(
    machine: &mut Machine,
    diagnostic: Diagnostic,
    goals: &[ActiveGoal],
) -> Diagnostic {
    let fix = "Check that each call gets closer to a base case, that the base case comes first, and \
               that a test stops the recursion from stepping past it.";
    let on_stack = cycle(goals).map(|calls| Recursion {
        calls: calls.into_iter().cloned().collect(),
        arguments: String::new(),
        fix: fix.to_owned(),
        may_be_left_recursion: true,
    });
    match machine.states.get::<SeenRecursion>().0.take().or(on_stack) {
        Some(recursion) => recursion.explain(machine, diagnostic),
        None => diagnostic,
    }
}
