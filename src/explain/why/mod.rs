//! What `library(why)` needs in order to point at the source: the places of a clause's goals.
//!
//! A goal is named by `at(Reference, Path)`. The path lists argument positions from the clause's
//! body down to the goal, innermost first. `head(Reference)` is the clause as a whole. An
//! integer is the site of a goal that was observed, and `'$refused'` the one whose effect was.

pub mod blame;

use self::blame::Blamed;
use super::observe::frames;
use crate::advice::describe_failure;
use crate::builtins::referred_to;
use crate::check::modes;
use crate::check::near_names::nearest;
use crate::compile::GoalSite;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::load::reports::report;
use crate::source::Place;
use crate::syntax::{Highlight, words};
use crate::term::{Atom, AtomMarks, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Output,
        "$explain(+Where, +Verdict, +Causes)",
        explain,
        "Shows an explanation at a goal.",
    ),
    Builtin::det(Pure, "$nearest(+Name, +Known, -Meant)", meant, "Name may be a slip for Meant."),
    Builtin::det(
        Pure,
        "$grammar_part(+Where, -Part)",
        grammar_part,
        "Part is `rule` for a whole grammar rule, or terminal(Text).",
    ),
    Builtin::det(
        Pure,
        "$has_binder(+Where, +Name)",
        |m, a| Ok(binder(m, a[0], a[1])?.is_some()),
        "A later goal would give that variable a value.",
    ),
    Builtin::det(
        Pure,
        "$failed_query(-Text, -Change)",
        failed_query,
        "The latest query, if it had no answer, and its first change or [].",
    ),
    Builtin::det(
        Pure,
        "$answered_query(-Text, -Change, -Count)",
        answered_query,
        "The same for one that had Count answers.",
    ),
    Builtin::det(
        Pure,
        "$blamed_goal(-Goal, -Where, -Callers)",
        blamed_goal,
        "Goal was seen to fail it.",
    ),
    Builtin::det(
        Database,
        "$begin_dry_run",
        |m, _| {
            m.begin_dry_run();
            Ok(true)
        },
        "From now on, each effect is refused.",
    ),
    Builtin::det(
        Pure,
        "$end_dry_run",
        |m, _| {
            m.end_dry_run();
            Ok(true)
        },
        "Undoes that.",
    ),
];

/// The latest query at the prompt, and what was seen of it.
#[derive(Default)]
pub struct FailedQuery {
    text: Option<String>,
    answers: usize,
    /// The first built-in by which it changed something.
    change: Option<&'static str>,
    has_any_failed: bool,
    was_asked_about: bool,
    blamed: Blamed,
}

impl FailedQuery {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.blamed.mark_atoms(marks);
    }
}

/// Keeps the query that has just failed for `why/0`. Tells whether it is the first.
pub fn keep_failed_query(machine: &mut Machine, text: &str) -> bool {
    let mut blamed = std::mem::take(&mut machine.parts.explainer().blamed);
    blamed.blame.take_if(|_| !super::loops::has_seen_all(machine));
    let (text, change) = (Some(text.to_owned()), machine.effects.first_change);
    let failed = FailedQuery {
        text,
        answers: 0,
        change,
        has_any_failed: true,
        was_asked_about: false,
        blamed,
    };
    !std::mem::replace(&mut machine.parts.explainer().failed, failed).has_any_failed
}

/// Keeps a query that did not fail, unless it was `why`. With no answers, it ended in an error.
pub fn keep_answered_query(machine: &mut Machine, text: String, answers: usize) {
    let (change, failed) = (machine.effects.first_change, &mut machine.parts.explainer().failed);
    if !failed.was_asked_about {
        (failed.text, failed.answers, failed.change) =
            ((answers > 0).then_some(text), answers, change);
    }
}

pub fn begin_query(machine: &mut Machine) {
    machine.parts.explainer().failed.was_asked_about = false;
    machine.end_dry_run();
    machine.effects.first_change = None;
}

fn blamed_goal(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (blamed, heap) = (&machine.parts.explainer().failed.blamed, &mut machine.heap);
    let Some(blame) = &blamed.blame else { return Ok(false) };
    let goal = heap.paste(blamed.goal(blame));
    let mut caller = |(site, text): &(GoalSite, String)| {
        let text = heap.string(text);
        heap.compound(Atom::MINUS, &[site.cell(), text])
    };
    let callers: Vec<Cell> = blame.callers.iter().map(&mut caller).collect();
    let found = [goal, blame.site.cell(), heap.list(&callers)];
    Ok(args.iter().zip(found).all(|(&arg, value)| machine.unify(arg, value)))
}

fn place_of(machine: &mut Machine, mut name: Cell) -> Result<Option<Place>> {
    let within = machine.heap.atoms.intern("within");
    while let Some([outer]) = machine.heap.matches(name, within) {
        name = outer;
    }
    if name == Atom::REFUSED.into() {
        return Ok(machine.errors.place.clone().filter(|place| place.source.name != "query"));
    } else if name.as_int().is_some() {
        return Ok(frames::place_of(machine, GoalSite::of(name)));
    }
    let Some(parts) = machine.heap.as_compound(name).filter(|parts| parts.arity > 0) else {
        return Ok(None);
    };
    let (_, stored) = referred_to(machine, machine.heap.arg(parts, 0))?;
    let (Some(origin), term) = (&stored.clause.origin, &stored.clause.term) else {
        return Ok(None);
    };
    let Some(rule) =
        term.as_compound(term.root()).filter(|rule| parts.arity == 2 && rule.arity == 2)
    else {
        return Ok(Some(origin.place.clone()));
    };
    let step = |slot, position: &Cell| {
        term.as_compound(term.at(slot))?.slots().nth(usize::try_from(position.as_int()? - 1).ok()?)
    };
    let slot = machine
        .heap
        .expect_list(machine.heap.arg(parts, 1))?
        .iter()
        .rev()
        .try_fold(rule.first + 1, step);
    Ok(Some(origin.place_of(slot.unwrap_or(0) as u32)))
}

fn grammar_part(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(place) = place_of(machine, args[0])? else { return Ok(false) };
    let outer = Vec::from_iter(words(&place).filter(|word| word.depth == 0));
    let part = match outer[..] {
        [open, _] if open.text == "[" => Some(machine.heap.string(place.text())),
        [only] if only.kind == Highlight::Quoted || only.text == "[]" => {
            Some(machine.heap.string(only.text))
        }
        _ if outer.iter().any(|word| word.text == "-->") => None,
        _ => return Ok(false),
    };
    let part = match part {
        Some(text) => machine.heap.term("terminal", &[text]),
        None => machine.heap.atom("rule"),
    };
    Ok(machine.unify(args[1], part))
}

fn binder(machine: &mut Machine, goal: Cell, name: Cell) -> Result<Option<Place>> {
    let name = machine.heap.atom_text(name).unwrap_or_default().to_owned();
    Ok(place_of(machine, goal)?.and_then(|goal| modes::binder(machine, &goal, &name)))
}

fn explain(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let place = place_of(machine, args[0])?;
    let [located, step, later] =
        ["located", "step", "binds_later"].map(|name| machine.heap.atoms.intern(name));
    let mut causes = Vec::new();
    for cause in machine.heap.expect_list(args[2])? {
        causes.push(
            match (machine.heap.matches(cause, located), machine.heap.matches(cause, step)) {
                (Some([at, cause]), _) => (cause, place_of(machine, at)?),
                (_, Some([_, _, at])) => (cause, place_of(machine, at)?),
                _ => match machine.heap.matches(cause, later) {
                    Some([name]) => (cause, binder(machine, args[0], name)?),
                    None => (cause, None),
                },
            },
        );
    }
    let explanation = describe_failure(machine, args[1], place, &causes)?;
    report(machine, explanation).map(|()| true)
}

fn meant(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let known = heap.expect_list(args[1])?.into_iter().filter_map(|name| heap.atom_text(name));
    let meant = heap.atom_text(args[0]).and_then(|name| nearest(name, known)).map(str::to_owned);
    let meant = meant.map(|meant| machine.heap.atom(&meant));
    Ok(meant.is_some_and(|meant| machine.unify(args[2], meant)))
}

fn failed_query(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(latest_query(machine, args)? && machine.parts.explainer().failed.answers == 0)
}

fn answered_query(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let answers = machine.parts.explainer().failed.answers;
    Ok(latest_query(machine, args)? && answers > 0 && machine.unify(args[2], Cell::size(answers)))
}

fn latest_query(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let failed = &mut machine.parts.explainer().failed;
    failed.was_asked_about = true;
    let (Some(text), change) = (failed.text.clone(), failed.change) else { return Ok(false) };
    let text = machine.heap.string(&text);
    let change = change.map_or(Cell::NIL, |name| machine.heap.atom(name));
    Ok(machine.unify(args[0], text) && machine.unify(args[1], change))
}
