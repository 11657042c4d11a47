//! Built-ins on atoms, strings and characters.

pub mod atoms;
pub mod characters;
pub mod strings;
pub mod subtext;
