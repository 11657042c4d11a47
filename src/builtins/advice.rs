//! Works out the fix for a run-time error, from the clause that raised it and from its callers.
//!
//! Each function gives nothing unless the program itself shows what was meant.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::engine::{ActiveGoal, Machine, State};
use crate::load::consult::Loads;
use crate::load::files::path_text;
use crate::load::libraries;
use crate::load::near_names::{nearest, nearest_file};
use crate::source::{Place, Span};
use crate::syntax::{Highlight, highlight};
use crate::term::{Atom, Cell, Functor};

/// How many callers a message lists.
const CALLERS_SHOWN: usize = 4;

fn text(place: &Place) -> &str {
    &place.source.text[place.span.range()]
}

/// The tokens of one kind in a piece of source, with their offsets in the whole source.
fn tokens(place: &Place, kind: Highlight) -> impl Iterator<Item = (&str, u32)> {
    let (text, start) = (text(place), place.span.start);
    highlight(text)
        .filter(move |&(own, _)| own == kind)
        .map(move |(_, span)| (&text[span.range()], start + span.start))
}

/// The variables whose values an arithmetic goal needs.
fn operands(active: &ActiveGoal) -> Vec<(&str, u32)> {
    let comparisons = [
        Atom::LESS,
        Atom::GREATER,
        Atom::AT_MOST,
        Atom::AT_LEAST,
        Atom::SAME_NUMBER,
        Atom::OTHER_NUMBER,
    ];
    let from = match active.goal.name {
        Atom::IS => {
            tokens(&active.place, Highlight::Atom).find(|&(word, _)| word == "is").map(|(_, at)| at)
        }
        name => comparisons.contains(&name).then_some(0),
    };
    tokens(&active.place, Highlight::Variable)
        .filter(|&(_, at)| from.is_some_and(|from| at >= from))
        .collect()
}

/// Says which variable had no value, where the text leaves no doubt.
pub fn unbound_variable(active: &ActiveGoal) -> Option<String> {
    let (needed, goal) = (operands(active), active.place.span);
    let mentions = |name: &str| {
        Vec::from_iter(
            tokens(&active.clause, Highlight::Variable)
                .filter(|&(other, _)| other == name)
                .map(|(_, at)| at),
        )
    };
    let Some(&(name, _)) = needed
        .iter()
        .find(|&&(name, _)| mentions(name).first().is_some_and(|&first| first >= goal.start))
    else {
        let (only, _) =
            needed.first().filter(|(first, _)| needed.iter().all(|(other, _)| other == first))?;
        return Some(format!(
            "{only} has no value here. Arithmetic cannot run backwards to find one, as `#=` of library(clpfd) can."
        ));
    };
    let later = mentions(name).into_iter().find(|&at| at >= goal.end);
    Some(
        match later.map(|at| {
            Place::new(&active.place.source, Span { start: at, end: at }).line_and_column().0
        }) {
            Some(line) => format!(
                "{name} has no value yet: goals run in order, and the next to mention it is on line {line}. Put that goal first."
            ),
            None => format!("{name} has no value: nothing before this goal mentions it."),
        },
    )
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

fn indicator(machine: &Machine, functor: Functor) -> String {
    format!("{}/{}", machine.heap.atoms.text(functor.name), functor.arity)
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
        let name = indicator(machine, first.head);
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
