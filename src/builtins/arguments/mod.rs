//! What many built-ins share: reading texts, options and streams out of their arguments.

pub mod options;
pub mod slow_numbers;
pub mod streams;
pub mod text;
