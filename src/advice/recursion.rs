//! Describes a recursion that does not end, and the way out of it.

use super::edits::declare_before;
use super::quoting::{declaration, summary};
use super::{Advice, names};
use crate::diagnostic::{Diagnostic, Fix, Severity};
use crate::engine::{ActiveGoal, Machine};
use crate::load::reports::indicator_text;
use crate::source::Place;
use crate::syntax::words;
use crate::term::{Atom, Functor};

const ENDLESS: &str = "This query would never end, so it was stopped";

/// A cycle of calls. One pass through it is a *round*.
pub struct Recursion {
    /// Outermost first.
    pub calls: Vec<ActiveGoal>,
    pub pattern: Pattern,
}

/// What is known of the arguments from one round to the next.
pub enum Pattern {
    Unknown,
    /// The innermost call leaves a choice of going one round deeper.
    Generates,
    /// These calls of one predicate lead from a goal to the same goal again.
    Repeats {
        functor: Functor,
        goals: Vec<String>,
        are_last_calls: bool,
    },
    /// An argument, counted from 1, always changes in the same way. The first calls are given.
    Changes {
        position: usize,
        trend: Trend,
        goals: Vec<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trend {
    Shrinks,
    /// It grows as `N - 1` does, when nothing works it out.
    Unevaluated,
    Down,
    Up,
    Grows,
}

impl Pattern {
    fn sentence(&self) -> Option<String> {
        Some(match self {
            Pattern::Unknown => return None,
            Pattern::Generates => {
                "The call has no value that limits it, so backtracking has it try ever larger ones."
                    .to_owned()
            }
            Pattern::Repeats { functor, goals, .. } => match &goals[1..goals.len() - 1] {
                [] if functor.arity == 0 => {
                    "It has no arguments, so each round is like the last.".to_owned()
                }
                [] => format!("The arguments repeat: {} leads to the very same call.", goals[0]),
                between => {
                    let more = if between.len() > 4 { ", and so on" } else { "" };
                    let between = between[..between.len().min(4)].join(", then ");
                    format!(
                        "The arguments repeat: {0} leads to {between}{more}, and back to {0}.",
                        goals[0]
                    )
                }
            },
            Pattern::Changes { position, trend, goals } => {
                let changes = match trend {
                    Trend::Shrinks => "gets smaller",
                    Trend::Down => "goes down",
                    Trend::Up => "goes up",
                    Trend::Unevaluated | Trend::Grows => "grows",
                };
                let examples = match goals.join(", ") {
                    all if all.is_empty() => all,
                    all => format!(": {all}, and so on"),
                };
                format!("Argument {position} {changes} at each call{examples}.")
            }
        })
    }
}

impl Recursion {
    /// For a call of `called` that can be tried again, if its `callers` are a left recursion of it.
    pub fn generating(called: Functor, callers: &[ActiveGoal]) -> Option<Recursion> {
        let calls = cycle(callers)?;
        let is_innermost = callers[0].goal == called && calls.contains(&&callers[0]);
        (is_innermost && calls.iter().all(|it| opens_its_body(it))).then(|| Recursion {
            calls: calls.into_iter().cloned().collect(),
            pattern: Pattern::Generates,
        })
    }

    /// The message for a query that was stopped because it is sure to go round for ever.
    pub fn stopped(self, machine: &mut Machine) -> Diagnostic {
        self.added_to(machine, Diagnostic::error("endless", ENDLESS))
    }

    /// The message for a query that has run for long, and may yet end.
    pub fn still_running(self, machine: &mut Machine) -> Diagnostic {
        let message = "The query is still running, in a recursion that may never end";
        self.added_to(machine, Diagnostic::new(Severity::Explanation, "recursion", message))
    }

    fn added_to(self, machine: &mut Machine, mut diagnostic: Diagnostic) -> Diagnostic {
        let through = |call: &ActiveGoal| format!("It goes round through {}", summary(&call.place));
        let mut help: Vec<String> = self.calls.iter().skip(1).map(through).collect();
        help.extend(self.pattern.sentence());
        let Some(first) = self.calls.first() else { return diagnostic.with_help(help.join("\n")) };
        let (name, way_out) =
            (indicator_text(machine, first.head), self.way_out(machine, first.head));
        help.extend(way_out.help);
        diagnostic.labels.clear();
        let label = format!("{name} calls itself here, again and again");
        Advice::saying(help.join("\n"))
            .offering(way_out.fixes)
            .onto(diagnostic.at(first.place.clone(), label))
    }

    fn way_out(&self, machine: &mut Machine, head: Functor) -> Advice {
        let come_first = self.calls.iter().all(opens_its_body);
        let left_recursion = |doubt| {
            format!(
                "It calls itself first, before any goal has made the problem smaller. {doubt} is \
                 left recursion: put another goal first"
            )
        };
        let (instead, tabled) = match &self.pattern {
            Pattern::Unknown if come_first => {
                (left_recursion("If the arguments do not shrink either, that"), head)
            }
            Pattern::Repeats { goals, functor, .. } if goals.len() > 2 => {
                let instead = match come_first {
                    true => {
                        "The rule leads back to itself. Give the facts another name than the rule"
                    }
                    false => "Keep a list of what has been visited and do not go there again",
                };
                (instead.to_owned(), *functor)
            }
            Pattern::Repeats { are_last_calls: false, .. } if come_first => {
                (left_recursion("That"), head)
            }
            counts @ Pattern::Changes { trend: Trend::Up | Trend::Down, .. } => {
                let advice = self.base_case(machine, head);
                return Advice::saying(advice.unwrap_or_else(|| way_to_end(counts).into()));
            }
            other => return Advice::saying(way_to_end(other)),
        };
        let name = indicator_text(machine, tabled);
        Advice::saying(format!("{instead}, or declare `:- table {name}.`"))
            .offering(table(machine, tabled))
    }

    /// Why the fact that should end a count has not.
    fn base_case(&self, machine: &Machine, head: Functor) -> Option<String> {
        let clauses = machine.database[machine.database.find_defined(Atom::USER, head)?].clauses();
        let mut facts = clauses.filter(|it| it.clause.parts().1.is_none());
        let fact = &facts.next()?.clause.origin.as_ref()?.place;
        let (line, test) = (fact.start().0, "a test on that number, so that it cannot step past");
        Some(match fact.span.start > self.calls.first()?.place.span.start {
            true => format!(
                "The base case on line {line} comes after this clause, and is never reached. This clause needs {test}."
            ),
            false => {
                format!("The base case on line {line} does not stop it. This clause needs {test}.")
            }
        })
    }
}

/// For a recursion that a table would not end.
fn way_to_end(pattern: &Pattern) -> &'static str {
    match pattern {
        Pattern::Unknown => {
            "Check that each call gets closer to a base case, that the base case comes first, and \
             that a test stops the recursion from stepping past it."
        }
        Pattern::Generates => {
            "It calls itself first, and the goals that could limit it come too late: put another goal first."
        }
        Pattern::Repeats { .. } => {
            "Give the next round a smaller problem, and add a base case where it is solved."
        }
        Pattern::Changes { trend: Trend::Shrinks, .. } => {
            "So it may end, given more memory: raise --stack-limit, or make the recursive call the last goal."
        }
        Pattern::Changes { trend: Trend::Unevaluated, .. } => {
            "Arguments are not evaluated, so it never becomes the number of a base case. Work it out with `is` first."
        }
        Pattern::Changes { trend: Trend::Grows, .. } => {
            "A recursion ends when each call takes a part of its argument, and a base case takes the smallest."
        }
        Pattern::Changes { trend: Trend::Up | Trend::Down, .. } => {
            "It needs a base case, and a test on that number so that it cannot step past."
        }
    }
}

fn table(machine: &mut Machine, functor: Functor) -> Option<Fix> {
    let first = names::first_clause(machine, machine.database.find_defined(Atom::USER, functor)?)?;
    Some(declare_before(&first, &declaration(machine, "table", functor)))
}

/// Whether nothing comes between a clause's `:-` and this goal.
fn opens_its_body(active: &ActiveGoal) -> bool {
    let before = active.clause.with(active.clause.span.to(active.place.span.before()));
    words(&before).last().is_some_and(|last| matches!(last.text, ":-" | "-->"))
}

/// The calls that repeat all the way down the frames that were looked at, outermost first.
fn cycle(goals: &[ActiveGoal]) -> Option<Vec<&ActiveGoal>> {
    // The innermost few may be on a side trip.
    let settled = goals.get(goals.len() / 4..).filter(|settled| settled.len() >= 24)?;
    let period =
        (1..=6).find(|&period| settled.iter().zip(&settled[period..]).all(|(a, b)| a == b))?;
    Some(settled[..period].iter().rev().collect())
}

/// Adds the cycle of calls that a query was caught in, if it was.
pub(super) fn added_to(
    machine: &mut Machine,
    diagnostic: Diagnostic,
    goals: &[ActiveGoal],
) -> Diagnostic {
    match caught_in(machine, goals) {
        Some(recursion) => recursion.added_to(machine, diagnostic),
        None => diagnostic,
    }
}

/// What was observed of the query, or else what the goals in progress show.
fn caught_in(machine: &mut Machine, goals: &[ActiveGoal]) -> Option<Recursion> {
    machine.parts.adviser().recursion.take().or_else(|| {
        let calls = cycle(goals)?.into_iter().cloned().collect();
        Some(Recursion { calls, pattern: Pattern::Unknown })
    })
}

/// What a query that the user has just stopped was doing, if that was a recursion.
pub fn describe_interrupt(machine: &mut Machine) -> Option<Diagnostic> {
    let goals = std::mem::take(&mut machine.errors.goals);
    let opening =
        Diagnostic::new(Severity::Explanation, "recursion", "The query was in a recursion");
    Some(caught_in(machine, &goals)?.added_to(machine, opening))
}

/// Makes the message for an endless query into one for a query that is not stopped.
pub fn left_running(verdict: Diagnostic) -> Diagnostic {
    let message = "The query is still running, and will never end".into();
    Diagnostic { severity: Severity::Explanation, message, ..verdict }
}

/// The message for a long query in which no recursion has been seen.
pub fn still_searching(goals: &[ActiveGoal]) -> Diagnostic {
    let notice = Diagnostic::new(Severity::Explanation, "running", "The query is still running");
    let mut callers = Vec::from_iter(goals.iter().filter(|it| it.place.source.name != "query"));
    callers.dedup();
    let lines =
        callers.iter().skip(1).take(4).map(|it| format!("Called from {}", summary(&it.place)));
    let advice =
        "If it should have ended, look for a goal with endless answers before one that fails.";
    let place = callers.first().copied().or(goals.first()).map(|it| it.place.clone());
    notice
        .at(place, "it is in this goal")
        .with_help(Vec::from_iter(lines.chain([advice.into()])).join("\n"))
}

/// The message for a `repeat` whose later goals can only fail again.
pub fn endless_repeat(goal: Option<Place>) -> Diagnostic {
    let help = "The goals after it fail, and they read and change nothing, so they fail in the same way each time.";
    Diagnostic::error("endless", ENDLESS).at(goal, "this repeats again and again").with_help(help)
}
