//! Built-ins that run, change, load and describe the program.

pub mod control;
pub mod database;
pub mod determinism;
pub mod help;
pub mod instructions;
pub mod limits;
pub mod loading;
pub mod messages;
pub mod reflection;
