//! The predicates that are written in Prolog, embedded in the binary.
//!
//! The folder decides when a file's exports can be called: those of `system` count as built in,
//! those of `auto` need no import, and those of `import` need `use_module/1`. No file is read
//! until a program needs it. `build.rs` makes the table.

use crate::load::libraries::{Library, Visibility};

pub const LIBRARIES: &[Library] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
