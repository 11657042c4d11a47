//! Marks a program against a handout's transcript.
//!
//! `handout` finds the queries, and `expected` the answers under each. A [`Marker`] asks them of one
//! program, and compares by `terms` or `exact`. Nothing here knows of terminals or processes.

mod exact;
pub(crate) mod expected;
pub mod handout;
mod marker;
mod screen;
pub(crate) mod shape;
mod terms;

pub use marker::{Marker, Rules, Verdict};
