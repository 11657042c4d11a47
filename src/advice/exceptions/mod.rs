//! Says in words what an exception means, and what may be done about it.

mod formal;
mod protected;

use super::quoting::{quote, summary};
use super::{goals, recursion};
use crate::check::{modes, unbound};
use crate::diagnostic::Diagnostic;
use crate::engine::{ActiveGoal, Machine};
use crate::load::declarations::indicator;
use crate::source::Place;
use crate::term::{Atom, Cell, Functor, Heap};

/// How many callers a message lists.
const CALLERS_SHOWN: usize = 4;

/// The kinds of error that get more than their own sentence.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Instantiation,
    /// The culprit is known if the error names it as `Name/Arity`, as arithmetic does.
    Type {
        culprit: Option<Atom>,
    },
    ListInArithmetic,
    NotAStream,
    UnknownProcedure,
    Syntax,
    StackOverflow,
    Other,
}

impl Fault {
    /// From the first argument of `error/2`.
    fn of(heap: &Heap, formal: Cell) -> Fault {
        let Some(error) = heap.as_callable(formal) else { return Fault::Other };
        let args: Vec<Cell> = heap.args(error).take(4).collect();
        let kind = args.first().and_then(|&kind| heap.atom_text(kind)).unwrap_or_default();
        match (heap.atoms.text(error.name), kind, &args[..]) {
            ("instantiation_error", _, []) => Fault::Instantiation,
            ("type_error", _, &[Cell::NIL, _]) => Fault::ListInArithmetic,
            ("type_error", "output" | "output_sink", [_, _])
            | ("existence_error" | "domain_error", "stream" | "stream_or_alias", [_, _]) => {
                Fault::NotAStream
            }
            ("type_error", _, &[_, found]) => {
                Fault::Type { culprit: functor_of(heap, found).map(|functor| functor.name) }
            }
            ("existence_error", "procedure", [_, _]) => Fault::UnknownProcedure,
            ("syntax_error", _, [_]) => Fault::Syntax,
            ("resource_error", "stack", [_]) => Fault::StackOverflow,
            _ => Fault::Other,
        }
    }
}

/// Where an error was raised, which decides the fixes that make sense.
struct Site {
    place: Option<Place>,
    /// Whether the place is all of the term that is being loaded.
    is_loaded_term: bool,
    /// Whether the place is in a program, which can take a declaration, and not in a query.
    is_in_program: bool,
}

fn functor_of(heap: &Heap, term: Cell) -> Option<Functor> {
    indicator(heap, Atom::USER, term).ok().map(|(_, functor)| functor)
}

/// The message for a ball that nothing caught, at the goal that raised it.
pub fn describe(machine: &mut Machine, ball: Cell) -> Diagnostic {
    let loading = machine.parts.loader().loads.place();
    let place = machine.errors.place.take().or(loading.clone());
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
    let is_oversized = detail.as_deref() == Some(crate::term::Error::OVERSIZED);
    let fault = if is_oversized { Fault::Other } else { Fault::of(&machine.heap, formal) };
    let mut diagnostic = if is_oversized {
        let help = "Check the size that this goal asks for. If it is meant, raise --stack-limit.";
        Diagnostic::error("resource", "Not enough memory").with_help(help)
    } else {
        let is_in_program = loading.is_some()
            || machine.errors.goals.first().is_some_and(|goal| is_in_clause(machine, goal));
        let site = Site { place: place.clone(), is_loaded_term: place == loading, is_in_program };
        formal::describe(machine, formal, &site)
    };
    // The detail for a list in arithmetic is about character codes, which few ever mean.
    if let Some(detail) = detail.filter(|_| fault != Fault::ListInArithmetic) {
        diagnostic.message +=
            &if fault == Fault::Syntax { format!(": {detail}") } else { format!(" ({detail})") };
    }
    let names_culprit = machine.heap.as_compound(culprit).is_some()
        && !matches!(fault, Fault::UnknownProcedure | Fault::Syntax | Fault::StackOverflow);
    let label = if names_culprit {
        format!("raised by {}", quote(machine, culprit))
    } else {
        "here".to_owned()
    };
    if place.is_none() && names_culprit {
        diagnostic.message += &format!(", {label}");
    }
    advise(machine, diagnostic.at(place, label), fault)
}

/// Adds what the source of the goals that were in progress says about an error.
fn advise(machine: &mut Machine, diagnostic: Diagnostic, fault: Fault) -> Diagnostic {
    let goals = std::mem::take(&mut machine.errors.goals);
    if fault == Fault::StackOverflow {
        return recursion::added_to(machine, diagnostic, &goals);
    }
    let Some(goal) = goals.first() else { return diagnostic };
    let advice = match fault {
        _ if diagnostic.help.is_some() => None,
        Fault::Instantiation => match modes::behind_error(machine, &goals) {
            Some(early) => Some(goals::for_early_call(&early)),
            None => unbound::find(machine, goal).map(|unbound| goals::for_unbound(&unbound, goal)),
        },
        Fault::NotAStream => goals::text_for_stream(machine, goal),
        Fault::ListInArithmetic => goals::for_operand(machine, goal, None),
        Fault::Type { culprit } => goals::for_operand(machine, goal, culprit),
        _ => None,
    };
    let mut diagnostic = match advice {
        Some(advice) => advice.onto(diagnostic),
        None => diagnostic,
    };
    let lines = Vec::from_iter(diagnostic.help.take().into_iter().chain(callers(machine, &goals)));
    diagnostic.help = (!lines.is_empty()).then(|| lines.join("\n"));
    diagnostic
}

/// A line for each caller of the goal that raised an error, without the query itself.
fn callers(machine: &Machine, goals: &[ActiveGoal]) -> Vec<String> {
    let mut callers: Vec<&ActiveGoal> =
        goals.iter().skip(1).filter(|active| is_in_clause(machine, active)).collect();
    callers.dedup();
    let shown = callers.into_iter().take(CALLERS_SHOWN);
    shown.map(|active| format!("Called from {}", summary(&active.place))).collect()
}

/// Whether a goal is in one of the program's clauses, and not in a query or a directive.
fn is_in_clause(machine: &Machine, active: &ActiveGoal) -> bool {
    !machine.heap.atoms.text(active.head.name).starts_with('$')
}
