//! The rules that a program is marked under.

use std::time::Duration;

use crate::session::{Session, Settings};
use crate::source::Legacy;

/// Few enough that any computer makes them in a second, so that this limit is the one that counts.
const INFERENCES_PER_SECOND: f64 = 20e6;

/// How answers are compared, and what a program may use.
#[derive(Clone)]
pub struct Rules {
    pub any_order: bool,
    pub is_exact: bool,
    /// Whether the answers are wanted in full, to be written into the handout.
    pub records: bool,
    /// The most answers to record for a query.
    pub limit: Option<usize>,
    pub time: Duration,
    pub inferences: Option<u64>,
    pub memory: usize,
    pub encoding: Option<Legacy>,
    pub has_sandbox: bool,
    /// Whether a query that is seen to be endless is stopped before its time is up.
    pub stops_loops: bool,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            any_order: false,
            is_exact: false,
            records: false,
            limit: None,
            time: Duration::from_secs(5),
            // Less than at the prompt, since several programs run at once.
            memory: 256 << 20,
            encoding: None,
            inferences: None,
            has_sandbox: true,
            stops_loops: false,
        }
    }
}

impl Rules {
    /// The same rules, with a limit on inferences that goes with the one on time.
    #[must_use]
    pub fn counting_inferences(self) -> Rules {
        Rules {
            inferences: Some((self.time.as_secs_f64() * INFERENCES_PER_SECOND).round() as u64),
            ..self
        }
    }

    pub(super) fn apply(&self, session: &mut Session) {
        let Rules { encoding, stops_loops, .. } = *self;
        session.configure(&Settings { encoding, stops_loops, ..Settings::default() });
        session.limit_memory(self.memory);
        session.limit_time(Some(self.time));
        session.limit_inferences(self.inferences);
    }

    pub fn out_of_time(&self) -> String {
        format!("it did not end within {} s", self.time.as_secs_f64())
    }
}
