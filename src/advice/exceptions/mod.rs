//! Says in words what an exception means, and what may be done about it.

mod formal;
mod protected;

use super::quoting::{quote, summary};
use super::{Advice, goals, loading, names, recursion};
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
    NotAList,
    Protected,
    NoFile,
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
            ("type_error", "list", [_, _]) => Fault::NotAList,
            ("permission_error", "modify", [_, _, _]) => Fault::Protected,
            ("existence_error", "directory" | "file", [_, _]) => Fault::NoFile,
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
        let message = match machine.heap.atom_text(ball) {
            Some("time_limit_exceeded") => "The time limit was exceeded".to_owned(),
            _ => format!("Unhandled exception: {}", quote(machine, ball)),
        };
        return Diagnostic::error("exception", message).at(place, "thrown here");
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
    let clause = loading.as_ref().filter(|_| fault == Fault::Protected && place == loading);
    if let Some(error) = clause.and_then(|it| loading::colon_as_cause(it, "permission")) {
        return error;
    }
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
    if fault == Fault::Syntax && diagnostic.message == "Syntax error" {
        diagnostic.message += &formal::syntax_cause(machine, formal);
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
        Fault::Instantiation => for_instantiation(machine, &goals),
        Fault::NotAList => {
            goals::for_domain(&goal.place, false).or_else(|| goals::for_phrase(machine, goal))
        }
        Fault::NoFile => {
            names::has_windows_path(&goal.place).then(|| Advice::saying(names::BACKSLASHES))
        }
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

fn for_instantiation(machine: &mut Machine, goals: &[ActiveGoal]) -> Option<Advice> {
    let (goal, unbound) = (&goals[0], unbound::find(machine, &goals[0]));
    let is_local = unbound.as_ref().is_some_and(|it| it.is_new || it.is_compared);
    match (modes::behind_error(machine, goals).filter(|_| !is_local), unbound) {
        (Some(early), _) => Some(goals::for_early(&early, true)),
        (None, Some(unbound)) => Some(goals::for_unbound(&unbound, goal)),
        (None, None) => {
            goals::for_domain(&goal.place, false).filter(|_| !goal.place.text().starts_with('['))
        }
    }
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
