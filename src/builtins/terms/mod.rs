//! Built-ins that test, compare, build and sort terms.

pub mod attributes;
pub mod comparison;
pub mod globals;
pub mod lists;
pub mod numbers;
pub mod structure;
