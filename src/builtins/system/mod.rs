//! Built-ins on the Prolog itself and what is around it: flags, clocks and the environment.

pub mod dates;
pub mod environment;
pub mod flags;
pub mod process;
