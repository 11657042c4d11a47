//! From a fact about a mistake to its sentence and its fix.
//!
//! Whoever finds a mistake states it as data: a `SyntaxError`, a `LoadMistake`, a `Finding`, an
//! error term, a [`Recursion`], or one of the causes that `why` finds. Each file here takes one
//! of those kinds, and gives a [`Diagnostic`]. Advice is given only where the program shows
//! what was meant, and where it names a definite change, that change comes with it as a [`Fix`].

mod edits;
mod left_out;
mod quoting;

mod goals;
mod names;
mod recursion;

mod exceptions;
mod failures;
mod faults;
mod findings;
mod loading;
mod speed;
mod syntax;

pub use exceptions::describe;
pub use failures::describe_failure;
pub use faults::{Fault, describe_changed_state, describe_repair, describe_suspects};
pub use findings::describe_findings;
pub use loading::{failed_directive, failed_goal};
pub use quoting::{quote, summary};
pub use recursion::{
    Pattern, Recursion, Trend, describe_interrupt, endless_repeat, left_running, still_searching,
};
pub use speed::{LateTest, describe_late_test, with_commas};
pub use syntax::unreadable_term;

use crate::diagnostic::{Diagnostic, Fix};
use crate::engine::{Machine, Part, Parts};
use crate::load::mistakes::Reviewer;

/// Has a new machine check what it loads, and report the mistakes.
pub fn install(machine: &mut Machine) {
    machine.parts.loader().reviewer =
        Reviewer { on_term: findings::review_term, on_mistake: loading::report_mistake };
}

/// What to do about a mistake: in words, as edits, or both.
#[derive(Default)]
struct Advice {
    help: Option<String>,
    /// Likeliest first.
    fixes: Vec<Fix>,
}

impl Advice {
    fn saying(help: impl Into<String>) -> Advice {
        Advice { help: Some(help.into()), fixes: Vec::new() }
    }

    fn offering(mut self, fixes: impl IntoIterator<Item = Fix>) -> Advice {
        self.fixes.extend(fixes);
        self
    }

    fn onto(self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { help: self.help, fixes: self.fixes, ..diagnostic }
    }
}

/// What has been seen of the running query, for the message that may end it.
#[derive(Default)]
pub struct Adviser {
    /// The recursion that it was in, just before it was stopped.
    pub recursion: Option<Recursion>,
}

impl Part for Adviser {}

impl Parts {
    pub fn adviser(&mut self) -> &mut Adviser {
        self.adviser.get()
    }
}
