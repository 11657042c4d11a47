//! Advice on one goal that raises an error, from the clause that it is in.

use super::Advice;
use super::edits::{conjuncts, fix, swap_operator};
use super::quoting::summary;
use crate::arithmetic::function_named;
use crate::check::arithmetic::{is_arithmetic, variable_like};
use crate::check::modes::EarlyCall;
use crate::check::unbound::{Unbound, reread};
use crate::diagnostic::Fix;
use crate::engine::{ActiveGoal, Machine};
use crate::load::libraries;
use crate::source::Place;
use crate::syntax::{Highlight, words};
use crate::term::{Atom, Cell, Functor};

pub(super) fn for_unbound(unbound: &Unbound, goal: &ActiveGoal) -> Advice {
    let Unbound { name, is_new, later, .. } = unbound;
    if unbound.is_compared {
        let help =
            format!("{name} has no value, and `=:=` only compares. To give it one, write `is`.");
        return Advice::saying(help).offering(swap_operator(&goal.place, "=:=", "is"));
    }
    let help = match later.as_ref().map(|later| later.start().0) {
        Some(line) if *is_new => format!(
            "{name} has no value yet: goals run in order, and the next to mention it is on line {line}. Put that goal first."
        ),
        None if *is_new => format!("{name} has no value: nothing before this goal mentions it."),
        Some(line) => format!(
            "{name} has no value here. If the goal on line {line} gives it one, put that goal first."
        ),
        None if unbound.is_in_arithmetic => format!(
            "{name} has no value here. Arithmetic cannot run backwards to find one, as `#=` of library(clpfd) can."
        ),
        None => format!("{name} has no value here."),
    };
    Advice::saying(help).offering(later.as_ref().and_then(|later| bring_forward(goal, later)))
}

pub(super) fn for_early_call(early: &EarlyCall) -> Advice {
    let EarlyCall { call, variable, needer, later } = early;
    let help = format!(
        "{variable} has no value yet at {}\nIts value is needed at {}\nThe next goal to mention it is at {}. Put that goal first.",
        summary(&call.place),
        summary(needer),
        summary(later)
    );
    let mention = words(later).find(|word| word.text == variable).map(|word| later.with(word.span));
    Advice::saying(help).offering(mention.and_then(|mention| bring_forward(call, &mention)))
}

/// Puts the goal that holds `mention` before `goal`. The goals change places, and the commas stay.
fn bring_forward(goal: &ActiveGoal, mention: &Place) -> Option<Fix> {
    let all = conjuncts(&goal.clause)?;
    let position = |place: &Place| all.iter().position(|it| it.end >= place.span.end);
    let moved = all.get(position(&goal.place)?..=position(mention)?).filter(|it| it.len() > 1)?;
    let mut texts: Vec<&str> = moved.iter().map(|it| &mention.source.text[it.range()]).collect();
    texts.rotate_right(1);
    let title = format!("Put the goal with {} first", mention.text());
    fix(title, mention, moved.iter().copied().zip(texts))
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
