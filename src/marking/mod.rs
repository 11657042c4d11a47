//! Marks a program against a handout. Nothing here knows of terminals, processes or real files.
//!
//! `handout` puts together the queries that `transcript` or `unit_tests` finds and the `%%` lines
//! that `settings` reads. A [`Marker`] loads one student's `work` and asks it the queries. It finds
//! the answers under each with `expected`, and compares by `terms` or `exact`. `marks` adds up.

mod case;
mod exact;
pub(crate) mod expected;
mod handout;
mod loading;
mod marker;
mod marks;
mod recording;
mod repair;
mod rules;
mod screen;
mod settings;
pub(crate) mod shape;
mod terms;
mod transcript;
mod unit_tests;
mod work;

pub use handout::{Case, Form, Handout, Question, Sitting};
pub use marker::{Loaded, Marker, Rules, Verdict};
pub use marks::Marks;
pub use recording::with_answers;
pub use repair::{examples, hint, rivals};
pub use settings::Remark;
pub use work::{File, Work};
