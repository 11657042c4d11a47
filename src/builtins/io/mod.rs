//! Built-ins that read and write: streams, files, and terms as text.

pub mod files;
pub mod folders;
pub mod format;
pub mod input;
pub mod operators;
pub mod reading;
pub mod stream_properties;
pub mod streams;
pub mod writing;
