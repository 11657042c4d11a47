//! Says what a query is doing once it has shown nothing for some seconds, and lets it go on.
//!
//! Until then it costs a glance at the clock now and then. With nobody at a keyboard, only a query that is
//! endless, or all but sure to be, is spoken of.

use super::{Look, SMALL_MEMORY, close, look, open};
use crate::advice::{Recursion, still_searching};
use crate::diagnostic::Diagnostic;
use crate::engine::Machine;

const SECONDS: f64 = 3.0;
const CALLS_PER_GLANCE: u64 = 4096;

/// A loop inside a library makes no calls to observe, so a look ends after so many glances.
const LONGEST_LOOK: usize = 128;

/// A longer gap between two glances was spent waiting for the user.
const LONGEST_GAP: f64 = 1.0;

/// A look has the program compiled again, which a larger one would feel.
const MOST_CLAUSES: usize = 20_000;

/// How many choice points are searched for a recursion that makes ever larger answers.
const NEWEST_CHOICES: usize = 16;

#[derive(Default)]
pub struct Silence {
    /// The count of inferences at which the next glance is due.
    due: u64,
    latest_glance: f64,
    /// How many characters had been read and written by then.
    characters: usize,
    seconds: f64,
    /// How often there has been nothing to say. Each time, the wait is three times as long.
    waits: i32,
    has_looked: bool,
}

/// The recursion whose innermost call still has a clause to try, though it is first in its body.
pub fn generator(machine: &Machine) -> Option<Recursion> {
    let mut choices = machine.open_calls(NEWEST_CHOICES).into_iter();
    choices.find_map(|(called, callers)| Recursion::generating(called, &callers))
}

pub fn tell(machine: &mut Machine, notice: Diagnostic) {
    let watch = &mut machine.parts.explainer().watch;
    (watch.silence, watch.has_mentioned) = (None, true);
    machine.streams.report(notice);
}

/// Whether to [`glance`] at this poll. Constraints poll far more often than calls do.
pub fn is_time(silence: &mut Silence, inferences: u64) -> bool {
    let is_due = inferences >= silence.due;
    if is_due {
        silence.due = inferences + CALLS_PER_GLANCE;
    }
    is_due
}

pub fn glance(machine: &mut Machine) {
    if let Some(look) = look(machine).filter(|look| look.only_tells) {
        look.polls += 1;
        if look.polls > LONGEST_LOOK {
            let _ = close(machine);
        }
        return;
    }
    let (now, characters) = (machine.alarm.now(), machine.streams.characters_moved());
    let watch = &mut machine.parts.explainer().watch;
    let (has_own_looks, Some(silence)) = (watch.next_look.is_some(), &mut watch.silence) else {
        return;
    };
    silence.seconds += (now - std::mem::replace(&mut silence.latest_glance, now)).min(LONGEST_GAP);
    if std::mem::replace(&mut silence.characters, characters) != characters {
        silence.seconds = 0.0;
    }
    if silence.seconds < SECONDS * 3_f64.powi(silence.waits) || machine.database.observation.is_on {
        return;
    }
    let has_looked = silence.has_looked;
    (silence.waits, silence.has_looked) = (silence.waits + i32::from(has_looked), !has_looked);
    let clauses = || machine.database.all().map(|id| machine.database[id].clause_count());
    if machine.memory_used().iter().sum::<usize>() >= SMALL_MEMORY || machine.has_limits() {
        // It will end by itself.
    } else if let Some(recursion) = generator(machine) {
        let notice = recursion.still_running(machine);
        tell(machine, notice);
    } else if has_looked {
        if machine.streams.console().has_keys() && !has_own_looks {
            let notice = still_searching(&machine.waiting_goals());
            tell(machine, notice);
        }
    // A look would add to the inferences that time/1, which catches, is counting.
    } else if !has_own_looks && !machine.may_catch() && clauses().sum::<usize>() < MOST_CLAUSES {
        open(machine, Look { budget: super::LONG_LOOK, only_tells: true, ..Look::default() });
    }
}
