//! Hornbook, a Prolog for people who learn and teach logic programming.
#![allow(dead_code, unused_imports)]

mod arithmetic;
mod builtins;
mod compile;
mod diagnostic;
mod engine;
mod host;
mod source;
mod stream;
mod syntax;
mod term;
