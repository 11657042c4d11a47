//! Notes which steps a debug build runs, for `choose_runs.rs`.

use std::cell::RefCell;

pub use super::Kind;
use super::{steps_from, successor};
use crate::engine::Address;

/// Of each so many steps, the first `WINDOW` are noted.
const PERIOD: usize = 20_000;
const WINDOW: usize = 500;

/// One step that was run.
pub struct Sample {
    /// It and those that usually follow it.
    pub steps: Vec<Kind>,
    /// Whether one handler could have run both the step before and this one.
    pub follows: bool,
}

#[derive(Default)]
struct Notes {
    samples: Vec<Sample>,
    count: usize,
    expected: Option<Address>,
}

thread_local! {
    static NOTES: RefCell<Option<Notes>> = const { RefCell::new(None) };
}

/// Does some work with no steps joined, and gives a sample of them.
pub fn during(work: impl FnOnce()) -> Vec<Sample> {
    NOTES.set(Some(Notes::default()));
    work();
    NOTES.take().unwrap_or_default().samples
}

pub(super) fn is_on() -> bool {
    NOTES.with_borrow(Option::is_some)
}

pub(in crate::engine) unsafe fn note(line: Address) {
    NOTES.with_borrow_mut(|notes| {
        let Some(notes) = notes else { return };
        let follows = notes.expected.take() == Some(line);
        notes.count += 1;
        // A short program is noted whole.
        if notes.count < PERIOD || notes.count % PERIOD < WINDOW {
            let (kinds, length) = steps_from(line);
            notes.samples.push(Sample { steps: kinds[..length].to_vec(), follows });
            notes.expected = successor(line);
        }
    });
}

pub(in crate::engine) fn note_giving_up() {
    NOTES.with_borrow_mut(|notes| notes.iter_mut().for_each(|notes| notes.expected = None));
}
