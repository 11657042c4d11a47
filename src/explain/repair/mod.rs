//! Searches for the smallest change after which a program does what some examples say.
//!
//! A program is edited as text, so that its layout and comments stay. [`outline`] finds where each
//! term is written. [`terms`], [`goals`], [`additions`], [`clauses`] and [`tokens`] each propose
//! [`edit`]s of one size, with a cost that is lower for a commoner slip. [`coverage`] tells which
//! clauses the failing examples use, and [`search`] tries the likeliest edits first, in a [`lab`].
//!
//! No edit takes a value from an example, so a repair cannot be the example learnt by heart.

mod additions;
mod clauses;
mod coverage;
mod edit;
mod goals;
mod lab;
mod outline;
mod parts;
mod search;
mod terms;
mod tokens;

pub use lab::{Lab, Mark};
pub use outline::Outline;
pub use search::{BUDGET, Conclusion, Search, Step};
