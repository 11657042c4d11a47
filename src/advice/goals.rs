//! Advice on one goal that raises an error, from the clause that it is in.

use super::Advice;
use super::edits::{conjuncts, fix, swap_operator};
use super::quoting::{excerpt, summary};
use crate::arithmetic::function_named;
use crate::check::arithmetic::{is_arithmetic, variable_like};
use crate::check::modes::{Early, Need};
use crate::check::unbound::{Unbound, reread};
use crate::diagnostic::Fix;
use crate::engine::{ActiveGoal, Machine};
use crate::load::libraries;
use crate::source::Place;
use crate::syntax::{Highlight, words};
use crate::term::{Atom, Cell, Functor};

const BACKWARDS: &str =
    "Arithmetic cannot run backwards to find one, as `#=` of library(clpfd) can.";

/// Names the goal that would give a variable its value.
pub(super) fn put_first(binder: &Place) -> String {
    format!(
        "Goals run in order, and the one that would give it a value comes later: `{}`, on line {}. Put that goal first.",
        excerpt(binder),
        binder.start().0
    )
}

pub(super) fn for_unbound(unbound: &Unbound, goal: &ActiveGoal) -> Advice {
    let Unbound { name, is_new, binder, .. } = unbound;
    if unbound.is_compared {
        let help =
            format!("{name} has no value, and `=:=` only compares. To give it one, write `is`.");
        return Advice::saying(help).offering(swap_operator(&goal.place, "=:=", "is"));
    }
    let help = match binder {
        Some(binder) => format!("{name} has no value yet. {}", put_first(binder)),
        None if *is_new => format!("{name} has no value: nothing before this goal mentions it."),
        None if unbound.is_in_arithmetic => format!("{name} has no value here. {BACKWARDS}"),
        None => format!("{name} has no value here."),
    };
    let fix = binder.as_ref().and_then(|it| bring_forward(&goal.clause, &goal.place, it));
    Advice::saying(help).offering(fix)
}

/// `is_at_needer` tells which of its two goals the message points at.
pub(super) fn for_early(early: &Early, is_at_needer: bool) -> Advice {
    let Early { goal, clause, variable, binder, needer, needed, need, .. } = early;
    let mut lines = Vec::new();
    if goal == needer {
        lines.push(format!("{variable} has no value yet."));
    } else if is_at_needer {
        let early = if binder.is_some() { "comes too early" } else { "leads here" };
        let at = match &*goal.source.name {
            "query" => "in the query".to_owned(),
            _ => format!("at {}", goal.file_and_line()),
        };
        lines.push(format!("{needed} has no value here."));
        lines.push(format!(
            "`{}`, {at}, {early}, and {variable} has no value there.",
            excerpt(goal)
        ));
    } else {
        lines
            .push(format!("{variable} has no value yet, and one is needed at {}", summary(needer)));
    }
    let outcome = match need {
        Need::Negation => Some("Without one, the negation asks that no value at all fits."),
        Need::Difference => Some("Without one, `\\=` always fails. dif/2 would wait for it."),
        Need::Comparison => Some("Without one, the variable itself is compared."),
        Need::Number if binder.is_none() => Some(BACKWARDS),
        _ => None,
    };
    lines.extend(outcome.map(str::to_owned).into_iter().chain(binder.iter().map(put_first)));
    let fix = binder.as_ref().and_then(|binder| bring_forward(clause, goal, binder));
    Advice::saying(lines.join(if goal == needer { " " } else { "\n" })).offering(fix)
}

/// Puts `later` before `goal`. The goals change places, and the commas stay.
fn bring_forward(clause: &Place, goal: &Place, later: &Place) -> Option<Fix> {
    let all = conjuncts(clause)?;
    let position = |place: &Place| all.iter().position(|it| it.end >= place.span.end);
    let moved = all.get(position(goal)?..=position(later)?).filter(|it| it.len() > 1)?;
    let mut texts: Vec<&str> = moved.iter().map(|it| &later.source.text[it.range()]).collect();
    texts.rotate_right(1);
    fix(format!("Put `{}` first", excerpt(later)), later, moved.iter().copied().zip(texts))
}

pub(super) fn atom_for_variable(goal: &Place, atom: &str, variable: &str) -> Advice {
    let slips = words(goal).filter(|word| word.kind == Highlight::Atom && word.text == atom);
    let title = format!("Change `{atom}` to `{variable}`");
    Advice::saying(format!(
        "Did you mean the variable {variable}? Without its capital letter, `{atom}` is an atom."
    ))
    .offering(fix(title, goal, slips.map(|word| (word.span, variable))))
}

/// For a type error, which may name the `culprit` that arithmetic could not evaluate.
pub(super) fn for_operand(
    machine: &mut Machine,
    active: &ActiveGoal,
    culprit: Option<Atom>,
) -> Option<Advice> {
    if let Some(atom) = culprit.map(|name| machine.heap.atoms.text(name))
        && let Some(variable) = variable_like(active, atom)
    {
        return Some(atom_for_variable(&active.place, atom, &variable));
    }
    let written = reread(machine, &active.place)?.term;
    predicate_for_function(machine, written)
        .map(Advice::saying)
        .or_else(|| arithmetic_on_data(machine, written, &active.place))
        .or_else(|| text_for_stream(machine, active))
}

/// For a predicate that is used as a function in arithmetic.
fn predicate_for_function(machine: &mut Machine, written: Cell) -> Option<String> {
    let (provided, heap) = (libraries::provided(machine), &machine.heap);
    let goal =
        heap.as_compound(written).filter(|goal| is_arithmetic(heap.atoms.text(goal.name)))?;
    let mut pending: Vec<Cell> = heap.args(goal).collect();
    while let Some(part) = pending.pop() {
        let Some(call) = heap.as_compound(part) else { continue };
        let (name, functor) = (heap.atoms.text(call.name), Functor::new(call.name, call.arity + 1));
        if function_named(name, call.arity).is_some() {
            pending.extend(heap.args(call));
        } else if machine.database.find_defined(Atom::USER, call.functor()).is_some() {
            return Some(format!(
                "{name}/{} is a predicate, and returns no value. Call it as a goal first, and then use the variable that it binds.",
                call.arity
            ));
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
fn arithmetic_on_data(machine: &Machine, written: Cell, place: &Place) -> Option<Advice> {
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
    heap.args(goal).any(is_data).then(|| {
        Advice::saying(format!("`{name}` is for numbers. For other terms, write `{meant}`."))
            .offering(swap_operator(place, name, meant))
    })
}

/// For `in` with a list, or `ins` without one.
pub(super) fn for_domain(goal: &Place, has_list: bool) -> Option<Advice> {
    let (help, old, new) = match has_list {
        true => ("`in` is for one variable. For a list, write `ins`.", "in", "ins"),
        false => ("`ins` needs a list of known length. For one variable, write `in`.", "ins", "in"),
    };
    Some(Advice::saying(help).offering([swap_operator(goal, old, new)?]))
}

/// For a grammar that is given something else than a list.
pub(super) fn for_phrase(machine: &Machine, active: &ActiveGoal) -> Option<Advice> {
    (machine.heap.atoms.text(active.goal.name) == "phrase").then(|| {
        Advice::saying(
            "A grammar reads a list. Write words as in [the, cat], and characters between back quotes, as in `abc`. string_codes/2 makes such a list from a text.",
        )
    })
}

/// For `write('Total: ', N)`, where the text is taken for a stream.
pub(super) fn text_for_stream(machine: &Machine, active: &ActiveGoal) -> Option<Advice> {
    let (name, goal) = (machine.heap.atoms.text(active.goal.name), &active.place);
    words(goal).find(|word| word.depth > 0).filter(|first| first.kind == Highlight::Quoted)?;
    let comma = words(goal).find(|word| word.depth == 1 && word.text == ",");
    let next = comma.and_then(|comma| words(goal).find(|word| word.span.start >= comma.span.end));
    let gap = comma.zip(next).map(|(comma, next)| comma.span.to(next.span.before()));
    Some(match (name, active.goal.arity) {
        ("write" | "writeln" | "print", 2) => Advice::saying(format!(
            "{name}/2 takes a stream first. To write two things, call {name}/1 twice."
        ))
        .offering(fix(
            format!("Call {name}/1 twice"),
            goal,
            gap.map(|gap| (gap, format!("), {name}("))),
        )),
        ("format", 3) => {
            let close = words(goal).last().filter(|last| last.closes());
            let brackets = next
                .zip(close)
                .map(|(first, close)| [(first.span.before(), "["), (close.span.before(), "]")]);
            Advice::saying("format/3 takes a stream first. Give format/2 its values in a list.")
                .offering(fix("Put the values in a list", goal, brackets.into_iter().flatten()))
        }
        _ => return None,
    })
}
